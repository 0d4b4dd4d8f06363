#include "host/checks/pulse_length.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

namespace stiction::checks {
namespace {

constexpr double tolerated_mistiming = 0.02;
constexpr int edge_halvings = 24;
constexpr int most_edges = 128;

// The last time before the function jumps by more than `least`, if it does.
std::optional<double> edge_between(const std::function<double(double)>& function, double from,
                                   double to, double least) {
  double before = function(from);
  double after = function(to);
  for (int i = 0; i < edge_halvings && std::abs(after - before) > least; ++i) {
    const double middle = (from + to) / 2;
    const double value = function(middle);
    if (std::abs(value - before) > std::abs(after - value)) {
      to = middle;
      after = value;
    } else {
      from = middle;
      before = value;
    }
  }
  return std::abs(after - before) > least ? std::optional(from) : std::nullopt;
}

}  // namespace

std::optional<MistimedPulse> find_mistimed_pulse(expr::Program& function,
                                                 std::span<const double> parameters,
                                                 const model::Grid& grid, const model::Grid& finer,
                                                 std::int64_t steps) {
  const auto at = [&](double time) {
    return function({.parameters = parameters, .time = time, .step = grid.step(0)})[0];
  };
  std::vector<double> values;
  for (std::int64_t point = 0; point <= std::min(steps, grid.steps()); ++point)
    values.push_back(at(grid.time(point)));
  const auto [lowest, highest] = std::ranges::minmax(values);
  const double least = (highest - lowest) / 4;
  const auto held_from = [&](double time) { return finer.time(finer.first_at_or_after(time)); };

  std::optional<MistimedPulse> first;
  double true_length = 0;
  double held_length = 0;
  double previous = grid.start();
  int edges = 0;
  for (std::size_t i = 1; i < values.size() && edges < most_edges; ++i) {
    if (!(std::abs(values[i] - values[i - 1]) > least)) continue;
    ++edges;
    const auto point = static_cast<std::int64_t>(i);
    const auto edge = edge_between(at, grid.time(point - 1), grid.time(point), least);
    if (!edge) continue;
    if (std::abs(values[i - 1]) > std::abs(values[i])) {
      if (!first) first = {previous, *edge - previous};
      true_length += *edge - previous;
      held_length += held_from(*edge) - held_from(previous);
    }
    previous = *edge;
  }
  return std::abs(held_length - true_length) > tolerated_mistiming * true_length ? first
                                                                                 : std::nullopt;
}

}  // namespace stiction::checks
