// Sample paths, phase portraits and hysteresis loops.
#pragma once

#include <vector>

#include "host/io/plot/figure.hpp"
#include "host/io/plot/path_table.hpp"
#include "stiction/types.hpp"

namespace stiction::io::plotting {

// The figure of the axes. If none is given: each column against time, and then the portraits and
// loops that the names suggest. Throws InputError for a column that does not exist.
std::vector<Figure> path_figures(const PathTable& table, const PlotAxes& axes);

}  // namespace stiction::io::plotting
