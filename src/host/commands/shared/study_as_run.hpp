// The study with its defaults filled in, so that it means the same to every later version.
#pragma once

#include "host/commands/command.hpp"

namespace stiction::commands {

result::Json study_as_run(const study::Study& study, const Driver& driver);

// Unless the object has the key.
void fill_in(result::Json& object, const char* key, result::Json value);

}  // namespace stiction::commands
