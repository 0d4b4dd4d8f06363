// From a checked study to its result, on a given engine.
#pragma once

#include "host/commands/command.hpp"

namespace stiction::commands {

// Compiles and runs the jobs that the command has planned. The result has no entries unless the
// engine leads.
result::Result execute(const Definition& command, const Task& task);

}  // namespace stiction::commands
