// The figures of an incremental dynamic analysis.
#pragma once

#include <optional>

#include "host/plot/points.hpp"
#include "stiction/types.hpp"

namespace stiction::commands {

// The fitted curves beside the records' curves. It has no panel if the result has no fragility.
plotting::Figure fragility_figure(const result::Result& result, const plotting::Points& points);

// Where `x` is an observable and `y` a swept parameter: each record's curve, with the intensity
// upwards, and their 16, 50 and 84% curves.
std::optional<plotting::Figure> chosen_ida_figure(const result::Result& result,
                                                  const plotting::Points& points,
                                                  const PlotAxes& axes);

}  // namespace stiction::commands
