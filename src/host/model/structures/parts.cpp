#include "host/model/structures/parts.hpp"

#include <numbers>

#include "host/model/slips.hpp"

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

// Euler's scheme takes h omega / 2 from a vibration's damping ratio, and the implicit one adds as
// much. A structure has only a few percent of its own.
void warn_of_coarse_step(Model& model, Expr squared_frequency, const Field& place) {
  const Expr angle = model.step_size() * call(expr::Op::Sqrt, squared_frequency);
  warn_at_start(
      model, angle > 0.02, place.place(),
      "at this step the scheme changes the damping ratio of the fastest vibration by the amount "
      "shown. Take shorter steps, or set \"scheme\": \"heun\".",
      0.5 * angle, {"euler", "milstein", "implicit-euler"});
  const Expr steps = 2 * std::numbers::pi / angle;
  warn_at_start(model, steps < model.constant(20), place.place(),
                "a period of the fastest vibration has the number of steps shown, "
                "and needs 20. Take shorter steps.",
                steps, {"heun"});
}

Expr running_integral(Model& model, Expr rate) {
  return track(model, Tracker::Kind::Integral, rate);
}

Expr running_sum(Model& model, Expr per_step) {
  model.observes_laws = model.observes_laws || !per_step.is(0);
  return track(model, Tracker::Kind::Sum, per_step);
}

}  // namespace stiction::model
