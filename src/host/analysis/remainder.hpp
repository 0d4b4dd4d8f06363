// The bias of a multilevel estimate: what all finer levels would add, as a geometric series.
#pragma once

#include <vector>

#include "host/analysis/estimate.hpp"

namespace stiction::analysis {

// The mean difference between one grid and the one before.
struct Difference {
  Estimate mean;
  double rounding;  // a mean below this says nothing
};

struct Remainder {
  Estimate order;       // the weak one, if at least two differences stand out from their noise
  double size = none;   // erring on the large side
  double least = none;  // erring on the small side
};

// The differences are of grids that double, coarsest first, and there is at least one. Those of a
// value that `jumps` are too noisy for an order above the usual lowest to be trusted.
Remainder remainder_after(const std::vector<Difference>& differences, bool is_random, bool jumps);

}  // namespace stiction::analysis
