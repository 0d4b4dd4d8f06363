#include "host/records/measures.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace stiction::records {
namespace {

constexpr double standard_gravity = 9.80665;

double time_of_share(std::span<const double> times, const std::vector<double>& rising,
                     double share) {
  const double level = share * rising.back();
  const auto after =
      static_cast<std::size_t>(std::ranges::lower_bound(rising, level) - rising.begin());
  if (after == 0) return times[0];
  return times[after - 1] + (times[after] - times[after - 1]) * (level - rising[after - 1]) /
                                (rising[after] - rising[after - 1]);
}

}  // namespace

std::vector<double> running_integral(std::span<const double> times,
                                     std::span<const double> values) {
  std::vector<double> sums(times.size());
  for (std::size_t i = 1; i < times.size(); ++i)
    sums[i] = sums[i - 1] + (times[i] - times[i - 1]) * (values[i - 1] + values[i]) / 2;
  return sums;
}

Measures measures_of(std::span<const double> times, std::span<const double> ground, double scale) {
  Measures measures;
  std::vector<double> values(ground.begin(), ground.end());
  for (double& value : values) value *= scale;
  for (const double velocity : running_integral(times, values))
    measures.peak_velocity = std::max(measures.peak_velocity, std::abs(velocity));
  for (double& value : values) value = std::abs(value);
  measures.cav = running_integral(times, values).back();

  // Over the peak, so that the duration exists wherever the record does.
  const double peak = std::ranges::max(values);
  if (!(peak > 0 && std::isfinite(peak))) return measures;
  for (double& value : values) value = value / peak * (value / peak);
  const std::vector<double> energy = running_integral(times, values);
  measures.arias = std::numbers::pi / (2 * standard_gravity) * energy.back() * peak * peak;
  measures.duration_5_95 = time_of_share(times, energy, 0.95) - time_of_share(times, energy, 0.05);
  return measures;
}

}  // namespace stiction::records
