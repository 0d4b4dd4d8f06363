// A result's numbers as tables of plain text. They follow the shape of the JSON, whatever it is, so
// that a report shows every field and a damaged file can do no harm.
#pragma once

#include <string>
#include <vector>

#include "host/io/json.hpp"
#include "host/io/text_table.hpp"

namespace stiction::io::plotting {

struct ReportTable {
  std::string title = {};
  Row headings = {};
  std::vector<Row> rows = {};  // a row may end early
  bool is_cut = false;
};

std::vector<ReportTable> report_tables(const Json& entries);

}  // namespace stiction::io::plotting
