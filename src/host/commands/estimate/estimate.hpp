// "estimate": means to a given error, by multilevel Monte Carlo.
#pragma once

#include "host/commands/command.hpp"

namespace stiction::commands {

Definition define_estimate();

Views estimate_views();

}  // namespace stiction::commands
