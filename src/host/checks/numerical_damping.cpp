#include "host/checks/numerical_damping.hpp"

#include <algorithm>
#include <numbers>

#include "host/model/equations.hpp"

namespace stiction::checks {

using namespace model;

namespace {

using expr::Op;

// In operations times variables. The Jacobian of a larger model could pass the limit on operations.
constexpr std::size_t largest_judged = 20'000;
constexpr double fatal_loss = 3;

// The rate at which the vibration of two variables forgets its energy. A law or a stop may end it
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
  const Expr frequency = call(Op::Sqrt, squared_frequency);
  return may_end ? call(Op::Max, rate, 0.5 / std::numbers::pi * frequency) : rate;
}

// A stiff spring that starts at rest may truly only follow its load.
Expr is_set_going(const Model& model, std::size_t state) {
  if (!noise_on(model, state).empty()) return model.constant(1);
  return call(Op::Abs, model.dynamics.drift[state]) > 0.0;
}

Vector losses_of(const Model& model) {
  Vector losses;
  if (model.stepping.stepper.drift_rule != DriftRule::ImplicitEuler ||
      model.graph->size() * model.symbols.states.size() > largest_judged) {
    return losses;
  }
  const Matrix rates = finite_jacobian(model.dynamics.drift);
  const Expr h = model.step_size();
  for (std::size_t i = 0; i < rates.size(); ++i) {
    for (const auto& [j, rate] : rates.row(i)) {
      if (j >= i || rates.at(j, i).is(0)) continue;
      const Expr gap = rates.at(i, i) - rates.at(j, j);
      const Expr squared_frequency =
          call(Op::Max, -(rate * rates.at(j, i)) - 0.25 * gap * gap, model.constant(0));
      const Expr loss = call(Op::Log, 1.0 + h * h * squared_frequency) / h /
                        forgetting_of(model, rates, i, j, squared_frequency);
      losses.push_back(model.at_start(
          choose(either(is_set_going(model, i), is_set_going(model, j)), loss, model.constant(0))));
    }
  }
  return losses;
}

}  // namespace

NumericalDamping::NumericalDamping(const Model& model)
    : losses_(losses_of(model)), draws_(model.median_draws()) {}

bool NumericalDamping::damps_away(std::span<const double> parameters, double start, double step) {
  return std::ranges::any_of(
      losses_({.parameters = parameters, .time = start, .step = step, .draws = draws_}),
      [](double loss) { return loss > fatal_loss; });
}

}  // namespace stiction::checks
