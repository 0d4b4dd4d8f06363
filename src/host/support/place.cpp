#include "host/support/place.hpp"

#include <fmt/core.h>

namespace stiction {

std::string located(const Place& place, const std::string& text) {
  std::string all;
  const auto add = [&](const std::string& part) { all += (all.empty() ? "" : ": ") + part; };
  if (!place.file.empty()) add(place.file);
  if (!place.option.empty()) {
    add(fmt::format("`{}`{}{}", place.option, place.key.empty() ? "" : " ", place.key));
  } else if (!place.key.empty()) {
    add(place.key);
  }
  // Under a key, the line is one of the record that the key names, and `text` gives both.
  if (place.line > 0 && place.key.empty()) add(fmt::format("line {}", place.line));
  if (place.column > 0) all += fmt::format(", column {}", place.column);
  add(text);
  return all;
}

Place within(Place place, const std::string& key) {
  place.key += (place.key.empty() ? "" : ".") + key;
  return place;
}

}  // namespace stiction
