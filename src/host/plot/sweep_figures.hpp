// One number for each point of a sweep, as curves or as a heat map.
#pragma once

#include <vector>

#include "host/plot/points.hpp"

namespace stiction::plotting {

// A panel for each quantity, with a curve for each setting of the keys other than `x`.
Figure sweep_curves(const Points& points, const Key& x, const std::vector<Quantity>& quantities);

// Throws InputError unless the keys are two, and take numbers.
Figure heat_maps(const Points& points, const Key& x, const Key& y,
                 const std::vector<Quantity>& quantities);

// Each quantity against another, with a mark for each point.
Figure one_against_another(const Points& points, const Quantity& x,
                           const std::vector<Quantity>& quantities);

// A heat map if two keys take many numbers, and otherwise curves along the key that takes most.
Figure sweep_figure(const Points& points, const std::vector<Quantity>& quantities);

}  // namespace stiction::plotting
