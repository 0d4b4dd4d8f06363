#include "host/schemes/newmark.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "host/expr/derivative.hpp"
#include "host/expr/smoothness.hpp"
#include "host/model/equations.hpp"
#include "host/support/text.hpp"

namespace stiction::schemes {

using namespace model;

namespace {

// With more constants than this off its diagonal, a matrix is slow to compile as code.
constexpr std::size_t most_generated_entries = 200;

// Beyond this, a factorisation costs more than the passes that it saves.
constexpr std::size_t widest_renewed_band = 3;

// The sum of a table of numbers and of generated entries.
struct SplitMatrix {
  explicit SplitMatrix(const Matrix& matrix)
      : numbers(matrix.size(), matrix.zero()), generated(numbers) {
    for (std::size_t i = 0; i < matrix.size(); ++i) {
      for (const auto& [j, value] : matrix.row(i)) {
        const bool is_number = value.is_constant() && std::isfinite(value.value());
        (is_number ? numbers : generated).add(i, j, value);
      }
    }
    has_table = numbers.entries().size() > matrix.size() + most_generated_entries;
    if (has_table) return;
    numbers = Matrix(matrix.size(), matrix.zero());
    generated = matrix;
  }

  // As kernel::Banded lays it out.
  void define(const std::string& name, std::size_t band, Stepper& stepper) const {
    stepper.define("has_" + name, has_table);
    if (!has_table) return;
    std::vector<double>& values = stepper.tables.emplace_back(name, 0).second;
    for (const Expr entry : numbers.band_rows(band)) values.push_back(entry.value());
  }

  Matrix numbers;
  Matrix generated;
  bool has_table = false;
};

// All that is linear goes into the system, as the iteration would be slow on it, or diverge.
struct SplitForces {
  SplitForces(const Model& model, const Matrix& tangent)
      : stiffness(tangent), damping(tangent.size(), tangent.zero()) {
    const Mechanics& mechanics = *model.dynamics.mechanics;
    const std::size_t n = mechanics.size();
    Vector variables = model.state_vector();
    variables.resize(2 * n);
    for (std::size_t i = 0; i < n; ++i) {
      Expr other = expr::minus(mechanics.applied[i], mechanics.own_gradient[i]);
      for (const auto& [j, value] : tangent.row(i)) other = expr::plus(other, value * variables[j]);
      for (const auto& [j, value] : mechanics.own_damping.row(i)) {
        if (value.depends_only_on(on::path)) {
          damping.add(i, j, value);
        } else {
          other = expr::minus(other, value * variables[n + j]);
        }
      }
      for (const auto& [j, slope] : sparse(expr::gradient(mechanics.applied[i], variables))) {
        if (!slope.depends_only_on(on::path)) continue;
        (j < n ? stiffness : damping).add(i, j % n, -slope);
        other = expr::minus(other, slope * variables[j]);
      }
      others.push_back(other);
    }
  }

