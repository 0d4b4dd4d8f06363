// From the sums over paths to the statistics of each observable.
#pragma once

#include "host/commands/run/entry.hpp"
#include "host/commands/shared/points.hpp"

namespace stiction::commands {

// The user's own, without those that a command has added.
void analyse_observables(const Ensemble& ensemble, RunEntry& entry);

// Null if the run has no outputs before its end.
std::unique_ptr<Series> analyse_series(const Ensemble& ensemble, std::size_t observable);

// Whether the observable is a Lyapunov exponent whose perturbation has vanished on some path.
bool is_minus_infinity(const model::Variant& variant, const RunEntry& entry,
                       std::size_t observable);

// As run_entries, for entries that are a RunEntry. It warns of the figures that have no value.
result::Entries run_observed(const Task& task, Summarise summarise);

}  // namespace stiction::commands
