// The key "derive": functions of the observables' means, variances and covariances.
#pragma once

#include "host/study/scope.hpp"

namespace stiction::study {

// After the observables.
void read_derived(Scope& scope, const Field& derive);

}  // namespace stiction::study
