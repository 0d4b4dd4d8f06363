#include "host/stats/proportion.hpp"

#include <algorithm>
#include <cmath>

namespace stiction::stats {

Estimate proportion(double successes, double trials) {
  const double p = successes / trials;
  return {p, std::sqrt(p * (1 - p) / (trials - 1))};
}

Interval wilson_interval(double p, double trials) {
  constexpr double z = 1.959963984540054;
  const double prior = z * z / trials;
  const double reach = std::sqrt(prior * (p * (1 - p) + prior / 4));
  const auto bound = [&](double sign) {
    return std::clamp((p + prior / 2 + sign * reach) / (1 + prior), 0.0, 1.0);
  };
  // Rounding could leave a proportion of 0 or 1 just outside.
  return {std::min(bound(-1), p), std::max(bound(1), p)};
}

}  // namespace stiction::stats
