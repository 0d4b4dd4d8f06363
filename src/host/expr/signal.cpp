#include "host/expr/signal.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace stiction::expr {

Signal::Signal(std::vector<double> times, std::vector<double> values)
    : times_(std::move(times)),
      values_(std::move(values)),
      spacing_((times_.back() - times_.front()) / static_cast<double>(times_.size() - 1)) {
  for (const double value : values_) peak_ = std::max(peak_, std::abs(value));
}

std::optional<std::size_t> Signal::interval_of(double time) const {
  // A grid that ends with the record must not lose the last sample to rounding.
  const double rounding = 1e-15 * (std::abs(times_.front()) + std::abs(times_.back()));
  if (!(time >= times_.front() - rounding && time <= times_.back() + rounding)) return std::nullopt;

  const auto last = static_cast<double>(times_.size() - 2);
  const auto if_even =
      static_cast<std::size_t>(std::clamp((time - times_.front()) / spacing_, 0.0, last));
  if (times_[if_even] <= time && time < times_[if_even + 1]) return if_even;
  return std::upper_bound(times_.begin() + 1, times_.end() - 1, time) - (times_.begin() + 1);
}

double Signal::at(double time) const {
  const std::optional<std::size_t> i = interval_of(time);
  if (!i) return 0;
  const double part = std::max((time - times_[*i]) / (times_[*i + 1] - times_[*i]), 0.0);
  return part >= 1 ? values_[*i + 1] : values_[*i] + part * (values_[*i + 1] - values_[*i]);
}

double Signal::slope(double time) const {
  const std::optional<std::size_t> i = interval_of(time);
  return i ? (values_[*i + 1] - values_[*i]) / (times_[*i + 1] - times_[*i]) : 0;
}

}  // namespace stiction::expr
