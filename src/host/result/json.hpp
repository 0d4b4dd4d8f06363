// The JSON of results, whose keys keep their order.
#pragma once

#include <cmath>
#include <functional>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

namespace stiction::result {

using Json = nlohmann::ordered_json;

// A figure that does not exist is null, and there is one zero.
inline Json figure(double value) { return std::isfinite(value) ? Json(value + 0.0) : Json(); }

// NaN for null.
inline double number(const Json& figure) {
  return figure.is_number() ? figure.get<double>() : std::nan("");
}

// Text without its quotes, and anything else as JSON.
inline std::string plain_text(const Json& value) {
  return value.is_string() ? value.get<std::string>() : value.dump();
}

// File names in messages need not be UTF-8.
inline std::string to_text(const Json& json) {
  return json.dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
}

// Takes a text piece by piece.
using Sink = std::function<void(std::string_view)>;

}  // namespace stiction::result
