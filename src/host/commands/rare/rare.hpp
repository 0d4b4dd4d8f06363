// The command "rare": the probability or the rate of a rare event, by a weighted ensemble.
#pragma once

#include "host/commands/command.hpp"

namespace stiction::commands {

Definition define_rare();
Views rare_views();

}  // namespace stiction::commands
