// Small helpers for messages.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace stiction {

inline bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }

// The number of characters in UTF-8 text.
std::size_t character_count(std::string_view text);

// Text that is safe to print on a terminal: control characters are replaced, and at most `limit`
// characters are kept.
std::string printable(std::string_view text, std::size_t limit = 60);

// printable(text), in double quotes.
std::string quote(std::string_view text);

std::string lowercase(std::string_view text);
std::string replaced(std::string text, std::string_view from, std::string_view to);

// "a, b and c", cut short if the list is long.
std::string listed(const std::vector<std::string>& items, std::string_view conjunction = "and");

// "Did you mean ...?" if one of `known` is close to `unknown`, and otherwise what the choices are.
std::string suggestion(std::string_view unknown, const std::vector<std::string>& known);

// Orders runs of digits by value, so that x2 comes before x10.
bool naturally_before(std::string_view a, std::string_view b);

// "1 path", "2 paths".
std::string counted(std::uint64_t count, std::string_view noun);

// The refusal of a model with more of something, a plural, than its limit.
std::string too_many(std::string_view what, std::size_t limit);

}  // namespace stiction
