// The observables "correlation", "psd", "density" and "response_spectrum".
#pragma once

#include <string>
#include <vector>

#include "host/model/tracking.hpp"
#include "host/study/scope.hpp"

namespace stiction::study {

std::vector<std::string> curve_forms();

bool is_curve(const Field& observable);

model::Curve read_curve(Scope& scope, const model::Timing& timing, const Entry& entry,
                        bool paths_can_stop);

}  // namespace stiction::study
