#include "host/study/pulse.hpp"

#include <algorithm>

namespace stiction::study {

using namespace model;

namespace {

// Rounding puts an edge that is meant to be a grid point on either side of it. So all edges come
// earlier by a little more than that rounding, which is far less than a step of any refined grid.
Expr pulse_of(Builder& builder, const Vector& arguments) {
  using expr::Op;
  const Expr start = arguments[0];
  // The host works in double precision, and works out all that is the same for every lane.
  const bool is_on_host = std::ranges::all_of(
      arguments, [](Expr value) { return value.depends_only_on(on::parameters | on::time); });
  const double rounding = std::max(0x1p-48, is_on_host ? 0 : 4 * builder.epsilon());
  const Expr slack = rounding * (builder.farthest_time() + call(Op::Abs, start));
  // An infinite start has an infinite slack.
  const Expr elapsed =
      start.graph().leaf(Op::Time) - choose(is_finite(start), start - slack, start);
  const Expr phase = arguments.size() == 2
                         ? elapsed
                         : elapsed - arguments[2] * call(Op::Floor, elapsed / arguments[2]);
  return both(elapsed >= 0.0, phase < arguments[1]);
}

}  // namespace

void add_pulse(Scope& scope, const Place& model_place) {
  Builder& builder = scope.builder();
  scope.table().add_function("pulse", [&builder, model_place](const expr::Syntax& call,
                                                              expr::Lowering& lowering) {
    expr::Lowering::require_arguments(call, call.parts.size() > 2 ? 3 : 2,
                                      "pulse(start, width) or pulse(start, width, period)");
    const Vector arguments = lowering.lower_arguments(call);
    const auto require = [&](Expr holds, const char* rule, Expr shown) {
      if (!holds.depends_only_on(on::point)) return;
      builder.require(holds, model_place, rule, shown, Requirement::When::AtStart);
    };
    require(arguments[1] >= 0.0,
            "the width in pulse(start, width) cannot be negative. Give 0 or more.", arguments[1]);
    if (arguments.size() == 3) {
      require(both(arguments[2] > 0.0, is_finite(arguments[2])),
              "the period in pulse(start, width, period) must be positive and finite. For a "
              "single pulse, leave it out.",
              arguments[2]);
    }
    const Expr pulse = pulse_of(builder, arguments);
    std::string label;
    for (const Expr argument : arguments)
      label += (label.empty() ? "pulse(" : ", ") + builder.model().formula(argument);
    if (!pulse.is_constant()) builder.add_label(pulse, label + ")");
    return pulse;
  });
}

}  // namespace stiction::study
