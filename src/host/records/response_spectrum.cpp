#include "host/records/response_spectrum.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <numbers>

#include "host/expr/oscillator_step.hpp"
#include "kernels/lanes/elementary.hpp"

namespace stiction::records {
namespace {

constexpr double overflowed = std::numeric_limits<double>::quiet_NaN();

struct Motion {
  double y = 0;
  double rate = 0;

  void advance(const expr::OscillatorStep& to, double ground, double change, double damping) {
    const double load = y + ground;
    y += to.impulse * rate - to.step * load - to.ramp * change;
    rate -= to.impulse * load + (to.step + 2 * damping * to.impulse) * rate + to.ramp_rate * change;
  }
};

// An oscillator far shorter than the spacing only follows the ground, whose peaks are samples.
int substeps(double step, double period, bool looks_between_samples) {
  constexpr double per_period = 100;
  constexpr double most = 1000;
  return looks_between_samples
             ? static_cast<int>(std::clamp(std::ceil(per_period * step / period), 1.0, most))
             : 1;
}

// Calls visit(period, motions) after each step.
template <std::size_t Components, class Visit>
void respond(std::span<const double> times,
             const std::array<std::span<const double>, Components>& grounds,
             const Oscillators& oscillators, const Visit& visit) {
  struct Oscillator {
    expr::OscillatorStep to = {};
    int parts = 1;
    double share = 1;
    std::array<Motion, Components> motions = {};
  };
  const std::vector<double>& periods = oscillators.periods;
  std::vector<Oscillator> all(periods.size());
  double step = 0;
  for (std::size_t i = 1; i < times.size(); ++i) {
    if (i % 64 == 1) oscillators.poll();
    // Even steps differ by the rounding of their times, which is no reason to start afresh.
    const double own_step = times[i] - times[i - 1];
    if (std::abs(own_step - step) > std::min(0x1p-50 * std::abs(times[i]), 1e-8 * step)) {
      step = own_step;
      for (std::size_t j = 0; j < periods.size(); ++j) {
        all[j].parts = substeps(step, periods[j], oscillators.looks_between_samples);
        all[j].share = 1.0 / all[j].parts;
        all[j].to = expr::oscillator_step(2 * std::numbers::pi * step / periods[j] / all[j].parts,
                                          oscillators.damping);
      }
    }
    for (std::size_t j = 0; j < periods.size(); ++j) {
      Oscillator& own = all[j];
      for (int part = 0; part < own.parts; ++part) {
        for (std::size_t k = 0; k < Components; ++k) {
          const double change = own.share * (grounds[k][i] - grounds[k][i - 1]);
          own.motions[k].advance(own.to, grounds[k][i - 1] + part * change, change,
                                 oscillators.damping);
        }
        visit(j, own.motions);
      }
    }
  }
}

}  // namespace

std::vector<double> pseudo_accelerations(std::span<const double> times,
                                         std::span<const double> ground,
                                         const Oscillators& oscillators) {
  std::vector<double> peaks(oscillators.periods.size());
  // A NaN is for good, and std::max keeps it where it comes first.
  respond<1>(times, {ground}, oscillators, [&](std::size_t period, const auto& motions) {
    peaks[period] = std::max(std::abs(motions[0].y), peaks[period]);
  });
  std::ranges::replace_if(
      peaks, [](double peak) { return std::isinf(peak); }, overflowed);
  return peaks;
}

void RotatedPeaks::add(double first, double second) {
  static const auto axes = [] {
    std::array<std::array<double, directions>, 2> both{};
    for (std::size_t i = 0; i < directions; ++i) {
      const double angle = std::numbers::pi * static_cast<double>(i) / directions;
      both[0][i] = kernel::cos(angle);
      both[1][i] = kernel::sin(angle);
    }
    return both;
  }();
  // Most points lie within all the peaks so far.
  if (std::abs(first) + std::abs(second) <= least_) return;
  has_overflowed_ = has_overflowed_ || !std::isfinite(first + second);
  for (std::size_t i = 0; i < directions; ++i)
    peaks_[i] = std::max(peaks_[i], std::abs(first * axes[0][i] + second * axes[1][i]));
  least_ = std::ranges::min(peaks_);
}

double RotatedPeaks::percentile(double percent) const {
  if (has_overflowed_) return overflowed;
  std::vector<double> sorted = peaks_;
  std::ranges::sort(sorted);
  const double place = percent / 100 * (directions - 1);
  const std::size_t below = std::min(static_cast<std::size_t>(place), directions - 2);
  return sorted[below] + (place - static_cast<double>(below)) * (sorted[below + 1] - sorted[below]);
}

std::vector<RotatedPeaks> rotated_pseudo_accelerations(std::span<const double> times,
                                                       std::span<const double> first,
                                                       std::span<const double> second,
                                                       const Oscillators& oscillators) {
  std::vector<RotatedPeaks> peaks(oscillators.periods.size());
  respond<2>(times, {first, second}, oscillators, [&](std::size_t period, const auto& motions) {
    peaks[period].add(motions[0].y, motions[1].y);
  });
  return peaks;
}

}  // namespace stiction::records
