// What mechanical models and rigid bodies have in common. For each degree of freedom,
//   d(momentum) = (force - C velocity) dt + noise dW,   momentum = M velocity,
// and for a body the free flight's own term comes on top.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host/model/spring.hpp"
#include "host/model/vocabulary.hpp"

namespace stiction::model {

struct Mechanics {
  // The state's change as one degree of freedom moves at unit speed.
  struct Direction {
    Vector variables;
    Vector rates;
  };

  std::vector<std::string> names;
  std::vector<Direction> directions;
  std::vector<std::size_t> moving_states;  // which hold the velocities, or the momenta
  Vector velocities;
  Vector momenta;

  Matrix mass;
  Factor mass_factor;
  Matrix damping;
  Expr potential;
  Vector potential_gradient;
  Vector applied;  // the forces that come from neither the potential nor the damping

  std::vector<SparseVector> noise;  // the model's first noises, as forces
  bool has_bath = false;
  std::optional<Expr> temperature;  // where there is one bath
  std::optional<Expr> surface_friction;

  // Of a mechanical model: the parts of the potential, the damping and the applied forces.
  Matrix stiffness;
  Vector own_gradient;  // of the potential, without the stiffness
  Matrix own_damping;   // without Rayleigh's
  Expr rayleigh_of_mass;
  Expr rayleigh_of_stiffness;
  std::vector<Spring> springs;

  [[nodiscard]] std::size_t size() const { return names.size(); }
  [[nodiscard]] Expr twice_kinetic_energy() const { return expr::dot(velocities, momenta); }
  [[nodiscard]] bool are_velocities(const std::vector<std::size_t>& states) const;
  [[nodiscard]] Vector forces() const;  // all but the damping
  [[nodiscard]] Vector damped_forces() const;

  // The noise's impulse over a step, in Arguments::increment.
  [[nodiscard]] Vector noise_impulses() const;

  // Along each direction.
  [[nodiscard]] Vector gradient_of(Expr function) const;

  // Whether it has a stiffness or springs.
  [[nodiscard]] bool is_structure() const {
    return !springs.empty() || !stiffness.entries().empty();
  }

  // What the springs and the potential add to the stiffness at rest, where the variables, the
  // inputs and the time are all 0.
  [[nodiscard]] Matrix tangent_at_rest() const;
  [[nodiscard]] Matrix initial_stiffness() const;

  // Holds where that may not be the stiffness of small vibrations: it has a kink at rest, or varies
  // with more than the coordinates.
  [[nodiscard]] Expr has_no_one_stiffness() const;

  // That of the springs alone, were these their stiffnesses.
  [[nodiscard]] Matrix spring_matrix(const Vector& stiffnesses) const;

  // The trace of M^-1 times the noise's covariance: twice the power that the noise puts in.
  [[nodiscard]] Expr twice_noise_power() const;
};

}  // namespace stiction::model
