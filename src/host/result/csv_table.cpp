#include "host/result/csv_table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/result/csv.hpp"

namespace stiction::result {
namespace {

std::string coordinate_cell(const Json& value) {
  if (value.is_number_integer()) return value.dump();
  return value.is_number() || value.is_null() ? csv_number(number(value))
                                              : csv_text(plain_text(value));
}

}  // namespace

Cell::Cell(std::string_view column, double real) : heading(column), text(csv_number(real)) {}
Cell::Cell(std::string_view column, std::int64_t count)
    : heading(column), text(std::to_string(count)) {}
Cell::Cell(std::string_view column, std::string_view words)
    : heading(column), text(csv_text(words)) {}

void write_csv(const Result& result, const CsvTable& table, const Sink& sink) {
  std::string line;
  for (const Coordinate& coordinate : result.coordinates) {
    line += csv_text(distinct_heading(coordinate.key, table.headings, "sweep.")) + ",";
  }
  sink(fmt::format("{}{}\n", line, fmt::join(table.headings, ",")));

  std::string point;
  const AddRow add_row = [&](const Cells& cells) {
    line = point;
    for (const std::string& heading : table.headings) {
      const auto cell = std::find_if(cells.begin(), cells.end(),
                                     [&](const Cell& own) { return own.heading == heading; });
      if (cell != cells.end()) line += cell->text;
      line += ',';
    }
    line.back() = '\n';
    sink(line);
  };
  for (std::size_t entry = 0; entry < result.entries.size(); ++entry) {
    point.clear();
    for (const Coordinate& coordinate : result.coordinates)
      point += coordinate_cell(coordinate.at(entry)) + ",";
    table.rows_of(*result.entries[entry], add_row);
  }
}

}  // namespace stiction::result
