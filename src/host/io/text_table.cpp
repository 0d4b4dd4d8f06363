#include "host/io/text_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "host/support/text.hpp"

namespace stiction::io {

std::string aligned(const std::vector<Row>& rows) {
  std::vector<std::size_t> widths(rows.front().size());
  for (std::size_t i = 1; i < rows.size(); ++i) {
    for (std::size_t column = 0; column < rows[i].size(); ++column) {
      widths[column] = std::max(widths[column], character_count(rows[i][column]));
    }
  }
  for (std::size_t column = 0; column < widths.size(); ++column) {
    if (widths[column] > 0) {
      widths[column] = std::max(widths[column], character_count(rows.front()[column]));
    }
  }
  std::string text;
  for (const Row& row : rows) {
    std::string line;
    for (std::size_t column = 0; column < row.size(); ++column) {
      if (widths[column] > 0) {
        line += row[column] + std::string(widths[column] + 2 - character_count(row[column]), ' ');
      }
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  }
  return text;
}

std::string rounded(double value, int digits) {
  return std::isfinite(value) ? fmt::format("{:.{}g}", value, digits) : "-";
}

std::string with_error(double value, double standard_error) {
  if (!std::isfinite(value) || !std::isfinite(standard_error) ||
      standard_error <= 1e-13 * std::abs(value)) {
    return rounded(value, 10);
  }
  const auto exponent_of = [](double x) { return static_cast<int>(std::floor(std::log10(x))); };
  const int leading = exponent_of(std::max(std::abs(value), standard_error));
  const int last = exponent_of(standard_error) - 1;
  if (leading >= -3 && last <= 0) {
    return fmt::format("{0:.{2}f} ± {1:.{2}f}", value, standard_error, -last);
  }
  const double scale = std::pow(10.0, leading);
  return fmt::format("({0:.{2}f} ± {1:.{2}f})e{3}", value / scale, standard_error / scale,
                     leading - last, leading);
}

std::string value_text(const Json& value) {
  return value.is_number() ? rounded(number(value), 10) : printable(plain_text(value));
}

Row sweep_headings(const Json& point, const Row& own) {
  Row row;
  for (const auto& [key, value] : point.items()) row.push_back(printable(key));
  row.insert(row.end(), own.begin(), own.end());
  return row;
}

Row sweep_cells(const Json& point, const Row& own) {
  Row row;
  for (const Json& value : point) row.push_back(value_text(value));
  row.insert(row.end(), own.begin(), own.end());
  return row;
}

std::string note_of_omitted(std::size_t points, std::size_t shown) {
  if (points <= shown) return "";
  return fmt::format("\nThese are the first {} points. For all of them, add -o result.csv.\n",
                     shown);
}

std::string estimate_text(const Json& estimate, const char* key) {
  return with_error(number(estimate.at(key)), number(estimate.at("stderr")));
}

}  // namespace stiction::io
