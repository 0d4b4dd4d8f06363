#include "host/expr/oscillator_step.hpp"

#include <cmath>

#include "kernels/lanes/elementary.hpp"

namespace stiction::expr {
namespace {

// The closed forms lose all their digits as the angle goes to 0, that is, for long periods.
OscillatorStep by_series(double angle, double damping) {
  OscillatorStep sums;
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

}  // namespace

OscillatorStep oscillator_step(double angle, double damping) {
  if (angle < 1) return by_series(angle, damping);
  const double frequency = std::sqrt((1 - damping) * (1 + damping));
  const double decay = kernel::exp(-damping * angle);
  const double impulse = decay * kernel::sin(frequency * angle) / frequency;
  const double step = 1 - decay * kernel::cos(frequency * angle) - damping * impulse;
  return {impulse, step, 1 - (impulse + 2 * damping * step) / angle, step / angle};
}

}  // namespace stiction::expr
