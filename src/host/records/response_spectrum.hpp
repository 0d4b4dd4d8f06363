// The peak response of linear oscillators to a ground acceleration that is linear between samples.
#pragma once

#include <functional>
#include <span>
#include <vector>

namespace stiction::records {

// x'' + 2 damping omega x' + omega^2 x = -ground, from rest. Needs 0 <= damping < 1.
struct Oscillators {
  std::vector<double> periods;
  double damping;
  bool looks_between_samples = false;
  std::function<void()> poll = [] {};  // called now and then; it may throw
};

// The largest |omega^2 x|, for each period. A response that overflows gives NaN.
std::vector<double> pseudo_accelerations(std::span<const double> times,
                                         std::span<const double> ground,
                                         const Oscillators& oscillators);

// The largest size of a motion in a plane along each whole degree, and percentiles of those.
class RotatedPeaks {
 public:
  void add(double first, double second);
  [[nodiscard]] double percentile(double percent) const;

 private:
  static constexpr std::size_t directions = 180;

  std::vector<double> peaks_ = std::vector<double>(directions);
  double least_ = 0;
  bool has_overflowed_ = false;
};

// The same for two components, by period.
std::vector<RotatedPeaks> rotated_pseudo_accelerations(std::span<const double> times,
                                                       std::span<const double> first,
                                                       std::span<const double> second,
                                                       const Oscillators& oscillators);

}  // namespace stiction::records
