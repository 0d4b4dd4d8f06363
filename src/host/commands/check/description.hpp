// A study as it was understood, for "check".
#pragma once

#include "host/commands/command.hpp"
#include "stiction/types.hpp"

namespace stiction::commands {

Report describe(const study::Study& study, const Driver& driver);

}  // namespace stiction::commands
