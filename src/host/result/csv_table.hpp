// A result as one tidy table: a header row, the sweep's keys first, one figure a cell.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "host/result/result.hpp"

namespace stiction::result {

struct Cell {
  Cell(std::string_view column, double real);
  Cell(std::string_view column, std::int64_t count);
  Cell(std::string_view column, std::string_view words);

  std::string heading;
  std::variant<double, std::int64_t, std::string> value;
};

using Cells = std::vector<Cell>;

// Null if there is none.
const Cell* find_cell(const Cells& cells, std::string_view heading);

// Takes one row. A column that it lacks is left empty, and a cell with no column is left out.
using AddRow = std::function<void(const Cells& cells)>;

struct CsvTable {
  std::vector<std::string> headings;
  std::function<void(const Entry& entry, const AddRow& add_row)> rows_of;
  // In place of that: a row for each of these points, with their cells.
  std::vector<std::pair<Json, Cells>> own_rows = {};
};

// `Own` is the command's type of entry.
template <class Own>
CsvTable csv_table(std::vector<std::string> headings, void (*rows_of)(const Own&, const AddRow&)) {
  return {std::move(headings), [rows_of](const Entry& entry, const AddRow& add_row) {
            rows_of(dynamic_cast<const Own&>(entry), add_row);
          }};
}

void write_csv(const Result& result, const CsvTable& table, const Sink& sink);

}  // namespace stiction::result
