// Figures with error bars. One that does not exist is NaN.
#pragma once

#include <cmath>
#include <limits>

#include "kernels/statistics/moments.hpp"

namespace stiction::stats {

inline constexpr double none = std::numeric_limits<double>::quiet_NaN();

struct Estimate {
  double value = none;
  double standard_error = none;
};

// With n - 1 in the divisor. Rounding can leave a variance a hair below zero.
inline double covariance(const kernel::Moments& moments) {
  return moments.count > 1 ? moments.comoment / (moments.count - 1) : none;
}

inline double variance(const kernel::Moments& moments) {
  return covariance(moments) < 0 ? 0 : covariance(moments);
}

inline double root_mean_square(const kernel::Moments& moments) {
  return moments.count > 0
             ? std::sqrt(moments.mean * moments.mean + moments.comoment / moments.count)
             : none;
}

inline Estimate mean(const kernel::Moments& moments) {
  return {moments.count > 0 ? moments.mean : none, std::sqrt(variance(moments) / moments.count)};
}

// The error of a sum of independent terms. Unlike std::hypot it has the same bits everywhere.
inline double in_quadrature(double a, double b) { return std::sqrt(a * a + b * b); }

// As it is reported: where there is no value, there is no error either.
inline Estimate reported(Estimate estimate) {
  return std::isfinite(estimate.value) ? estimate : Estimate();
}

}  // namespace stiction::stats
