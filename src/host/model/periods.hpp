// The periods of a response spectrum.
#pragma once

#include <vector>

namespace stiction::model {

// From 0.01 to 10, thirty to a decade, rounded to three digits.
std::vector<double> default_periods();

}  // namespace stiction::model
