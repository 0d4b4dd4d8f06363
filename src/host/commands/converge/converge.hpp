// "converge": strong and weak orders, from the same Brownian paths on several grids.
#pragma once

#include "host/commands/command.hpp"

namespace stiction::commands {

Definition define_converge();

Views converge_views();

// The p of E |error|^p.
double error_power(const result::Result& result);

}  // namespace stiction::commands
