// Which figures suit a result.
#pragma once

#include <vector>

#include "host/io/json.hpp"
#include "host/io/plot/figure.hpp"
#include "stiction/types.hpp"

namespace stiction::io::plotting {

// At least one, with the most telling first. Throws InputError for axes that the result lacks, and
// Json::exception if it is damaged.
std::vector<Figure> result_figures(const Json& result, const PlotAxes& axes);

}  // namespace stiction::io::plotting
