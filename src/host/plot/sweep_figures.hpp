// One number for each point of a sweep, as curves or as a heat map.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host/plot/points.hpp"
#include "host/plot/quantity.hpp"
#include "stiction/types.hpp"

namespace stiction::plotting {

// Curves or heat maps where `x` or `y` is a swept key, and otherwise nothing. Throws InputError
// unless `x` is empty, a swept key or one of `other_axes`.
std::optional<Figure> along_keys(const Points& points, const Quantities& all, const PlotAxes& axes,
                                 std::vector<std::string> other_axes);

// Each quantity against another, with a mark for each point.
Figure one_against_another(const Points& points, const Quantity& x, const Quantities& quantities);

// A heat map if two keys take many numbers, and otherwise curves along the key that takes most.
Figure sweep_figure(const Points& points, const Quantities& quantities);

}  // namespace stiction::plotting
