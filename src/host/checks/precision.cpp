#include "host/checks/precision.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "host/support/place.hpp"
#include "host/support/text.hpp"

namespace stiction::checks {

using namespace model;

namespace {

// Roughly how far a step takes each variable.
std::vector<Expr> moves_in(const Model& model, double step) {
  std::vector<Expr> moves;
  for (const Expr drift : model.dynamics.drift) moves.push_back(step * call(expr::Op::Abs, drift));
  for (const auto& column : model.dynamics.noise) {
    for (const auto& [state, value] : column) {
      moves[state] = moves[state] + std::sqrt(step) * call(expr::Op::Abs, value);
    }
  }
  return moves;
}

}  // namespace

// A step that is a tiny part of its variable loses most of its digits, or all, when it is added.
void warn_of_lost_steps(Builder& builder, const Place& precision, double step) {
  const Model& model = builder.model();
  const std::vector<Expr> moves = moves_in(model, step);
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

void warn_of_lost_squares(Builder& builder, const Place& precision, double step) {
  constexpr double least_length = 1e-18;  // whose square is near the least normal float
  const Model& model = builder.model();
  const std::vector<Expr> moves = moves_in(model, step);
  const auto check = [&](const std::vector<std::size_t>& variables) {
    if (variables.size() < 2) return;
    Expr size = model.constant(0);
    for (const std::size_t i : variables)
      size = size + call(expr::Op::Abs, model.state(i)) + moves[i];
    builder.warn_at_start(
        "single-precision", both(size > 0.0, size < model.constant(least_length)), precision,
        "a law or a constraint squares lengths of about {value}. In single precision, such squares "
        "underflow. Use \"double\", or smaller units.",
        size);
  };
  for (const Law& law : model.dynamics.laws) check(law.on);
  for (const Constraint& constraint : model.dynamics.constraints) {
    const std::vector<int> read = expr::leaves({&constraint.level, 1}, expr::Op::State);
    check({read.begin(), read.end()});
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
