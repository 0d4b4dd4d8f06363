// The entry of "results" for an identified model.
#pragma once

#include <cstddef>

#include "host/analysis/identification.hpp"
#include "host/io/json.hpp"

namespace stiction::io {

Json identify_entry(const analysis::Identified& found, std::size_t samples, bool has_damping);

}  // namespace stiction::io
