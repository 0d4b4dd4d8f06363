// From the levels of one sweep point to its entry.
#pragma once

#include <memory>

#include "host/commands/estimate/entry.hpp"
#include "host/commands/estimate/multilevel.hpp"

namespace stiction::commands {

std::unique_ptr<EstimateEntry> analyse_levels(const Multilevel& multilevel,
                                              const std::vector<Target>& targets, double tolerance);

}  // namespace stiction::commands
