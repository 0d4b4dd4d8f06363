// A result's fields as labelled arrays over the sweep.
#pragma once

#include <string>
#include <vector>

#include "host/result/result.hpp"

namespace stiction::result {

// A name is the keys that lead to the field in an entry, joined by "/" and escaped as in a JSON
// Pointer.
std::vector<std::string> array_names(const Result& result);

// Throws InputError if there is none of that name.
Array array_of(const Result& result, const std::string& name);

Array coordinate_array(const Coordinate& coordinate);

// Whether every number in it exists.
bool is_finite(Entry& entry);

}  // namespace stiction::result
