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

std::string csv_cell(const Cell& cell) {
  if (const auto* real = std::get_if<double>(&cell.value)) return csv_number(*real);
  if (const auto* count = std::get_if<std::int64_t>(&cell.value)) return std::to_string(*count);
  return csv_text(std::get<std::string>(cell.value));
}

}  // namespace

Cell::Cell(std::string_view column, double real) : heading(column), value(real) {}
Cell::Cell(std::string_view column, std::int64_t count) : heading(column), value(count) {}
Cell::Cell(std::string_view column, std::string_view words)
    : heading(column), value(std::string(words)) {}

const Cell* find_cell(const Cells& cells, std::string_view heading) {
  const auto cell = std::find_if(cells.begin(), cells.end(),
                                 [&](const Cell& own) { return own.heading == heading; });
  return cell == cells.end() ? nullptr : &*cell;
}

void write_csv(const Result& result, const CsvTable& table, const Sink& sink) {
  std::string line;
  for (const Coordinate& coordinate : result.coordinates) {
    if (!table.own_rows.empty() && !table.own_rows[0].first.contains(coordinate.key)) continue;
    line += csv_text(distinct_heading(coordinate.key, table.headings, "sweep.")) + ",";
  }
  sink(fmt::format("{}{}\n", line, fmt::join(table.headings, ",")));

  std::string point;
  const AddRow add_row = [&](const Cells& cells) {
    line = point;
    for (const std::string& heading : table.headings) {
      if (const Cell* cell = find_cell(cells, heading)) line += csv_cell(*cell);
      line += ',';
    }
    line.back() = '\n';
    sink(line);
  };
  for (const auto& [values, cells] : table.own_rows) {
    point.clear();
    for (const Json& value : values) point += coordinate_cell(value) + ",";
    add_row(cells);
  }
  for (std::size_t entry = 0; table.rows_of && entry < result.entries.size(); ++entry) {
    point.clear();
    for (const Coordinate& coordinate : result.coordinates)
      point += coordinate_cell(coordinate.at(entry)) + ",";
    table.rows_of(*result.entries[entry], add_row);
  }
}

}  // namespace stiction::result
