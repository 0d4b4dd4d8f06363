// What the user changes in a figure: its labels, scales, ranges and size, and formulas over it.
#pragma once

#include "host/plot/figure.hpp"
#include "host/result/result.hpp"
#include "stiction/types.hpp"

namespace stiction::plotting {

// `result` is null for saved paths. Throws InputError.
void adjust(Figure& figure, const PlotAxes& axes, const result::Result* result);

}  // namespace stiction::plotting
