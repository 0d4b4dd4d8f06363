// Checks pathwise sensitivities against finite differences, which replace those that are wrong.
#pragma once

#include "host/commands/command.hpp"

namespace stiction::commands {

// Every rank calls it. Without the audit, it takes only the differences that are known to be
// needed.
void take_differences(const Task& task, result::Entries& entries);

}  // namespace stiction::commands
