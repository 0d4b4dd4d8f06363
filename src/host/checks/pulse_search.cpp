#include "host/checks/pulse_search.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <queue>
#include <vector>

namespace stiction::checks {
namespace {

using expr::Interval;
using model::Grid;

// A function's values at grid points.
class GridRange {
 public:
  void add(double value) {
    if (std::isfinite(value)) seen_ = {std::min(seen_.low, value), std::max(seen_.high, value)};
  }

  // How far it may pass beyond the ends of a step. The second term forgives rounding.
  [[nodiscard]] double allowance() const {
    return seen_.low > seen_.high ? 0 : seen_.width() / 4 + 1e-9 * seen_.magnitude();
  }

 private:
  Interval seen_{Interval().high, Interval().low};
};

struct StepEnds {
  Interval times;
  double first;
  double last;

  // How far any of `values` lies beyond both.
  [[nodiscard]] double excess(Interval values) const {
    return std::max(values.high - std::max(first, last), std::min(first, last) - values.low);
  }
  [[nodiscard]] double excess(double value) const { return excess({value, value}); }
};

template <class Function>
Pulse measure_pulse(const Function& at, const StepEnds& step, double time) {
  const double value = at(time);
  const auto half_width = [&](double end) {
    const auto is_inside = [&](double part) {
      const double there = at(std::lerp(time, end, part));
      return step.excess(there) > step.excess(value) / 2 &&
             (there > step.first) == (value > step.first);
    };
    // Outwards, since a wave is high again further on.
    double outside = 0x1p-48;
    while (outside < 1 && is_inside(outside)) outside *= 2;
    double inside = outside / 2;
    for (int halving = 0; halving < 10; ++halving) {
      const double middle = (inside + outside) / 2;
      (is_inside(middle) ? inside : outside) = middle;
    }
    return outside * std::abs(end - time);
  };
  return {time, value, half_width(step.times.low) + half_width(step.times.high), step.times.low,
          step.times.high};
}

// The last step that begins at or before `time`, of those from `step` on. It is usually near.
std::int64_t step_holding(const Grid& grid, double time, std::int64_t step) {
  const auto is_reached = [&](std::int64_t later) {
    return later < grid.steps() && grid.time(later) <= time;
  };
  std::int64_t stride = 1;
  for (; is_reached(step + stride); stride *= 2) step += stride;
  for (stride /= 2; stride > 0; stride /= 2) {
    if (is_reached(step + stride)) step += stride;
  }
  return step;
}

class Bisection {
 public:
  Bisection(expr::Program& values, expr::IntervalProgram& bounds, const Grid& grid, Interval steps,
            std::span<const double> parameters, std::int64_t evaluations)
      : values_(values),
        bounds_(bounds),
        grid_(grid),
        steps_(steps),
        parameters_(parameters),
        left_(evaluations) {}

  std::optional<Pulse> find() {
    std::vector<Piece> stack{piece(0, grid_.steps())};
    // Most functions are cleared at a glance, by the range of a few points.
    sample_range(16);
    if (stack[0].most > range_.allowance()) sample_range(std::min<std::int64_t>(left_ / 4, 1024));
    while (!stack.empty() && left_ > 0) {
      const auto [first, last, width, most] = stack.back();
      stack.pop_back();
      if (!(most > range_.allowance())) continue;
      if (last == first + 1) {
        if (const auto pulse = look_within(first)) return pulse;
        continue;
      }
      // The half with the wider bounds goes first, which leads straight to a tall pulse.
      const std::int64_t middle = first + (last - first) / 2;
      const auto by_width = [](const Piece& a, const Piece& b) { return a.width < b.width; };
      const auto [narrower, wider] =
          std::minmax({piece(middle, last), piece(first, middle)}, by_width);
      stack.insert(stack.end(), {narrower, wider});
    }
    return std::nullopt;
  }

 private:
  struct Piece {
    std::int64_t first;
    std::int64_t last;
    double width;  // of its bounds
    double most;   // that the function can pass beyond the ends of one of its steps
  };

  double value_at(double time, double step) {
    --left_;
    return values_({.parameters = parameters_, .time = time, .step = step})[0];
  }

  double value_at_point(std::int64_t point) {
    const double value = value_at(grid_.time(point), grid_.step(point));
    range_.add(value);
    return value;
  }

  expr::Bounds bounds(Interval times, Interval steps) {
    --left_;
    return bounds_(parameters_, times, steps);
  }

