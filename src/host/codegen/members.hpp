// Prints the members of a generated struct that are known at compile time.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/model/kernel_part.hpp"

namespace stiction::codegen {

// As the kernels spell it, such as Friction<2>.
std::string spelled(const model::KernelValue& value);

// A constant or an alias, whichever the value is.
std::string member(std::string_view name, const model::KernelValue& value);

std::string integer(std::string_view name, std::int64_t value);

// A function that points to these finite numbers.
std::string table(std::string_view name, std::span<const double> values);

std::string generated_struct(std::string_view name, std::string_view members);

// An alias for the kernel::List of these structs.
std::string list_of(std::string_view name, const std::vector<std::string>& types);

}  // namespace stiction::codegen
