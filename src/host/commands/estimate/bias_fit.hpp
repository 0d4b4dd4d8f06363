// The bias of a multilevel estimate: what all finer levels would add, as a geometric series.
#pragma once

#include <vector>

#include "host/stats/estimate.hpp"

namespace stiction::commands {

using stats::Estimate;

// The mean difference between one grid and the one before.
struct Difference {
  Estimate mean;
  double rounding;  // a mean below this says nothing
};

struct BiasFit {
  Estimate order;  // the weak one, if at least two differences stand out from their noise
  double size = stats::none;           // erring on the large side
  double least = stats::none;          // erring on the small side
  double fastest_order = stats::none;  // which gives the least
};

// How a value differs between one grid and the next.
struct Behaviour {
  bool is_random;  // otherwise a single path has no variance
  bool is_event;   // by -1, 0 or 1
  bool jumps;      // rarely, but by as much as its own spread
  bool stalls;     // perhaps not at all for several levels, and then again
  bool is_bridged;
};

// The differences are of grids that double, coarsest first, and there is at least one.
BiasFit fit_bias(const std::vector<Difference>& differences, const Behaviour& value);

}  // namespace stiction::commands
