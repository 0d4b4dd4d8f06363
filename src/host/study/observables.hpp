// The "observe" and "stop" of a study.
#pragma once

#include "host/study/reading.hpp"

namespace stiction::study {

// Without "observe", every variable is observed. A command that `chooses_steps` has no curves.
void read_observables(const Draft& draft, bool chooses_steps);

}  // namespace stiction::study
