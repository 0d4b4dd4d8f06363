// Runs the pilots, the rounds of replicas and the audits of all sweep points together.
#pragma once

#include "host/commands/command.hpp"

namespace stiction::commands {

// One job for each variant, which holds its kernel and its points' constants.
std::vector<backend::Job> plan_ensembles(const study::Study& study);

// A shard takes its part of the first round. Merging goes on from there.
result::Entries run_ensembles(const Task& task);

}  // namespace stiction::commands
