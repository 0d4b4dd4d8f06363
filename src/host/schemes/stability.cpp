#include "host/schemes/stability.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "host/expr/derivative.hpp"
#include "host/model/constraint_frame.hpp"

namespace stiction::schemes {

using namespace model;

namespace {

using expr::Op;

// a and b, each times twice the kinetic energy.
struct Resistance {
  Expr damping;
  Expr stiffness;
};

// The state's rates as the coordinates move at `velocities`.
Vector motion(const Model& model, const Vector& velocities) {
  Vector rates(model.symbols.states.size(), model.constant(0));
  for (std::size_t i = 0; i < velocities.size(); ++i) {
    const Mechanics::Direction& direction = model.dynamics.mechanics->directions[i];
    for (std::size_t k = 0; k < direction.variables.size(); ++k) {
      Expr& rate = rates[static_cast<std::size_t>(direction.variables[k].index())];
      rate = expr::plus(rate, direction.rates[k] * velocities[i]);
    }
  }
  return rates;
}

Expr rate_of(const Model& model, Expr value, const Vector& rates) {
  return expr::directional_derivative({&value, 1}, model.state_vector(), rates)[0];
}

Vector scaled_with_velocities(const Model& model, const Vector& values) {
  Vector moving;
  for (const std::size_t state : model.dynamics.mechanics->moving_states) {
    moving.push_back(model.state(state));
  }
  return expr::directional_derivative(values, moving, moving);
}

// An internal variable that follows the velocities is a spring too. One with a law may have
// yielded.
Vector with_internal_variables(const Model& model, Vector rates) {
  if (model.dynamics.type != ModelType::Mechanical) return rates;
  const Vector following = scaled_with_velocities(model, model.dynamics.drift);
  std::copy(following.begin() + static_cast<std::ptrdiff_t>(2 * model.dynamics.mechanics->size()),
            following.end(),
            rates.begin() + static_cast<std::ptrdiff_t>(2 * model.dynamics.mechanics->size()));
  for (const Law& law : model.dynamics.laws) {
    for (const std::size_t state : law.on) rates[state] = model.constant(0);
  }
  return rates;
}

// The constraints' forces turn with the surface, which adds to the stiffness or takes from it.
Expr turning_of_constraints(const Model& model) {
  Expr sum = model.constant(0);
  if (model.dynamics.constraints.empty()) return sum;
  const ConstraintFrame frame(model, metric_of(model));
  const Vector& velocities = model.dynamics.mechanics->velocities;
  const Vector multipliers = frame.cancelling(frame.raised(model.dynamics.mechanics->forces()));
  for (std::size_t k = 0; k < frame.count(); ++k) {
    sum = expr::plus(sum, expr::times(multipliers[k],
                                      expr::dot(velocities, frame.hessian_times(k, velocities))));
  }
  return sum;
}

Resistance resistance(const Model& model, bool counts_damping_matrix) {
  const Mechanics& mechanics = *model.dynamics.mechanics;
  const Vector& velocities = mechanics.velocities;
  Vector others = mechanics.applied;
  const Vector drag = mechanics.damping * velocities;
  for (std::size_t i = 0; counts_damping_matrix && i < others.size(); ++i) {
    others[i] = expr::minus(others[i], drag[i]);
  }
  const Vector rates = motion(model, velocities);
  const Expr power =
      expr::minus(expr::dot(velocities, others), rate_of(model, mechanics.potential, rates));
  const Expr h = model.stepping.late_step;
  return {
      expr::times(-h, expr::dot(velocities, scaled_with_velocities(model, others))),
      expr::times(-(h * h), expr::plus(rate_of(model, power, with_internal_variables(model, rates)),
                                       turning_of_constraints(model)))};
}

}  // namespace

Expr unstable_under_variational_euler(const Model& model) {
  const auto [a, b] = resistance(model, true);
  return expr::plus(a + a, b) > 4.0 * model.dynamics.mechanics->twice_kinetic_energy();
}

Expr unstable_under_splitting(const Model& model) {
  const auto [a, b] = resistance(model, false);
  return expr::plus(a, b) > 4.0 * model.dynamics.mechanics->twice_kinetic_energy();
}

Expr unstable_under_euler(const Model& model) {
  constexpr double explosive = 1e6;
  const Mechanics& mechanics = *model.dynamics.mechanics;
  const Vector forces = mechanics.damped_forces();
  const auto [a, b] = resistance(model, true);
  const Expr kinetic = mechanics.twice_kinetic_energy();
  const Expr overshoots = a > expr::plus(2.0 * kinetic, 0.5 * b);
  const Vector probe = expr::directional_derivative(
      forces, model.state_vector(),
      motion(model, Vector(mechanics.size(), model.arguments().probe(0))));
  if (std::any_of(probe.begin(), probe.end(),
                  [](Expr entry) { return entry.depends_on(on::state); })) {
    return overshoots;
  }

  const Expr span = model.stepping.duration;
  const Expr pushed = span * span * expr::dot(forces, mechanics.mass_factor.solve(forces));
  const Expr supplied = model.at_start(kinetic + pushed + span * mechanics.twice_noise_power());
  const Expr growth = span / model.stepping.late_step * call(Op::Log, 1.0 + (b - a) / kinetic);
  return either(overshoots,
                both(growth > call(Op::Log, model.constant(explosive)), kinetic > supplied));
}

// Yielding bounds an unstable step's forces, so no path would fail to show it.
void check_springs(const Request& request, const Stepper& stepper) {
  const Model& model = request.model();
  if (model.dynamics.springs().empty()) return;
  if (stepper.is_implicit) {
    throw InputError(request.place, fmt::format("{} does not take springs. Use \"newmark\", or an "
                                                "explicit scheme.",
                                                stepper.name));
  }
  const Mechanics& mechanics = *model.dynamics.mechanics;
  const Matrix tangent = mechanics.tangent_at_rest();
  Expr largest = model.constant(0);
  for (std::size_t i = 0; i < mechanics.size(); ++i)
    largest = call(expr::Op::Max, largest, expr::over(tangent.at(i, i), mechanics.mass.at(i, i)));
  const Expr angle = model.step_size() * call(expr::Op::Sqrt, largest);
  request.builder.warn_at_start(
      "stiff-springs", angle > 1.4, request.place,
      fmt::format("the step times a frequency of the springs is {{value}}, at which {} may be "
                  "unstable. Take far smaller steps{}.",
                  stepper.name,
                  model.dynamics.laws.empty() && !model.dynamics.needs_moreau()
                      ? ", or use \"newmark\""
                      : ""),
      angle);
}

}  // namespace stiction::schemes
