#pragma once

#include <string_view>

namespace stiction {

std::string_view program_version();

}  // namespace stiction
