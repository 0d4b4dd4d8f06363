// The "observe" and "stop" of a study.
#pragma once

#include "host/model/timing.hpp"
#include "host/model/tracking.hpp"

namespace stiction::model {

// Observables named after variables come first, in the variables' order, and the rest by name.
void read_observables(Scope& scope, Tracking& tracking, const Timing& timing, const Field& study);

}  // namespace stiction::model
