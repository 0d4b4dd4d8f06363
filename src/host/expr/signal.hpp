// A recorded signal: linear between its samples, and zero outside them.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

namespace stiction::expr {

class Signal {
 public:
  // The times rise, and there are at least two.
  Signal(std::vector<double> times, std::vector<double> values);

  [[nodiscard]] double at(double time) const;
  [[nodiscard]] double slope(double time) const;
  [[nodiscard]] const std::vector<double>& times() const { return times_; }
  [[nodiscard]] const std::vector<double>& values() const { return values_; }
  [[nodiscard]] double begin() const { return times_.front(); }
  [[nodiscard]] double end() const { return times_.back(); }
  [[nodiscard]] double peak() const { return peak_; }  // the largest size
  [[nodiscard]] double mean_spacing() const { return spacing_; }

 private:
  [[nodiscard]] std::optional<std::size_t> interval_of(double time) const;

  std::vector<double> times_;
  std::vector<double> values_;
  double spacing_;
  double peak_ = 0;
};

}  // namespace stiction::expr
