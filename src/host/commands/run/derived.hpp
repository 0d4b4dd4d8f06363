// Derived figures, with their standard errors by the delta method.
#pragma once

#include "host/commands/run/entry.hpp"
#include "host/commands/shared/points.hpp"

namespace stiction::commands {

// Centres the jobs' products on the values of one of the first paths, which every shard can find.
void shift_products(const Task& task);

std::vector<Derived> analyse_derived(const Ensemble& ensemble);

}  // namespace stiction::commands
