#include "host/records/numbers.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <system_error>

#include "host/support/text.hpp"

namespace stiction::records {
namespace {

constexpr std::size_t longest_number = 100;
constexpr std::string_view typographic_minus = "\xE2\x88\x92";

std::optional<double> parse_plain(const char* first, const char* last) {
  double value = 0;
  const auto [end, error] = std::from_chars(first, last, value);
  if (error != std::errc() || end != last || !std::isfinite(value)) return std::nullopt;
  return value;
}

// Fortran drops the letter to make room for a third digit of the exponent.
bool starts_bare_exponent(std::string_view cell, std::size_t i) {
  return i > 0 && i + 4 == cell.size() && (cell[i] == '+' || cell[i] == '-') &&
         is_digit(cell[i - 1]) && cell.find('.') < i;
}

}  // namespace

std::optional<double> parse_number(std::string_view cell) {
  if (cell.empty() || cell.size() > longest_number) return std::nullopt;
  if (const auto value = parse_plain(cell.data(), cell.data() + cell.size())) return value;
  if (cell.back() == ',') return std::nullopt;

  std::array<char, longest_number + 1> plain{};
  char* end = plain.data();
  for (std::size_t i = cell.starts_with('+') && !cell.starts_with("+-") ? 1 : 0; i < cell.size();
       ++i) {
    const char byte = cell[i];
    if (byte == typographic_minus[0] && cell.substr(i).starts_with(typographic_minus)) {
      *end++ = '-';
      i += typographic_minus.size() - 1;
      continue;
    }
    if (starts_bare_exponent(cell, i)) *end++ = 'e';
    *end++ = byte == ',' ? '.' : byte == 'D' || byte == 'd' ? 'e' : byte;
  }
  // A comma with no digit before it is a separator.
  return cell[0] == ',' ? std::nullopt : parse_plain(plain.data(), end);
}

bool marks_missing_value(std::string_view cell) {
  constexpr std::array marks{"nan", "-nan", "inf", "-inf", "infinity", "na", "n/a", "null", "none"};
  return cell.starts_with('#') ||
         std::find(marks.begin(), marks.end(), lowercase(cell.substr(0, 16))) != marks.end();
}

bool may_group_thousands(std::string_view cell) {
  while (!cell.empty() && !is_digit(cell[0])) cell.remove_prefix(1);
  const std::size_t comma = cell.find(',');
  return comma <= 3 && cell.size() == comma + 4 && cell[0] != '0' &&
         std::all_of(cell.end() - 3, cell.end(), is_digit);
}

}  // namespace stiction::records
