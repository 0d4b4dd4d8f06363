#include "host/stats/trust.hpp"

#include <algorithm>

namespace stiction::stats {
namespace {

constexpr double usual_ratio = 0.55;
constexpr double ratio_variance = 0.04;
constexpr double slowest_ratio = 0.75;

double square(double value) { return value * value; }

// How far the measured ratio counts against the usual one. Quotients keep tiny units from
// underflowing.
double weight_of_measurement(const Halvings& halvings) {
  const auto& [coarser, finer] = halvings;
  if (coarser.value == 0) return 0;
  return ratio_variance / (ratio_variance + square(finer.standard_error / coarser.value) +
                           0.3 * square(coarser.standard_error / coarser.value));
}

}  // namespace

double Halvings::ratio() const {
  const double weight = weight_of_measurement(*this);
  if (weight == 0) return usual_ratio;
  return std::clamp(usual_ratio + weight * (finer.value / coarser.value - usual_ratio), 0.0,
                    slowest_ratio);
}

double Halvings::ratio_error() const {
  return std::sqrt(ratio_variance * (1 - weight_of_measurement(*this)));
}

Estimate Halvings::bias() const {
  const double rest = 1 - ratio();
  const double doubt = ratio_variance * (1 - weight_of_measurement(*this));
  return {coarser.value + finer.value / rest,
          std::sqrt(square(coarser.standard_error) + square(finer.standard_error / rest) +
                    doubt * square(finer.value / square(rest)))};
}

bool Halvings::fails_to_shrink() const {
  constexpr double shrunk = 0.8;
  return std::abs(finer.value) - shrunk * std::abs(coarser.value) >
         3 * std::sqrt(square(finer.standard_error) + square(shrunk * coarser.standard_error));
}

bool has_heavy_tail(const kernel::Moments& moments, double rounding, double strictness) {
  const double count = moments.count / strictness;
  const double farthest = std::max(moments.greatest - moments.mean, moments.mean - moments.least);
  return square(farthest) > variance(moments) * std::max(100.0, 0.15 * count) &&
         farthest > std::max(0.02 * count * std::abs(moments.mean), rounding);
}

}  // namespace stiction::stats
