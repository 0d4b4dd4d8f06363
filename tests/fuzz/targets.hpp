// What the fuzzers call. Each takes any bytes, and gives whether the product accepted them. A fault
// is a crash, a sanitizer's report, or any exception that escapes.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace stiction::fuzz {

bool expression(std::string_view text);
bool study(std::string_view text);
bool record(std::string_view bytes);
bool strong_motion(std::string_view bytes);
bool checkpoint(std::string_view bytes);

inline void require(bool holds, const std::string& promise) {
  if (!holds) throw std::logic_error("a promise is broken: " + promise);
}

}  // namespace stiction::fuzz
