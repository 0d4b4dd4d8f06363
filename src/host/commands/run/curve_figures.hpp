// Correlations, spectra and densities, each in a panel.
#pragma once

#include <optional>

#include "host/plot/points.hpp"
#include "stiction/types.hpp"

namespace stiction::commands {

// Of all the curves. It has no panel if there are none.
plotting::Figure curve_figure(const result::Result& result, const plotting::Points& points);

// Of those that `y` names, if it begins with one or the result has nothing else. Throws InputError.
std::optional<plotting::Figure> chosen_curves(const result::Result& result,
                                              const plotting::Points& points, const PlotAxes& axes);

}  // namespace stiction::commands
