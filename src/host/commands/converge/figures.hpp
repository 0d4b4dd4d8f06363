// The figures of "converge": errors against the step, and Bernardin's f(a).
#pragma once

#include "host/plot/figure.hpp"
#include "host/result/result.hpp"

namespace stiction::commands {

plotting::Figures converge_figures(const result::Result& result, const PlotAxes& axes);

}  // namespace stiction::commands
