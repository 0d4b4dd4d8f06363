#include "host/model/structures/parts.hpp"

#include <fmt/core.h>

namespace stiction::model {
namespace {

Expr track(Model& model, Tracker::Kind kind, Expr input) {
  if (input.is(0)) return input;
  model.trackers.push_back({kind, input});
  return model.graph->leaf(expr::Op::Memory, 2 * (static_cast<int>(model.trackers.size()) - 1));
}

}  // namespace

Column::Column(Scope& scope, const Field& field, Dependence allowed) : field_(field) {
  for (const Field& item : field.one_or_more()) {
    if (item.is_list()) item.fail_type("a number, or an expression in double quotes");
    for (const Expr value : scope.expressions(item, allowed)) {
      values_.push_back(value);
      places_.push_back(item);
    }
  }
}

std::optional<std::size_t> Column::size() const {
  if (values_.size() == 1 && !field_.is_list()) return std::nullopt;
  return values_.size();
}

void require_positive(Scope& scope, Expr value, const Field& place, const std::string& what) {
  scope.require(both(value > 0.0, is_finite(value)), place,
                what + " must be positive. Give a finite number above 0.", value);
}

void require_not_negative(Scope& scope, Expr value, const Field& place, const std::string& what) {
  scope.require(both(value >= 0.0, is_finite(value)), place,
                what + " must not be negative. Give a finite number, 0 or more.", value);
}

// At 20 steps a period, Euler's scheme multiplies an undamped amplitude by 2.6 in each period.
void warn_of_coarse_step(Model& model, Expr squared_frequency, const Field& place) {
  constexpr double fewest_steps = 20;
  constexpr double turn = 6.283185307179586;
  const Expr steps = turn / (model.step_size() * call(expr::Op::Sqrt, squared_frequency));
  model.requirements.push_back(
      {negation(steps < model.constant(fewest_steps)), place.place(),
       fmt::format("a period of the fastest vibration has fewer than {} steps, so the scheme "
                   "changes its amplitude greatly. Take shorter steps.",
                   fewest_steps),
       steps, Requirement::When::AtStart, true});
}

Expr running_integral(Model& model, Expr rate) {
  return track(model, Tracker::Kind::Integral, rate);
}

Expr running_sum(Model& model, Expr per_step) {
  model.observes_laws = model.observes_laws || !per_step.is(0);
  return track(model, Tracker::Kind::Sum, per_step);
}

}  // namespace stiction::model
