// A result's numbers as tables of plain text. They follow the shape of the JSON, whatever it is, so
// that a report shows every field and a damaged file can do no harm.
#pragma once

#include <string>
#include <vector>

#include "host/plot/result_file.hpp"
#include "host/result/text_table.hpp"

namespace stiction::plotting {

using result::Row;
using result::with_error;

struct ReportTable {
  std::string title = {};
  Row headings = {};
  std::vector<Row> rows = {};  // a row may end early
  bool is_cut = false;
};

std::vector<ReportTable> report_tables(const Json& entries);

}  // namespace stiction::plotting
