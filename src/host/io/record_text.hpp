// The results of "spectrum" and "identify", as tables for a person.
#pragma once

#include <string>

#include "host/io/json.hpp"

namespace stiction::io {

std::string spectrum_text(const Json& result);
std::string identify_text(const Json& result);
}  // namespace stiction::io
