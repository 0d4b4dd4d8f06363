// What an ensemble does within one sweep point. Each point is a curve. A figure has no panel for a
// quantity that lacks what it shows, and so may have none.
#pragma once

#include <vector>

#include "host/plot/points.hpp"

namespace stiction::plotting {

Figure series_figure(const Points& points, const std::vector<Quantity>& quantities);
Figure histogram_figure(const Points& points, const std::vector<Quantity>& quantities);

// The kinetic temperature of each coordinate, where there are several.
Figure profile_figure(const Points& points);

}  // namespace stiction::plotting
