// Intensity measures of a ground acceleration, by the trapezoid rule on its samples.
#pragma once

#include <span>
#include <vector>

namespace stiction::records {

struct Measures {
  double peak_velocity = 0;
  double cav = 0;  // the cumulative absolute velocity
  double duration_5_95 = 0;
  double arias = 0;  // for metres and seconds
};

// From 0 at the first sample.
std::vector<double> running_integral(std::span<const double> times, std::span<const double> values);

Measures measures_of(std::span<const double> times, std::span<const double> ground, double scale);

}  // namespace stiction::records
