// The figures of "spectrum": the three response spectra.
#pragma once

#include "host/plot/figure.hpp"
#include "host/result/result.hpp"

namespace stiction::commands {

plotting::Figures spectrum_figures(const result::Result& result, const PlotAxes& axes);

}  // namespace stiction::commands
