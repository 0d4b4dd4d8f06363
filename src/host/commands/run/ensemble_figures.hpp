// What an ensemble does within one sweep point. Each point is a curve. A figure has no panel for a
// quantity that lacks what it shows, and so may have none.
#pragma once

#include <vector>

#include "host/commands/run/entry.hpp"
#include "host/plot/quantity.hpp"

namespace stiction::commands {

// Either accessor may be empty, or give null at some points.
struct EnsembleQuantity : plotting::Quantity {
  plotting::OfPoint<const Series*> series = {};
  plotting::OfPoint<const Histogram*> histogram = {};
  bool is_variance = false;  // and not the mean, of the series
};

using EnsembleQuantities = std::vector<EnsembleQuantity>;

plotting::Figure series_figure(const plotting::Points& points,
                               const EnsembleQuantities& quantities);
plotting::Figure histogram_figure(const plotting::Points& points,
                                  const EnsembleQuantities& quantities);

}  // namespace stiction::commands
