// Prints what kernel::BridgedStep and the trackers under a bridge read.
#pragma once

#include <string>
#include <vector>

#include "host/codegen/function_printer.hpp"

namespace stiction::codegen {

// `laws` are the names of the laws' structs.
std::string bridge_members(const model::Model& model, const model::Bridge& bridge,
                           const std::vector<std::string>& laws, FunctionPrinter& function);

std::string bridged_trackers(const model::Model& model, const std::vector<std::size_t>& group,
                             FunctionPrinter& function);

}  // namespace stiction::codegen
