// Models of the type "mechanical". The state is the coordinates, their velocities, then the
// internal variables.
#pragma once

#include "host/study/scope.hpp"

namespace stiction::study {

void read_mechanical(Scope& scope, const Field& model);

// Makes forces of the laws on velocities.
void finish_mechanical(Scope& scope, const Field& described, bool project_initial);

}  // namespace stiction::study
