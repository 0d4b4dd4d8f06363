// How errors and corrections fall from one step size to the next.
#pragma once

#include <string>
#include <vector>

#include "host/plot/points.hpp"

namespace stiction::plotting {

// From "converge": the errors with their fitted lines, and Bernardin's f(a) for the strong ones.
// `x` is "step" or "steps" for the errors alone, "a" for f(a) alone, or empty for both. `power` is
// the moment p.
Figure order_figure(const Points& points, const std::vector<Quantity>& orders, const std::string& x,
                    double power);

// From "estimate": each level's correction, its variance and its paths.
Figure multilevel_figure(const Points& points, const std::vector<Quantity>& quantities);

}  // namespace stiction::plotting
