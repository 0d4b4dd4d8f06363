// The figures of "rare": an exceedance curve, or an Arrhenius plot.
#pragma once

#include "host/commands/command.hpp"

namespace stiction::commands {

plotting::Figures rare_figures(const result::Result& result, const PlotAxes& axes);

}  // namespace stiction::commands
