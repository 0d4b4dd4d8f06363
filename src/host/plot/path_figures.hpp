// Sample paths, phase portraits and hysteresis loops.
#pragma once

#include <vector>

#include "host/plot/figure.hpp"
#include "host/plot/path_table.hpp"
#include "stiction/types.hpp"

namespace stiction::plotting {

// The figure of the axes. If none is given: each column against time, and then the portraits and
// loops that the names suggest. Throws InputError for a column that does not exist.
std::vector<Figure> path_figures(const PathTable& table, const PlotAxes& axes);

}  // namespace stiction::plotting
