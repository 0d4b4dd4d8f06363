// Which figures suit a result.
#pragma once

#include <vector>

#include "host/plot/figure.hpp"
#include "host/plot/result_file.hpp"
#include "stiction/types.hpp"

namespace stiction::plotting {

// At least one, with the most telling first. Throws InputError for axes that the result lacks, and
// Json::exception if it is damaged.
std::vector<Figure> result_figures(const Json& result, const PlotAxes& axes);

}  // namespace stiction::plotting
