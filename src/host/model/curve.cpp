#include "host/model/curve.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "host/expr/evaluate.hpp"
#include "host/expr/oscillator_step.hpp"
#include "kernels/launch.hpp"

namespace stiction::model {
namespace {

// These two have the same bits on every machine.
double sine_of_turns(double turns) {
  return expr::compute(expr::Op::Sin, 2 * std::numbers::pi * std::remainder(turns, 1.0), 0, 0);
}

double cosine_of_turns(double turns) {
  return expr::compute(expr::Op::Cos, 2 * std::numbers::pi * std::remainder(turns, 1.0), 0, 0);
}

// Dirichlet's kernel: the sum over the points of a wave that peaks in their middle.
double sum_of_wave(double turns_per_step, double steps) {
  const double divisor = sine_of_turns(turns_per_step / 2);
  return divisor == 0 ? steps + 1 : sine_of_turns((steps + 1) * turns_per_step / 2) / divisor;
}

// The sum of a constant under the window is taken off with the mean, and so is some of the
// variance.
void add_frequency(double frequency, double step, double steps, std::vector<double>& settings) {
  const double turns = frequency * step / (2 * std::numbers::pi);
  const double window = sum_of_wave(turns, steps) / 2 + sum_of_wave(turns + 1 / steps, steps) / 4 +
                        sum_of_wave(turns - 1 / steps, steps) / 4;
  settings.insert(settings.end(), {cosine_of_turns(turns), sine_of_turns(turns),
                                   window * cosine_of_turns(turns * steps / 2),
                                   window * sine_of_turns(turns * steps / 2),
                                   step / (3 * steps / 8 - window * window / (steps + 1))});
}

}  // namespace

// The origins are as dense as memory allows, and as a few products in each step pay for.
std::int64_t Curve::stride() const {
  constexpr std::int64_t most_strides = 512 - kernel::spare_origins;
  constexpr std::int64_t fewest_strides = 62;
  constexpr std::int64_t products_per_step = 6;
  const auto parts = [](std::int64_t whole, std::int64_t part) {
    return (whole + part - 1) / part;
  };
  const std::int64_t longest = std::max<std::int64_t>(std::ranges::max(lags), 1);
  return std::max(
      parts(longest, most_strides),
      std::min(parts(longest, fewest_strides), parts(std::ssize(lags), products_per_step)));
}

std::size_t Curve::origins() const {
  return std::bit_ceil(
      static_cast<std::size_t>(std::ranges::max(lags) / stride() + kernel::spare_origins));
}

std::size_t Curve::kept() const {
  if (kind == Kind::Density) return 0;
  if (kind == Kind::ResponseSpectrum) return 1 + 3 * size();
  return kind == Kind::Psd ? 2 + 2 * size() : size() + origins();
}

double Curve::operations_per_step() const {
  constexpr double of_a_cell = 40;  // to write and to reduce it
  const auto count = static_cast<double>(size());
  const double stepping = kind == Kind::Density ? 24
                          : kind == Kind::Psd   ? 8 + 4 * count
                          : kind == Kind::ResponseSpectrum
                              ? 12 * count
                              : 4 + 2 * count / static_cast<double>(stride());
  return stepping + of_a_cell * count / static_cast<double>(steps);
}

std::vector<double> Curve::settings(const Grid& grid) const {
  const std::int64_t factor = std::max<std::int64_t>(grid.steps() / steps, 1);
  const auto taken = static_cast<double>(factor * (steps - first_point));
  std::vector<double> all{static_cast<double>(factor * first_point)};
  if (kind == Kind::Density) {
    all.insert(all.end(), {taken + 1, bin_size});
  } else if (kind == Kind::Psd) {
    all.push_back(taken);
    for (const double frequency : x) add_frequency(frequency, grid.step(0), taken, all);
  } else if (kind == Kind::ResponseSpectrum) {
    all.push_back(damping);
    for (const double period : x) {
      const auto [impulse, step, ramp, ramp_rate] =
          expr::oscillator_step(2 * std::numbers::pi * grid.step(0) / period, damping);
      all.insert(all.end(), {impulse, step, ramp, ramp_rate});
    }
  } else {
    all.insert(all.end(), {static_cast<double>(stride()), static_cast<double>(factor)});
    for (const std::int64_t lag : lags) all.push_back(static_cast<double>(factor * lag));
  }
  return all;
}

}  // namespace stiction::model
