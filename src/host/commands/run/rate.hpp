// The rate of a first time: its arrivals over the time that the paths spent waiting for one.
#pragma once

#include <optional>

#include "host/commands/shared/points.hpp"

namespace stiction::commands {

// The time from which a path waits, if the observable is a first time and no more.
std::optional<double> start_of_wait(const model::Variant& variant, std::size_t observable);

// Whether paths may cease to wait at times that the run does not keep: where something else stops
// them, or where pooled records end at different times. The audit's pilot keeps those times.
bool waits_end_unseen(const study::Study& study, const model::Variant& variant,
                      std::size_t observable);

// Nothing for another kind of observable, and NaN where waits have ended unseen.
std::optional<stats::Estimate> rate_of_arrivals(const Ensemble& ensemble, std::size_t observable);

}  // namespace stiction::commands
