// The "observe" and "stop" of a study.
#pragma once

#include "host/study/reading.hpp"

namespace stiction::study {

// Without "observe", every variable is observed. A command that `couples_grids` has no curves.
void read_observables(const Draft& draft, bool couples_grids);

// In place of that, for a command that reports none: an observable is worked out only if its name
// is used.
void declare_observables(const Draft& draft);

// One that ends a path.
expr::Expr read_condition(const Draft& draft, const Field& field);

}  // namespace stiction::study
