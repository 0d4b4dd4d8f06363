// The "observe" and "stop" of a study.
#pragma once

#include "host/study/reading.hpp"

namespace stiction::study {

// Without "observe", every variable is observed. A command that `couples_grids` has no curves.
void read_observables(const Draft& draft, bool couples_grids);

}  // namespace stiction::study
