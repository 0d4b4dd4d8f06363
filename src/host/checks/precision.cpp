#include "host/checks/precision.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "host/support/place.hpp"
#include "host/support/text.hpp"

namespace stiction::checks {

using namespace model;

// A step that is a tiny part of its variable loses most of its digits, or all, when it is added.
void warn_of_lost_steps(Builder& builder, const Place& precision, double step) {
  const Model& model = builder.model();
  std::vector<Expr> moves;
  for (const Expr drift : model.dynamics.drift) moves.push_back(step * call(expr::Op::Abs, drift));
  for (const auto& column : model.dynamics.noise) {
    for (const auto& [state, value] : column) {
      moves[state] = moves[state] + std::sqrt(step) * call(expr::Op::Abs, value);
    }
  }
  for (std::size_t i = 0; i < moves.size(); ++i) {
    const Expr is_lost =
        both(moves[i] > 0.0, moves[i] < 0x1p-17 * call(expr::Op::Abs, model.state(i)));
    builder.warn_at_start(
        "single-precision", is_lost, precision,
        fmt::format("a step changes {} by only {{value}}. In single precision, much of that is "
                    "lost to rounding. Use \"double\", or measure the variable from its start.",
                    quote(model.symbols.states[i])),
        moves[i]);
  }
}

std::optional<Diagnostic> find_distant_times(const Grid& grid, const Place& place) {
  const double farthest =
      std::max({std::abs(grid.start()), std::abs(grid.end()), grid.end() - grid.start()});
  if (farthest / grid.largest_step() <= most_steps_in_single) return std::nullopt;
  return Diagnostic{
      "single-precision",
      located(
          place,
          fmt::format(
              "the run reaches times more than {} steps from 0, where rounding in single precision "
              "can add up to a visible error. Check against \"precision\": \"double\".",
              most_steps_in_single))};
}

}  // namespace stiction::checks
