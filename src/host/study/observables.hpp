// The "observe" and "stop" of a study.
#pragma once

#include "host/model/tracking.hpp"
#include "host/study/scope.hpp"

namespace stiction::study {

// Observables named after variables come first, in the variables' order, and the rest by name.
void read_observables(Scope& scope, model::Tracking& tracking, const model::Timing& timing,
                      const Field& study);

}  // namespace stiction::study
