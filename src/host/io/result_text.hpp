#pragma once

#include <string>

#include "host/io/json.hpp"

namespace stiction::io {

// A result file as tables for a person.
std::string result_text(const Json& result);

}  // namespace stiction::io
