// "spectrum": the mean response spectrum of a study's ground motion.
#pragma once

#include "host/commands/command.hpp"

namespace stiction::commands {

Definition define_spectrum();

Views spectrum_views();

}  // namespace stiction::commands
