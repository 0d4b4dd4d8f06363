// The periods of a response spectrum.
#pragma once

#include <vector>

namespace stiction::commands {

// With fewer, a peak that is taken at the samples can be over 5% too low.
inline constexpr double steps_to_resolve_a_period = 10;

// From 0.01 to 10, thirty to a decade, rounded to three digits.
std::vector<double> default_periods();

}  // namespace stiction::commands
