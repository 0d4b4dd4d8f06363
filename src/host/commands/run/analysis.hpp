// From the sums over paths to the statistics of each observable.
#pragma once

#include "host/commands/run/entry.hpp"
#include "host/commands/shared/points.hpp"

namespace stiction::commands {

// The user's own, without those that a command has added.
std::vector<Observed> analyse_observables(const Ensemble& ensemble);

// Null if the run has no outputs before its end.
std::unique_ptr<Series> analyse_series(const Ensemble& ensemble, std::size_t observable);

}  // namespace stiction::commands
