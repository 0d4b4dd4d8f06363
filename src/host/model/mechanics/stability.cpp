#include "host/model/mechanics/stability.hpp"

#include <algorithm>

#include "host/expr/derivative.hpp"

namespace stiction::model {
namespace {

using expr::Op;

// a and b, each times twice the kinetic energy.
struct Resistance {
  Expr damping;
  Expr stiffness;
};

// How `forces` change as the coordinates move at `velocities`.
Vector change_with_motion(const Model& model, const Vector& forces, const Vector& velocities) {
  Vector rates(model.states.size(), model.constant(0));
  for (std::size_t i = 0; i < velocities.size(); ++i) {
    const Mechanics::Direction& direction = model.mechanics->directions[i];
    for (std::size_t k = 0; k < direction.variables.size(); ++k) {
      Expr& rate = rates[static_cast<std::size_t>(direction.variables[k].index())];
      rate = expr::plus(rate, direction.rates[k] * velocities[i]);
    }
  }
  return expr::directional_derivative(forces, model.state_vector(), rates);
}

Resistance resistance(const Model& model, const Vector& forces) {
  const Vector& velocities = model.mechanics->velocities;
  Vector moving;
  for (const std::size_t state : model.mechanics->moving_states) {
    moving.push_back(model.state(state));
  }
  const Expr h = model.step_size();
  return {
      expr::times(-h, expr::dot(velocities, expr::directional_derivative(forces, moving, moving))),
      expr::times(-(h * h), expr::dot(velocities, change_with_motion(model, forces, velocities)))};
}

}  // namespace

Expr outruns_leapfrog(const Model& model, const Vector& forces) {
  // A constraint bears part of the stiffness. There an unstable step shows as fallbacks or
  // failures.
  if (!model.constraints.empty()) return model.constant(0);
  const auto [a, b] = resistance(model, forces);
  return expr::plus(a + a, b) > 4.0 * model.mechanics->twice_kinetic_energy();
}

Expr outruns_euler(const Model& model) {
  constexpr double explosive = 1e6;
  const Mechanics& mechanics = *model.mechanics;
  const Vector forces = mechanics.damped_forces();
  const auto [a, b] = resistance(model, forces);
  const Expr kinetic = mechanics.twice_kinetic_energy();
  const Expr overshoots = a > expr::plus(2.0 * kinetic, 0.5 * b);
  const Vector probe =
      change_with_motion(model, forces, Vector(mechanics.size(), model.argument(0)));
  if (std::any_of(probe.begin(), probe.end(),
                  [](Expr entry) { return entry.depends_on(on::state); })) {
    return overshoots;
  }

  const Expr span = model.duration;
  const Expr pushed = span * span * expr::dot(forces, mechanics.mass_factor.solve(forces));
  const Expr supplied = model.at_start(kinetic + pushed + span * mechanics.twice_noise_power());
  const Expr growth = span / model.step_size() * call(Op::Log, 1.0 + (b - a) / kinetic);
  return either(overshoots,
                both(growth > call(Op::Log, model.constant(explosive)), kinetic > supplied));
}

bool is_smooth(const Vector& values) {
  const std::vector<Expr> nodes =
      expr::postorder(values, [](Expr node) { return !node.depends_on(on::state); });
  return std::none_of(nodes.begin(), nodes.end(), [](Expr node) {
    return node.depends_on(on::state) && node.op() != Op::If && node.op() >= Op::Less &&
           node.op() <= Op::Floor;
  });
}

}  // namespace stiction::model
