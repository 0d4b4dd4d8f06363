// The "fragility" of a study: its settings, its fits, and their table.
#pragma once

#include <string>

#include "host/commands/command.hpp"

namespace stiction::commands {

// Throws InputError.
void check_fragility(const study::Study& study);

void add_fragility(const Task& task, result::Result& result);

// Empty if the result has none.
std::string fragility_text(const result::Result& result);
result::CsvTable fragility_table(const result::Result& result);

}  // namespace stiction::commands
