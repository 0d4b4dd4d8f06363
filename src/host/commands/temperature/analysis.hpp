// From the sums of a temperature study to its temperatures and its verdict.
#pragma once

#include <string>

#include "host/commands/run/audit/audit.hpp"
#include "host/commands/temperature/entry.hpp"

namespace stiction::commands {

Temperatures analyse_temperatures(const Ensemble& ensemble);

// As OwnMeasures.
std::vector<Measure> temperature_measures(const model::Variant& variant);
void store_temperature_biases(std::span<const Refinement> found, result::Entry& entry);

// "drifting" if the temperature changes over the `span` of the averages, else "hot" or "cold" if it
// misses the target, else "holds". A change or a miss counts if it exceeds both 2% of the target
// and three standard errors. Empty, if there is no error bar, or no target and no drift.
std::string verdict_of(const Temperatures& temperatures, double span);

}  // namespace stiction::commands
