// One HTML page that needs no other file, and runs no script.
#pragma once

#include <string>
#include <vector>

#include "host/plot/figure.hpp"
#include "host/plot/result_file.hpp"

namespace stiction::plotting {

// `result` is null for saved paths. Throws MachineError, or Json::exception if it is damaged.
std::string report(const std::string& title, const Json& result, const std::vector<Figure>& figures,
                   const std::vector<std::string>& warnings);

}  // namespace stiction::plotting
