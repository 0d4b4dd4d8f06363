// From the sums of a temperature study to its temperatures and its verdict.
#pragma once

#include <string>

#include "host/commands/shared/points.hpp"
#include "host/commands/temperature/entry.hpp"

namespace stiction::commands {

Temperatures analyse_temperatures(const Ensemble& ensemble);

// "drifting" if the temperature changes over the `span` of the averages, else "hot" or "cold" if it
// misses the target, else "holds". A change or a miss counts if it exceeds both 2% of the target
// and three standard errors. Empty, if there is no error bar, or no target and no drift.
std::string verdict_of(const Temperatures& temperatures, double span);

}  // namespace stiction::commands