  Matrix stiffness;  // beside the model's own matrix
  Matrix damping;    // beside Rayleigh's
  Vector others;
};

// Such a force has no bounded slope. An equality, as in the slope of hypot, sets only one point
// apart.
bool defeats_iteration(Expr part) {
  const auto is_fractional = [](Expr power) { return !power.is_constant() || power.value() < 1; };
  if (part.op() == expr::Op::Equal) return false;
  return expr::may_jump(part) || (part.op() == expr::Op::Power && is_fractional(part.operand(1)));
}

// Of M v, the forces at the step's start and the noise, and then of the internal variables.
Vector known_part(const Model& model, const Vector& momenta, const Vector& restoring,
                  const Vector& others) {
  const Expr h = model.step_size();
  const Vector impulses = model.dynamics.mechanics->noise_impulses();
  const Vector noise = noise_terms(model);
  const std::size_t n = momenta.size();
  Vector known;
  for (std::size_t i = 0; i < n; ++i) {
    const Expr force = expr::minus(expr::times(model.constant(0.5), others[i]), restoring[i]);
    known.push_back(expr::plus(expr::plus(momenta[i], expr::times(0.5 * h, force)),
                               expr::times(model.constant(0.5), impulses[i])));
  }
  for (std::size_t i = 2 * n; i < model.variables(); ++i) {
    known.push_back(expr::plus(
        model.state(i), expr::plus(expr::times(0.5 * h, model.dynamics.drift[i]), noise[i])));
  }
  return known;
}

}  // namespace

void require_no_laws(const Model& model, const std::string& scheme, const Place& place) {
  if (model.dynamics.laws.empty()) return;
  throw InputError(place, fmt::format("{} is for models without laws, and this one has {}. Use "
                                      "\"moreau\" or \"variational-euler\".",
                                      scheme, quote(model.dynamics.laws[0].description)));
}

// "system" gives the weights of the three tables, and then the generated rows. Argument 0 is h.
void prepare_newmark(const Request& request, Stepper& stepper) {
  const Model& model = request.model();
  const Mechanics& mechanics = *model.dynamics.mechanics;
  const std::size_t n = mechanics.size();
  const Matrix tangent = mechanics.tangent_at_rest();
  const SplitForces forces(model, tangent);
  const SplitMatrix mass(mechanics.mass);
  const SplitMatrix stiffness(mechanics.stiffness);
  const SplitMatrix damping(forces.damping);

  const Expr half = 0.5 * model.arguments().first(1)[0];
  const Expr of_rayleigh = expr::times(half, mechanics.rayleigh_of_stiffness);
  Vector system{expr::plus(model.constant(1), expr::times(half, mechanics.rayleigh_of_mass)),
                expr::plus(half * half, of_rayleigh), half};
  Matrix generated(n, model.constant(0));
  generated.add(system[0], mass.generated);
  generated.add(system[1], stiffness.generated);
  generated.add(system[2], damping.generated);
  generated.add(half * half, forces.stiffness);
  generated.add(of_rayleigh, tangent);
  const std::size_t band = std::max(
      {generated.band(), mass.numbers.band(), stiffness.numbers.band(), damping.numbers.band()});
  std::ranges::copy(generated.band_rows(generated.band()), std::back_inserter(system));

  Matrix restoring = forces.stiffness;
  restoring.add(model.constant(1), stiffness.generated);
  Vector others = forces.others;
  const Vector known = known_part(model, mass.generated * mechanics.velocities,
                                  restoring * model.state_vector(), others);
  for (std::size_t i = 2 * n; i < model.variables(); ++i) others.push_back(model.dynamics.drift[i]);
  const bool is_linear =
      model.symbols.states.size() == 2 * n && expr::leaves(others, expr::Op::State).empty();
  if (has_part(others, on::state, defeats_iteration)) {
    request.builder.warn(
        "discontinuous-drift",
        "a force has a comparison, a sign or a fractional power of the state. Where its slope is "
        "not bounded, a step of newmark may not converge, and its path fails. Use \"moreau\".");
  }

  stepper.is_implicit = true;
  stepper.workspace = n * std::min(2 * band + 1, n);
  stepper.define("Motion", KernelType{"FreeMotion", {KernelType{"Self", {}}}});
  stepper.define("coordinates", n);
  stepper.define("variables", model.variables());
  stepper.define("band", band);
  stepper.define("generated_band", generated.band());
  stepper.define("is_linear", is_linear);
  mass.define("mass_table", band, stepper);
  stiffness.define("stiffness_table", band, stepper);
  damping.define("damping_table", band, stepper);
  stepper.routines = {{"system", system},
                      {"known_part", known, Routine::Takes::Increments},
                      {"other_forces", others}};
  const std::size_t followed = band <= widest_renewed_band ? mechanics.springs.size() : 0;
  stepper.define("followed_springs", followed);
  if (followed == 0) return;
  stepper.workspace *= 2;
  Vector softening = model.arguments().first(1).then(followed).all();
  for (Expr& own : softening) own = half * half * own;
  stepper.routines.push_back({"softening", mechanics.spring_matrix(softening).band_rows(band)});
}

}  // namespace stiction::schemes
