#include "support/csv.hpp"

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <stdexcept>

namespace stiction::test {
namespace {

// Takes one row off the front of the text.
std::vector<std::string> take_row(std::string_view& text) {
  std::vector<std::string> row(1);
  bool quoted = false;
  for (char previous = 0; !text.empty();) {
    const char letter = text.front();
    text.remove_prefix(1);
    if (letter == '"') {
      if (!quoted && previous == '"') row.back() += '"';
      quoted = !quoted;
    } else if (!quoted && letter == '\n') {
      break;
    } else if (!quoted && letter == ',') {
      row.emplace_back();
    } else {
      row.back() += letter;
    }
    previous = letter;
  }
  return row;
}

}  // namespace

Csv::Csv(std::string_view text) : header_(take_row(text)) {
  while (!text.empty()) {
    rows_.push_back(take_row(text));
    if (rows_.back().size() != header_.size()) throw std::runtime_error("a CSV row is ragged");
  }
}

std::vector<std::string> Csv::cells(const std::string& column) const {
  const auto found = std::find(header_.begin(), header_.end(), column);
  if (found == header_.end()) throw std::out_of_range("the CSV has no column " + column);
  std::vector<std::string> cells;
  for (const auto& row : rows_) cells.push_back(row[found - header_.begin()]);
  return cells;
}

std::vector<double> Csv::numbers(const std::string& column) const {
  std::vector<double> numbers;
  for (const std::string& cell : cells(column)) {
    numbers.push_back(cell.empty() ? std::numeric_limits<double>::quiet_NaN()
                                   : std::strtod(cell.c_str(), nullptr));
  }
  return numbers;
}

std::vector<std::vector<double>> Csv::by_path(const std::string& column) const {
  const std::vector<double> point = numbers("point");
  const std::vector<double> path = numbers("path");
  const std::vector<double> values = numbers(column);
  std::vector<std::vector<double>> paths;
  for (std::size_t row = 0; row < values.size(); ++row) {
    if (row == 0 || path[row] != path[row - 1] || point[row] != point[row - 1]) {
      paths.emplace_back();
    }
    paths.back().push_back(values[row]);
  }
  return paths;
}

}  // namespace stiction::test
