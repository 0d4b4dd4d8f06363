// The figures of "identify": the identified loop over the measured one.
#pragma once

#include "host/plot/figure.hpp"
#include "host/result/result.hpp"

namespace stiction::commands {

plotting::Figures identify_figures(const result::Result& result, const PlotAxes& axes);

}  // namespace stiction::commands
