// The structs that kernels/loop/events.hpp reads.
#pragma once

#include <string>
#include <vector>

#include "host/codegen/function_printer.hpp"

namespace stiction::codegen {

// One for each event, and then EventTable. `laws` are the names of the laws' structs.
std::string event_structs(const model::Model& model, const std::vector<std::string>& laws,
                          FunctionPrinter& function);

}  // namespace stiction::codegen
