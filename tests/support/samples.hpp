// Plain statistics and plain random numbers, which share no code with those under test.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <vector>

#include "support/checks.hpp"

namespace stiction::test {

using Values = std::vector<double>;

inline double mean_of(const Values& values) {
  long double sum = 0;
  for (const double value : values) sum += value;
  return static_cast<double>(sum / static_cast<long double>(values.size()));
}

inline double covariance_of(const Values& a, const Values& b) {
  const double a_mean = mean_of(a);
  const double b_mean = mean_of(b);
  double sum = 0;
  for (std::size_t i = 0; i < a.size(); ++i) sum += (a[i] - a_mean) * (b[i] - b_mean);
  return sum / static_cast<double>(a.size() - 1);
}

inline double variance_of(const Values& values) { return covariance_of(values, values); }

inline double standard_error_of(const Values& values) {
  return std::sqrt(variance_of(values) / static_cast<double>(values.size()));
}

inline Verdict uncorrelated(const Values& a, const Values& b, double errors = allowed_errors) {
  return within_errors(covariance_of(a, b) / std::sqrt(variance_of(a) * variance_of(b)), 0,
                       1 / std::sqrt(static_cast<double>(a.size())), errors);
}

// `count` of `trials` is what a probability gives.
inline Verdict is_binomial(double count, double trials, double probability) {
  return within_errors(count, trials * probability,
                       std::sqrt(trials * probability * (1 - probability)));
}

inline Values last_of_each(const std::vector<Values>& paths) {
  Values ends;
  for (const Values& path : paths) ends.push_back(path.back());
  return ends;
}

inline double normal_density(double x) {
  return std::exp(-x * x / 2) / std::sqrt(2 * std::numbers::pi);
}

inline double normal_below(double x) { return std::erfc(-x / std::numbers::sqrt2) / 2; }

// Knuth's 64-bit congruential generator. The standard distributions differ between libraries.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  double between(double low, double high) {
    state_ = state_ * 6364136223846793005U + 1442695040888963407U;
    return low + (high - low) * static_cast<double>(state_ >> 11U) * 0x1p-53;
  }

  // Spread evenly over the decades from 10^low to 10^high.
  double magnitude(double low, double high) { return std::pow(10.0, between(low, high)); }

  double either_sign(double low, double high) {
    const double size = magnitude(low, high);
    return between(-1, 1) < 0 ? -size : size;
  }

 private:
  std::uint64_t state_;
};

}  // namespace stiction::test
