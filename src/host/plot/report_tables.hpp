// A result's fields as a report shows them: rounded, and with each error beside its estimate.
#pragma once

#include <string>
#include <vector>

#include "host/result/result.hpp"
#include "host/result/text_table.hpp"

namespace stiction::plotting {

struct ReportTable {
  std::string title = {};
  result::Row headings = {};
  std::vector<result::Row> rows = {};
  bool is_cut = false;
};

// The tables follow from the shape of the fields, so a new field needs nothing here. Lists of
// numbers within a group, such as a series, are left to the figures.
std::vector<ReportTable> report_tables(const result::Result& result);

}  // namespace stiction::plotting
