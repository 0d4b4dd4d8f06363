#include "stiction/error.hpp"

#include <fmt/core.h>

#include <utility>

namespace stiction {
namespace {

std::string message_of(const Place& place, const std::string& cause) {
  std::string text;
  const auto add = [&](const std::string& part) { text += (text.empty() ? "" : ": ") + part; };
  if (!place.file.empty()) add(place.file);
  if (!place.option.empty()) {
    add(fmt::format("`{}`{}{}", place.option, place.key.empty() ? "" : " ", place.key));
  } else if (!place.key.empty()) {
    add(place.key);
  }
  if (place.line > 0) add(fmt::format("line {}", place.line));
  if (place.column > 0) text += fmt::format(", column {}", place.column);
  add(cause);
  return text;
}

}  // namespace

InputError::InputError(Place place, std::string cause)
    : Error(message_of(place, cause)),
      parts_(std::make_shared<const Parts>(Parts{std::move(place), std::move(cause)})) {}

}  // namespace stiction
