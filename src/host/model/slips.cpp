#include "host/model/slips.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>

#include "host/expr/derivative.hpp"
#include "host/model/equations.hpp"
#include "host/model/jumps.hpp"
#include "host/model/matrix.hpp"
#include "host/support/text.hpp"

namespace stiction::model {
namespace {

using expr::Op;

// In operations times variables. The Jacobian of a larger model could pass the limit on operations.
constexpr std::size_t largest_judged = 20'000;

bool is_shaken(const Model& model, std::size_t state) { return !noise_on(model, state).empty(); }

bool has_law(const Model& model, std::size_t state) {
  return std::any_of(model.laws.begin(), model.laws.end(), [&](const Law& law) {
    return std::count(law.on.begin(), law.on.end(), state) > 0;
  });
}

// The rate at which the oscillation of two variables forgets its energy. A law or a stop may end it
// at any time, so then only one period counts.
Expr forgetting_of(const Model& model, const Matrix& rates, std::size_t i, std::size_t j,
                   Expr squared_frequency) {
  Expr rate = call(Op::Max, -(rates.at(i, i) + rates.at(j, j)), 1.0 / model.duration);
  bool may_end = model.stop.has_value();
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

void warn_of_coarse_step_at_start(Model& model, const Field& time) {
  if (model.graph->size() * model.states.size() > largest_judged) return;
  const Matrix rates = finite_jacobian(model, model.equations.drift);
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
  warn_at_start(
      model, overshoot > 2.0, time.place(),
      "the step is unstable at the start: times a variable's own rate of decay it must be below "
      "2. Take shorter steps, or set \"scheme\": \"implicit-euler\".",
      overshoot, {"euler", "milstein", "heun"});
  warn_at_start(model, heating > 0.2, time.place(),
                "the model oscillates, and at this step the scheme alone changes its energy by "
                "about the share shown. Take shorter steps, or set \"scheme\": \"heun\".",
                heating, {"euler", "milstein", "implicit-euler"});
}

void warn_of_friction_in_drift(Scope& scope, const Grid& grid, const Sweep& sweep) {
  const Model& model = scope.model();
  for (const Expr part : expr::postorder(model.equations.drift)) {
    if (part.op() != Op::Sign || part.operand(0).op() != Op::State) continue;
    const auto state = static_cast<std::size_t>(part.operand(0).index());
    const auto is_it = [&](Expr other) { return other.same_as(part); };
    if (is_shaken(model, state) || has_law(model, state) ||
        !find_jump(model, grid, sweep, model.equations.drift[state], is_it)) {
      continue;
    }
    scope.warn(
        fmt::format("sign({0}) in the equation of {0} never sticks, but chatters about 0. For dry "
                    "friction, use the law \"friction\".",
                    model.states[state]));
    return;
  }
}

void warn_of_odd_condition(Scope& scope, Expr condition, const Field& place) {
  const Model& model = scope.model();
  if (condition.depends_only_on(on::path)) return;
  if (!has_part(model.with_tracked_inputs(condition), on::anything_observed, may_jump)) {
    scope.warn(place.path() +
               ": this compares nothing, and so holds wherever it is not 0. Write a condition such "
               "as \"x >= 1\".");
  }
  if (condition.op() != Op::Equal || condition.operand(0).op() != Op::State) return;
  const auto state = static_cast<std::size_t>(condition.operand(0).index());
  if (is_shaken(model, state) && !has_law(model, state)) {
    scope.warn(fmt::format("{}: {} steps over any one value, and never equals it. Write >= or <=.",
                           place.path(), quote(model.states[state])));
  }
}

void warn_at_start(Model& model, Expr is_amiss, std::string place, std::string rule, Expr shown,
                   std::vector<std::string> schemes) {
  model.requirements.push_back({negation(is_amiss), std::move(place), std::move(rule), shown,
                                Requirement::When::AtStart, true, std::move(schemes)});
}

}  // namespace stiction::model
