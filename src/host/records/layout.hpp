// How a table is laid out, judged from its first rows.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "host/records/headings.hpp"
#include "host/records/lines.hpp"
#include "stiction/types.hpp"

namespace stiction::records {

struct TableLayout {
  Lines body;  // just before the first row of numbers
  char separator = ',';
  std::vector<std::size_t> numeric_columns = {};

  // A row has at least `fewest_cells`, and no number after `most_numbers` cells.
  std::size_t fewest_cells = 0;
  std::size_t most_numbers = 0;

  Headings headings = {};
  std::vector<std::size_t> heading_lines = {};
  std::vector<Diagnostic> diagnostics = {};
};

// Throws InputError.
TableLayout find_layout(const Lines& start);

}  // namespace stiction::records
