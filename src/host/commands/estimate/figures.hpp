// The figures of "estimate": the means over a sweep, and the levels.
#pragma once

#include "host/plot/figure.hpp"
#include "host/result/result.hpp"

namespace stiction::commands {

plotting::Figures estimate_figures(const result::Result& result, const PlotAxes& axes);

}  // namespace stiction::commands
