#include "host/study/draws.hpp"

#include <fmt/core.h>

#include <utility>

#include "host/support/limits.hpp"
#include "host/support/text.hpp"

namespace stiction::study {

using namespace model;

RandomDraws::RandomDraws(Scope& scope) : scope_(scope) {
  for (const char* name : {"normal", "uniform", "lognormal"}) {
    scope.table().add_function(name, [this](const expr::Syntax& call, expr::Lowering& lowering) {
      return draw(call, lowering);
    });
  }
}

Expr RandomDraws::expression(const std::string& owner, const Field& field, Dependence allowed,
                             const Locals& locals) {
  auto outer = std::exchange(drawing_, Drawing{owner, field.place(), scope_.table().nesting()});
  const Expr value = scope_.expression(field, allowed, locals);
  drawing_ = std::move(outer);
  return value;
}

Expr RandomDraws::draw(const expr::Syntax& call, expr::Lowering& lowering) {
  Builder& builder = scope_.builder();
  if (!drawing_ || drawing_->nesting != scope_.table().nesting()) {
    throw expr::ExpressionError{
        call.offset, fmt::format("{} draws once per path, in \"parameters\" and \"initial\" "
                                 "only. Name the draw in \"parameters\".",
                                 call.text)};
  }
  const bool is_uniform = call.text == "uniform";
  expr::Lowering::require_arguments(call, 2, call.text + (is_uniform ? "(a, b)" : "(mean, sd)"));
  if (builder.model().symbols.draws.size() == limits::random_draws) {
    throw expr::ExpressionError{call.offset, too_many("random draws", limits::random_draws)};
  }
  const Place place = drawing_->place;
  const Expr standard =
      builder.add_draw(fmt::format("{} {}", drawing_->owner, drawing_->count++), is_uniform);
  const Expr a = lowering.lower(call.parts[0]);
  const Expr b = lowering.lower(call.parts[1]);
  if (is_uniform) {
    builder.require(a <= b, place, "uniform(a, b) needs a <= b. Swap them.", b,
                    Requirement::When::AtStart);
    return expr::plus(a, expr::minus(b, a) * standard);
  }
  builder.require(b >= 0.0, place, "a standard deviation cannot be negative. Give 0 or more.", b,
                  Requirement::When::AtStart);
  const Expr gaussian = expr::plus(a, b * standard);
  return call.text == "normal" ? gaussian : expr::call(expr::Op::Exp, gaussian);
}

}  // namespace stiction::study
