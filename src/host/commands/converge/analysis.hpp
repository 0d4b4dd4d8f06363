// From the sums of a convergence study to its errors and orders.
#pragma once

#include "host/commands/shared/points.hpp"

namespace stiction::commands {

// A ConvergeEntry.
std::unique_ptr<result::Entry> analyse_convergence(const Ensemble& ensemble);

}  // namespace stiction::commands
