// One HTML page that needs no other file, and runs no script.
#pragma once

#include <string>
#include <vector>

#include "host/plot/figure.hpp"
#include "host/plot/report_tables.hpp"
#include "host/result/result.hpp"

namespace stiction::plotting {

// `result` is null for saved paths. Throws MachineError.
std::string report(const std::string& title, const result::Result* result, const Figures& figures,
                   const std::vector<ReportTable>& tables, const std::vector<Diagnostic>& warnings);

}  // namespace stiction::plotting
