#include "host/checks/lint.hpp"

#include <fmt/core.h>

#include "host/checks/discontinuity.hpp"
#include "host/expr/smoothness.hpp"
#include "host/model/equations.hpp"
#include "host/support/text.hpp"

namespace stiction::checks {

using namespace model;

using expr::Op;

void warn_of_friction_in_drift(const Builder& builder, const Grid& grid, const Sweep& sweep) {
  const Model& model = builder.model();
  for (const Expr part : expr::postorder(model.dynamics.drift)) {
    if (part.op() != Op::Sign || part.operand(0).op() != Op::State) continue;
    const auto state = static_cast<std::size_t>(part.operand(0).index());
    const auto is_it = [&](Expr other) { return other.same_as(part); };
    if (!noise_on(model, state).empty() || has_law(model, state) ||
        !find_discontinuity(model, grid, sweep, model.dynamics.drift[state], is_it)) {
      continue;
    }
    builder.warn(
        "sign-as-friction",
        fmt::format("sign({0}) in the equation of {0} never sticks, but chatters about 0. For dry "
                    "friction, use the law \"friction\".",
                    model.symbols.states[state]));
    return;
  }
}

void warn_of_odd_condition(const Builder& builder, Expr condition,
                           const Builder::Subject& subject) {
  const Model& model = builder.model();
  if (condition.depends_only_on(on::path)) return;
  if (!has_part(model.with_tracked_inputs(condition), on::anything_observed, expr::may_jump)) {
    builder.warn("odd-condition", subject,
                 "this compares nothing, so it counts as true wherever it is not 0. Write a "
                 "condition such as \"x >= 1\".");
  }
  if (condition.op() != Op::Equal || condition.operand(0).op() != Op::State) return;
  const auto state = static_cast<std::size_t>(condition.operand(0).index());
  if (!noise_on(model, state).empty() && !has_law(model, state)) {
    builder.warn(
        "odd-condition", subject,
        fmt::format(
            "{} has noise, so it steps over any given value and never equals it. Write >= or <=.",
            quote(model.symbols.states[state])));
  }
}

}  // namespace stiction::checks
