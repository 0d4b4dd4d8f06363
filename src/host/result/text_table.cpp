#include "host/result/text_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "host/support/text.hpp"

namespace stiction::result {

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
  return std::isfinite(value) ? fmt::format("{:.{}g}", value + 0.0, digits) : "-";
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

std::string with_error(stats::Estimate estimate) {
  return with_error(estimate.value + 0.0, estimate.standard_error);
}

std::string with_error(const std::optional<stats::Estimate>& estimate) {
  return estimate ? with_error(*estimate) : "";
}

std::string unless_zero(std::int64_t count) { return count == 0 ? "" : std::to_string(count); }

}  // namespace stiction::result
