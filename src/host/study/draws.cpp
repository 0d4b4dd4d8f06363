#include "host/study/draws.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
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

Expr RandomDraws::for_event(Event& event, const Field& field, const Locals& locals) {
  drawing_ = Drawing{"", field.place(), scope_.table().nesting(), 0, &event};
  const Expr value = scope_.expression(field, on::anything_observed | on::arguments, locals);
  drawing_.reset();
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
        call.offset,
        fmt::format(
            "{} draws once per path in \"parameters\" and \"initial\", and at each firing in an "
            "event's \"set\". It draws nowhere else. Name the draw in \"parameters\".",
            call.text)};
  }
  if (distribution.arity != 0 || call.parts.empty()) {
    expr::Lowering::require_arguments(call, std::max<std::size_t>(distribution.arity, 1),
                                      call.text + std::string(distribution.parameters));
  }
  Event* event = drawing_->event;
  if ((event != nullptr ? event->draws : builder.model().symbols.draws.size()) +
          distribution.streams >
      limits::random_draws) {
    throw expr::ExpressionError{call.offset, too_many("random draws", limits::random_draws)};
  }
  Sampling sampling{builder, drawing_->place};
  const std::string stream = fmt::format("{} {}", drawing_->owner, drawing_->count++);
  for (std::size_t i = 0; i < distribution.streams; ++i) {
    if (event != nullptr) {
      sampling.gaussians.push_back(builder.model().arguments().gaussian(event->draws));
      sampling.uniforms.push_back(builder.model().arguments().uniform(event->draws++));
      continue;
    }
    const Expr gaussian =
        builder.add_draw(i == 0 ? stream : fmt::format("{}.{}", stream, i), false);
    sampling.gaussians.push_back(gaussian);
    sampling.uniforms.push_back(gaussian.graph().leaf(expr::Op::Draw, gaussian.index() + 1));
  }
  sampling.arguments = lowering.lower_arguments(call);
  if (event != nullptr) sampling.is_valid = builder.model().constant(1);
  const Expr value = distribution.sample(sampling);
  if (!sampling.is_valid || sampling.is_valid->is(1)) return value;
  return choose(*sampling.is_valid, value,
                builder.model().constant(std::numeric_limits<double>::quiet_NaN()));
}

}  // namespace stiction::study
