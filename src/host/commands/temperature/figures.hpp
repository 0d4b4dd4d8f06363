// The figures of "temperature": those of "run", led by the temperatures.
#pragma once

#include "host/plot/figure.hpp"
#include "host/result/result.hpp"

namespace stiction::commands {

plotting::Figures temperature_figures(const result::Result& result, const PlotAxes& axes);

}  // namespace stiction::commands
