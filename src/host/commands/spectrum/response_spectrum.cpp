#include "host/commands/spectrum/response_spectrum.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numbers>

#include "host/stats/estimate.hpp"
#include "kernels/lanes/elementary.hpp"

namespace stiction::commands {
namespace {

// In the time omega t, y = omega^2 x obeys y'' + 2 damping y' + y = -ground. These are its
// responses from rest, after one step.
struct Responses {
  double impulse = 0;
  double step = 0;
  double ramp = 0;  // to a load that rises from 0 to 1
  double ramp_rate = 0;
};

// The closed forms lose all their digits as the angle goes to 0, that is, for long periods.
Responses by_series(double angle, double damping) {
  Responses sums;
  double previous = 0;
  double term = angle;
  for (int order = 1; std::abs(term) + std::abs(previous) > 0x1p-60 * angle; ++order) {
    const double n = order;
    sums.impulse += term;
    sums.ramp_rate += term / (n + 1);
    sums.ramp += angle * term / ((n + 1) * (n + 2));
    const double next = -angle * (2 * damping * n * term + angle * previous) / (n * (n + 1));
    previous = term;
    term = next;
  }
  sums.step = angle * sums.ramp_rate;
  return sums;
}

Responses responses(double angle, double damping) {
  if (angle < 1) return by_series(angle, damping);
  const double frequency = std::sqrt((1 - damping) * (1 + damping));
  const double decay = kernel::exp(-damping * angle);
  const double impulse = decay * kernel::sin(frequency * angle) / frequency;
  const double step = 1 - decay * kernel::cos(frequency * angle) - damping * impulse;
  return {impulse, step, 1 - (impulse + 2 * damping * step) / angle, step / angle};
}

struct Oscillator {
  Responses to = {};
  double y = 0;
  double rate = 0;
  double peak = 0;

  void advance(double ground, double change, double damping) {
    const double load = y + ground;
    y += to.impulse * rate - to.step * load - to.ramp * change;
    rate -= to.impulse * load + (to.step + 2 * damping * to.impulse) * rate + to.ramp_rate * change;
    peak = std::max(peak, std::abs(y));
  }
};

}  // namespace

std::vector<double> pseudo_accelerations(const std::vector<double>& times,
                                         const std::vector<double>& ground,
                                         const std::vector<double>& periods, double damping,
                                         const std::function<void()>& poll) {
  std::vector<Oscillator> oscillators(periods.size());
  double step = 0;
  for (std::size_t i = 1; i < times.size(); ++i) {
    if (i % 1024 == 1) poll();
    // Even steps differ by the rounding of their times, which is no reason to start afresh.
    const double own_step = times[i] - times[i - 1];
    if (std::abs(own_step - step) > std::min(0x1p-50 * std::abs(times[i]), 1e-8 * step)) {
      step = own_step;
      for (std::size_t j = 0; j < periods.size(); ++j) {
        oscillators[j].to = responses(2 * std::numbers::pi * step / periods[j], damping);
      }
    }
    for (Oscillator& oscillator : oscillators) {
      oscillator.advance(ground[i - 1], ground[i] - ground[i - 1], damping);
    }
  }
  std::vector<double> peaks;
  for (const Oscillator& oscillator : oscillators) {
    peaks.push_back(std::isfinite(oscillator.y) ? oscillator.peak : stats::none);
  }
  return peaks;
}

}  // namespace stiction::commands
