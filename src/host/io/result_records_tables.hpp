// The results of "spectrum" and "identify", as tables for a person and as CSV.
#pragma once

#include <string>

#include "host/io/json.hpp"

namespace stiction::io {

std::string spectrum_text(const Json& result);
std::string spectrum_csv(const Json& result);
std::string identify_text(const Json& result);
std::string identify_csv(const Json& result);

}  // namespace stiction::io
