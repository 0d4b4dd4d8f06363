// Probabilities that are estimated by counting.
#pragma once

#include "host/stats/estimate.hpp"

namespace stiction::stats {

struct Interval {
  double lower = none;
  double upper = none;
};

Estimate proportion(double successes, double trials);

// Wilson's 95% interval about the proportion `p`. Unlike the standard error it has a width where no
// trial or every trial succeeds.
Interval wilson_interval(double p, double trials);

}  // namespace stiction::stats
