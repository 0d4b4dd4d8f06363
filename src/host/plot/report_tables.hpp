// A command's table as a report shows it: rounded, and with each error beside its estimate.
#pragma once

#include <string>
#include <vector>

#include "host/result/csv_table.hpp"
#include "host/result/text_table.hpp"

namespace stiction::plotting {

struct ReportTable {
  std::string title = {};
  std::string note = {};
  result::Row headings = {};
  std::vector<result::Row> rows = {};
  bool is_cut = false;
};

ReportTable report_table(const std::string& title, const result::Result& result,
                         const result::CsvTable& table);

}  // namespace stiction::plotting
