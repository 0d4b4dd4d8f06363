// The figures of "run". Commands that add to it start from these.
#pragma once

#include "host/commands/run/ensemble_figures.hpp"

namespace stiction::commands {

plotting::Figures run_figures(const result::Result& result, const PlotAxes& axes);

// Each observable's mean and its other statistics. They refer to the result.
void add_observed_quantities(const result::Result& result, EnsembleQuantities& all);

// Where `x` is time or a quantity. Throws InputError.
plotting::Figure across_ensemble(const plotting::Points& points, const EnsembleQuantities& all,
                                 const PlotAxes& axes);

// Adds the figure of the sweep, unless there is one point and something else to see. It comes first
// if it `leads`, or if the others cannot show every point.
plotting::Figures with_sweep_figure(plotting::Figures figures, const plotting::Points& points,
                                    const EnsembleQuantities& chosen, bool leads);

}  // namespace stiction::commands
