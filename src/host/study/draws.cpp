#include "host/study/draws.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "host/support/limits.hpp"
#include "host/support/text.hpp"

namespace stiction::study {

using namespace model;

RandomDraws::RandomDraws(Scope& scope) : scope_(scope) {
  for (const Distribution& distribution : distributions()) {
    scope.table().add_function(
        std::string(distribution.name),
        [this, &distribution](const expr::Syntax& call, expr::Lowering& lowering) {
          return draw(distribution, call, lowering);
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

Expr RandomDraws::draw(const Distribution& distribution, const expr::Syntax& call,
                       expr::Lowering& lowering) {
  Builder& builder = scope_.builder();
  // gamma(x + 1) is more likely a product, or Euler's function, than a draw.
  if (call.text == "gamma" && call.parts.size() == 1) {
    throw expr::ExpressionError{call.offset,
                                "gamma(shape, scale) is a random draw, and there is no gamma "
                                "function. For a product, write gamma*(...)."};
  }
  if (!drawing_ || drawing_->nesting != scope_.table().nesting()) {
    throw expr::ExpressionError{
        call.offset, fmt::format("{} draws once per path, in \"parameters\" and \"initial\" "
                                 "only. Name the draw in \"parameters\".",
                                 call.text)};
  }
  if (distribution.arity != 0 || call.parts.empty()) {
    expr::Lowering::require_arguments(call, std::max<std::size_t>(distribution.arity, 1),
                                      call.text + std::string(distribution.parameters));
  }
  if (builder.model().symbols.draws.size() + distribution.streams > limits::random_draws) {
    throw expr::ExpressionError{call.offset, too_many("random draws", limits::random_draws)};
  }
  Sampling sampling{builder, drawing_->place};
  const std::string stream = fmt::format("{} {}", drawing_->owner, drawing_->count++);
  for (std::size_t i = 0; i < distribution.streams; ++i) {
    const Expr gaussian =
        builder.add_draw(i == 0 ? stream : fmt::format("{}.{}", stream, i), false);
    sampling.gaussians.push_back(gaussian);
    sampling.uniforms.push_back(gaussian.graph().leaf(expr::Op::Draw, gaussian.index() + 1));
  }
  sampling.arguments = lowering.lower_arguments(call);
  return distribution.sample(sampling);
}

}  // namespace stiction::study
