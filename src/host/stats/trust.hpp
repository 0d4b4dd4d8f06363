// Whether a mean can be trusted: what finer grids would change, and what rare paths would.
#pragma once

#include "host/stats/estimate.hpp"

namespace stiction::stats {

// Mean differences between three grids whose steps halve, on the same paths.
struct Halvings {
  Estimate coarser;  // the mean on h, less that on h / 2
  Estimate finer;    // the mean on h / 2, less that on h / 4

  // Richardson's 2^-order. Noise draws it towards what is usual.
  [[nodiscard]] double ratio() const;
  [[nodiscard]] double ratio_error() const;

  // The mean on h less the limit of small steps.
  [[nodiscard]] Estimate bias() const;

  // Whether the second difference is, beyond doubt, not much less than the first.
  [[nodiscard]] bool fails_to_shrink() const;
};

// Whether one path holds so much of the variance that the standard error means nothing. `moments`
// has its range. A value within `rounding` of the mean is no outlier. `strictness` divides the
// share that one path may hold.
bool has_heavy_tail(const kernel::Moments& moments, double rounding = 0, double strictness = 1);

}  // namespace stiction::stats
