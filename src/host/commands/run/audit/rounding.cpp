#include "host/commands/run/audit/rounding.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace stiction::commands {
namespace {

using expr::Expr;

// The observables of a path that has stood still in its final state.
std::vector<Expr> without_history(const model::Model& model) {
  using Kind = model::Tracker::Kind;
  std::vector<Expr> slots;
  const auto resolved = [&](std::span<const Expr> values) {
    return expr::substitute(values, [&](Expr node) -> std::optional<Expr> {
      if (!node.depends_on(expr::on::history)) return node;
      if (node.op() != expr::Op::Memory) return std::nullopt;
      return slots.at(static_cast<std::size_t>(node.index()));
    });
  };
  for (const model::Tracker& tracker : model.observation.trackers) {
    const Expr input = resolved({&tracker.input, 1})[0];
    const bool is_time = tracker.kind == Kind::FirstTime || tracker.kind == Kind::Clock;
    const bool is_integral = tracker.kind == Kind::Integral || tracker.kind == Kind::StepIntegral;
    slots.push_back(is_time       ? model.graph->leaf(expr::Op::Time)
                    : is_integral ? input * model.stepping.duration
                                  : input);
    slots.push_back(input);
  }
  std::vector<Expr> values;
  for (const model::Observable& observable : model.observation.observables)
    values.push_back(observable.value);
  return resolved(values);
}

}  // namespace

RoundingFloor::RoundingFloor(const model::Variant& variant, model::Precision precision)
    : variant_(&variant),
      values_(without_history(variant.model)),
      share_(precision == model::Precision::Double ? 0x1p-36 : 0x1p-20) {}

std::vector<double> RoundingFloor::at(std::span<const double> parameters,
                                      std::span<const double> state) const {
  const model::Grid& grid = variant_->timing.grid;
  const std::vector<double> draws = variant_->model.median_draws();
  expr::Program program = values_;
  // Scaling all variables alike would leave a conserved x - y at 0, so they also move by the bits
  // of their numbers.
  const auto values = [&](double share, std::size_t bit) {
    std::vector<double> moved(state.begin(), state.end());
    for (std::size_t i = 0; i < moved.size(); ++i)
      moved[i] *= 1 + ((i & bit) == 0 ? share : -share);
    const std::span<const double> found = program({.parameters = parameters,
                                                   .time = grid.end(),
                                                   .step = grid.step(grid.steps()),
                                                   .states = moved,
                                                   .draws = draws});
    return std::vector(found.begin(), found.end());
  };
  const std::vector<double> own = values(0, 0);
  std::vector<double> floors(own.size());
  for (std::size_t bit = 1; bit <= std::bit_ceil(state.size()); bit *= 2) {
    const std::vector<double> up = values(share_, bit);
    const std::vector<double> down = values(-share_, bit);
    for (std::size_t i = 0; i < own.size(); ++i) {
      // A jump or a pole lies on one side, and is not rounding.
      const double change = std::min(std::abs(up[i] - own[i]), std::abs(down[i] - own[i]));
      if (std::isfinite(change)) floors[i] = std::max(floors[i], change);
    }
  }
  return floors;
}

}  // namespace stiction::commands
