// The figures of "spectrum" and "identify". They throw InputError for axes that do not exist.
#pragma once

#include "host/plot/points.hpp"
#include "stiction/types.hpp"

namespace stiction::plotting {

Figure spectrum_figure(const Points& points, const PlotAxes& axes);

// The identified loop over the measured one.
Figure loop_figure(const Json& entry, const PlotAxes& axes);

}  // namespace stiction::plotting
