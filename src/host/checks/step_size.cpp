#include "host/checks/step_size.hpp"

#include <numbers>

#include "host/model/equations.hpp"

namespace stiction::checks {

using namespace model;

namespace {

using expr::Op;

// In operations times variables. The Jacobian of a larger model could pass the limit on operations.
constexpr std::size_t largest_judged = 20'000;

// The rate at which the oscillation of two variables forgets its energy. A law or a stop may end it
// at any time, so then only one period counts.
Expr forgetting_of(const Model& model, const Matrix& rates, std::size_t i, std::size_t j,
                   Expr squared_frequency) {
  Expr rate = call(Op::Max, -(rates.at(i, i) + rates.at(j, j)), 1.0 / model.stepping.duration);
  bool may_end = model.observation.stop.has_value();
  for (const std::size_t own : {i, j}) {
    for (const auto& [other, coupling] : rates.row(own)) {
      may_end = may_end || has_law(model, other);
      if (other != i && other != j) rate = call(Op::Max, rate, -rates.at(other, other));
    }
  }
  const Expr frequency = call(Op::Sqrt, call(Op::Abs, squared_frequency));
  return may_end ? call(Op::Max, rate, 0.5 / std::numbers::pi * frequency) : rate;
}

}  // namespace

void warn_of_coarse_step_at_start(Builder& builder, const Place& time) {
  const Model& model = builder.model();
  if (model.graph->size() * model.symbols.states.size() > largest_judged) return;
  const Matrix rates = finite_jacobian(model.dynamics.drift);
  const Expr h = model.step_size();
  const Expr zero = model.constant(0);
  Expr overshoot = zero;
  Expr heating = zero;
  for (std::size_t i = 0; i < rates.size(); ++i) {
    overshoot = call(Op::Max, overshoot, -h * rates.at(i, i));
    for (const auto& [j, rate] : rates.row(i)) {
      if (j >= i || rates.at(j, i).is(0)) continue;
      // Euler's steps change an oscillation's energy at the rate h omega^2, for as long as the
      // damping remembers.
      const Expr gap = rates.at(i, i) - rates.at(j, j);
      const Expr squared_frequency = -(rate * rates.at(j, i)) - 0.25 * gap * gap;
      const Expr forgetting = forgetting_of(model, rates, i, j, squared_frequency);
      heating = call(Op::Max, heating, h * squared_frequency / forgetting);
    }
  }
  builder.warn_at_start(
      "unstable-step", overshoot > 2.0, time,
      "the step is unstable at the start: the step size times a variable's decay rate is {value}. "
      "To bring it below 2, take shorter steps, or set \"scheme\": \"implicit-euler\".",
      overshoot, {DriftRule::ExplicitEuler, DriftRule::Heun});
  builder.warn_at_start(
      "energy-error", heating > 0.2, time,
      "the model oscillates, and at this step size the scheme alone changes its energy by about "
      "{percent}. Take shorter steps, or set \"scheme\": \"heun\".",
      heating, {DriftRule::ExplicitEuler, DriftRule::ImplicitEuler});
}

// Euler's scheme takes h omega / 2 from a vibration's damping ratio, and the implicit one adds as
// much. A structure has only a few percent of its own.
void warn_of_unresolved_vibration(Builder& builder, Expr squared_frequency, const Place& place) {
  const Model& model = builder.model();
  const Expr angle = model.step_size() * call(expr::Op::Sqrt, squared_frequency);
  builder.warn_at_start("damping-error", angle > 0.02, place,
                        "at this step size the scheme changes the damping ratio of the fastest "
                        "vibration by {value}. Take shorter steps, or set \"scheme\": \"heun\".",
                        0.5 * angle, {DriftRule::ExplicitEuler, DriftRule::ImplicitEuler});
  const Expr steps = 2 * std::numbers::pi / angle;
  builder.warn_at_start("unresolved-period", steps < model.constant(20), place,
                        "a period of the fastest vibration has only {value} steps. Take shorter "
                        "steps, so that it has at least 20.",
                        steps, {DriftRule::Heun});
}

}  // namespace stiction::checks
