// How many elements a loop has, and where each slips.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "host/identify/loop_regression.hpp"

namespace stiction::identification {

inline constexpr std::size_t most_elements = 24;

// Sums of squares below this share of the force's own are as good as 0.
inline constexpr double negligible_misfit = 1e-8;

// Starts from `slips`, adds elements while each is worth its place, and then removes those that no
// longer are. `poll` is called now and then, and may throw.
Fit search_elements(const LoopRegression& regression, const std::vector<double>& slips,
                    double largest_slip, const std::function<void()>& poll);

// The best slips near `slips`, with no element added.
Fit refine_slips(const LoopRegression& regression, const std::vector<double>& slips,
                 double largest_slip, const std::function<void()>& poll);

}  // namespace stiction::identification
