// The places that messages name.
#pragma once

#include <string>

#include "stiction/error.hpp"

namespace stiction {

// "study.json: model.laws[0]: " and then `text`.
std::string located(const Place& place, const std::string& text);

// The place of `key` within the object at `place`.
Place within(Place place, const std::string& key);

}  // namespace stiction
