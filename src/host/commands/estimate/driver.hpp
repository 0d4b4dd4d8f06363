// The rounds of "estimate": each runs the paths that the levels of all sweep points ask for.
#pragma once

#include "host/commands/command.hpp"

namespace stiction::commands {

// The first two levels of each variant, which have all its kernels.
std::vector<backend::Job> plan_first_levels(const study::Study& study);

result::Entries run_rounds(const Task& task);

}  // namespace stiction::commands