  // Evenly spaced samples could fall in step with a wave.
  void sample_range(std::int64_t count) {
    const auto points = static_cast<double>(grid_.steps() + 1);
    for (std::int64_t i = 0; i <= std::min(count, grid_.steps()); ++i) {
      const double place = std::fmod(static_cast<double>(i) * std::numbers::phi, 1.0);
      value_at_point(grid_.steps() <= count ? i : static_cast<std::int64_t>(place * points));
    }
  }

  Piece piece(std::int64_t first, std::int64_t last) {
    const auto [value, slope] = bounds({grid_.time(first), grid_.time(last)}, steps_);
    const bool is_monotone = slope.low >= 0 || slope.high <= 0;
    return {first, last, value.width(),
            is_monotone ? 0 : std::min(value.width(), slope.magnitude() * steps_.high / 2)};
  }

  // Branch and bound for the greatest excess.
  std::optional<Pulse> look_within(std::int64_t point) {
    const StepEnds step{{grid_.time(point), grid_.time(point + 1)},
                        value_at_point(point),
                        value_at_point(point + 1)};
    if (!std::isfinite(step.first + step.last)) return std::nullopt;
    const double h = grid_.step(point);
    const auto at = [&](double time) { return value_at(time, h); };
    // Anything narrower is a gap that rounding has left between two switches.
    const double narrowest = 0x1p-46 * std::max(step.times.magnitude(), h);

    // By the bound on the excess, and among equals the shortest.
    using Part = std::array<double, 4>;
    std::priority_queue<Part> parts;
    const auto add = [&](double from, double to) {
      if (to - from < narrowest) return;
      parts.push({step.excess(bounds({from, to}, {h, h}).value), from - to, from, to});
    };
    add(step.times.low, step.times.high);
    double to_beat = range_.allowance();
    std::optional<double> found;
    for (int tries = 0; tries < 96 && !parts.empty() && parts.top()[0] > to_beat; ++tries) {
      const auto [bound, length, from, to] = parts.top();
      parts.pop();
      // Off the middle, where every finer grid has a point, and an aliased wave a zero.
      const double time = std::lerp(from, to, std::numbers::phi - 1);
      if (const double excess = step.excess(at(time)); excess > to_beat && std::isfinite(excess)) {
        found = time;
        to_beat = 1.001 * excess;
      }
      add(from, time);
      add(time, to);
    }
    if (!found) return std::nullopt;
    const Pulse pulse = measure_pulse(at, step, *found);
    return pulse.width > narrowest ? std::optional(pulse) : std::nullopt;
  }

  expr::Program& values_;
  expr::IntervalProgram& bounds_;
  const Grid& grid_;
  Interval steps_;
  std::span<const double> parameters_;
  std::int64_t left_;
  GridRange range_;
};

}  // namespace

std::optional<Pulse> find_missed_pulse(const expr::Signal& record, const Grid& grid) {
  // The record is linear between its samples, so its extremes on the grid are next to samples.
  GridRange range;
  range.add(record.at(grid.start()));
  range.add(record.at(grid.end()));
  std::int64_t step = 0;
  StepEnds ends{{grid.start(), grid.start()}, 0, 0};
  StepEnds worst = ends;
  double worst_time = 0;
  double worst_excess = 0;
  for (const double time : record.times()) {
    if (time <= grid.start() || time >= grid.end()) continue;
    if (time >= ends.times.high) {
      step = step_holding(grid, time, step);
      const Interval times{grid.time(step), grid.time(step + 1)};
      ends = {times, record.at(times.low), record.at(times.high)};
      range.add(ends.first);
      range.add(ends.last);
    }
    if (const double excess = ends.excess(record.at(time)); excess > worst_excess) {
      worst = ends;
      worst_time = time;
      worst_excess = excess;
    }
  }
  if (!(worst_excess > range.allowance())) return std::nullopt;
  return measure_pulse([&](double time) { return record.at(time); }, worst, worst_time);
}

PulseSearch::PulseSearch(expr::Expr function) : values_({&function, 1}), bounds_(function) {}

std::optional<Pulse> PulseSearch::find(const Grid& grid, Interval steps,
                                       std::span<const double> parameters,
                                       std::int64_t evaluations) {
  return Bisection(values_, bounds_, grid, steps, parameters, evaluations).find();
}

}  // namespace stiction::checks
