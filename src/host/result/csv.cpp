#include "host/result/csv.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace stiction::result {

std::string csv_text(std::string_view text) {
  const std::size_t first = text.find_first_not_of(' ');
  const bool looks_like_formula =
      first != std::string_view::npos &&
      std::string_view("=+-@\t\r\n").find(text[first]) != std::string_view::npos;
  std::string cell = looks_like_formula ? "'" : "";
  for (const char byte : text) cell.append(byte == '"' ? 2 : 1, byte);
  return text.find_first_of(",;\"\t\r\n") == std::string_view::npos ? cell : '"' + cell + '"';
}

std::string csv_number(double value) {
  return std::isfinite(value) ? fmt::format("{}", value + 0.0) : "";
}

std::string distinct_heading(std::string name, const std::vector<std::string>& taken,
                             std::string_view prefix) {
  while (std::find(taken.begin(), taken.end(), name) != taken.end()) name.insert(0, prefix);
  return name;
}

}  // namespace stiction::result
