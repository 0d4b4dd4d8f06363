#include "host/model/grid.hpp"

#include <algorithm>
#include <cmath>

namespace stiction::model {

Grid Grid::even(double start, double end, std::int64_t steps) {
  Grid grid;
  grid.start_ = start;
  grid.end_ = end;
  grid.base_steps_ = steps;
  grid.find_decimals(end);
  return grid;
}

Grid Grid::with_step(double start, double end, double step) {
  const double exact = (end - start) / step;
  const double nearest = std::round(exact);
  const double rounding = 1e-9 + 1e-15 * (std::abs(start) + std::abs(end)) / step;
  if (nearest >= 1 && std::abs(exact - nearest) <= rounding) {
    return even(start, end, static_cast<std::int64_t>(nearest));
  }
  Grid grid =
      even(start, end, std::max<std::int64_t>(1, static_cast<std::int64_t>(std::ceil(exact))));
  grid.fixed_step_ = step;
  grid.find_decimals(step);
  return grid;
}

Grid Grid::through(std::vector<double> times) {
  Grid grid = even(times.front(), times.back(), static_cast<std::int64_t>(times.size()) - 1);
  grid.times_ = std::make_shared<const std::vector<double>>(std::move(times));
  return grid;
}

Grid Grid::refined(std::int64_t factor) const {
  Grid grid = *this;
  (is_even() ? grid.base_steps_ : grid.factor_) *= factor;
  return grid;
}

Grid Grid::cut_at(const std::set<double>& times) const {
  Grid grid = *this;
  for (const double when : times) {
    if (!grid.has_point_at(when)) grid.cuts_.push_back({grid.first_at_or_after(when), when});
  }
  return grid;
}

Grid Grid::started_at(double start) const {
  const double stretch = (end_ - start) / (end_ - start_);
  Grid grid = *this;
  grid.start_ = start;
  grid.fixed_step_ *= stretch;
  grid.find_decimals(fixed_step_ > 0 ? grid.fixed_step_ : end_);
  if (times_) {
    std::vector<double> times = *times_;
    for (double& time : times) time = end_ - (end_ - time) * stretch;
    times.front() = start;
    grid.times_ = std::make_shared<const std::vector<double>>(std::move(times));
  }
  return grid;
}

void Grid::find_decimals(double other) {
  scale_ = 1;
  for (int digits = 0; digits <= 9; ++digits, scale_ *= 10) {
    whole_start_ = std::round(start_ * scale_);
    whole_other_ = std::round(other * scale_);
    if (whole_start_ / scale_ == start_ && whole_other_ / scale_ == other) return;
  }
  scale_ = 1;
  whole_start_ = start_;
  whole_other_ = other;
}

double Grid::base_time(std::int64_t point) const {
  if (point >= base_steps_) return end_;
  if (times_) return (*times_)[static_cast<std::size_t>(point)];
  if (point == 0) return start_;
  const auto done = static_cast<double>(point);
  if (fixed_step_ > 0) return (whole_start_ + done * whole_other_) / scale_;
  const auto all = static_cast<double>(base_steps_);
  return (whole_start_ * all + done * (whole_other_ - whole_start_)) / (all * scale_);
}

double Grid::base_step(std::int64_t point) const {
  if (fixed_step_ == 0 && !times_) return (end_ - start_) / static_cast<double>(base_steps_);
  return fixed_step_ > 0 && point + 1 < base_steps_ ? fixed_step_
                                                    : base_time(point + 1) - base_time(point);
}

std::int64_t Grid::cuts_before(std::int64_t point) const {
  return std::ranges::lower_bound(cuts_, point, {}, &Cut::point) - cuts_.begin();
}

bool Grid::is_cut_at(std::int64_t point) const {
  return cuts_before(point + 1) > cuts_before(point);
}

double Grid::unrefined_time(std::int64_t point) const {
  if (cuts_.empty()) return base_time(point);
  const std::int64_t before = cuts_before(point);
  return is_cut_at(point) ? cuts_[static_cast<std::size_t>(before)].time
                          : base_time(point - before);
}

double Grid::time(std::int64_t point) const {
  if (factor_ == 1) return unrefined_time(point);
  return unrefined_time(point / factor_) + static_cast<double>(point % factor_) * step(point);
}

double Grid::step(std::int64_t point) const {
  if (is_even()) return base_step(0);
  const std::int64_t own = std::min(point, steps() - 1) / factor_;
  const double length = is_cut_at(own) || is_cut_at(own + 1)
                            ? unrefined_time(own + 1) - unrefined_time(own)
                            : base_step(own - cuts_before(own));
  return length / static_cast<double>(factor_);
}

std::int64_t Grid::next_change(std::int64_t point) const {
  const std::int64_t own = point / factor_;
  const std::int64_t all = steps() / factor_;
  if (times_ || is_cut_at(own) || is_cut_at(own + 1)) return std::min(own + 1, all) * factor_;
  if (const auto next = static_cast<std::size_t>(cuts_before(own)); next < cuts_.size())
    return (cuts_[next].point - 1) * factor_;
  return (fixed_step_ > 0 && own < all - 1 ? all - 1 : all) * factor_;
}

double Grid::largest_step() const {
  double largest = 0;
  for (std::int64_t point = 0; point < steps(); point = next_change(point))
    largest = std::max(largest, step(point));
  return largest;
}

double Grid::smallest_step() const {
  double smallest = step(0);
  for (std::int64_t point = 0; point < steps(); point = next_change(point))
    smallest = std::min(smallest, step(point));
  return smallest;
}

double Grid::sum_of_cubed_steps(std::int64_t first) const {
  const auto cubed = [this](std::int64_t point) { return step(point) * step(point) * step(point); };
  double sum = 0;
  for (std::int64_t point = first, next = 0; point < steps() - 1; point = next) {
    next = std::min(next_change(point), steps() - 1);
    sum += static_cast<double>(next - point) * cubed(point);
  }
  return sum + cubed(steps() - 1);
}

double Grid::tolerance() const {
  return 1e-9 * smallest_step() + 1e-15 * std::max(std::abs(start_), std::abs(end_));
}

std::int64_t Grid::first_at_or_after(double when) const {
  const double threshold = when - tolerance();
  std::int64_t low = 0;
  std::int64_t high = steps() + 1;
  while (low < high) {
    const std::int64_t middle = low + (high - low) / 2;
    if (time(middle) < threshold) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

bool Grid::has_point_at(double when) const {
  const std::int64_t point = first_at_or_after(when);
  return point <= steps() && time(point) <= when + tolerance();
}

}  // namespace stiction::model
