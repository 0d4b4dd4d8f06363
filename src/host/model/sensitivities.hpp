// The "sensitivities" of a study.
#pragma once

#include "host/model/grid.hpp"
#include "host/model/scope.hpp"
#include "host/model/sweep.hpp"

namespace stiction::model {

// Fills in the finished model's sensitivities, and refuses those for which the derivative along
// each path does not have the right mean.
void read_sensitivities(Scope& scope, const Grid& grid, const Sweep& sweep, const Field& study);

}  // namespace stiction::model
