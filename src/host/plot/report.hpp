// One HTML page that needs no other file, and runs no script.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "host/plot/figure.hpp"
#include "host/result/result.hpp"

namespace stiction::plotting {

// `result` is null for saved paths. `note` stands above its tables. Throws MachineError.
std::string report(const std::string& title, const result::Result* result, const Figures& figures,
                   std::string_view note, const std::vector<Diagnostic>& warnings);

}  // namespace stiction::plotting
