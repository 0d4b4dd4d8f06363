// The function pulse(start, width) or pulse(start, width, period).
#pragma once

#include "host/study/scope.hpp"

namespace stiction::study {

void add_pulse(Scope& scope, const Place& model_place);

}  // namespace stiction::study
