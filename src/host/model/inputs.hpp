// The "inputs" of a model: records and filtered noise, as named signals.
#pragma once

#include "host/model/scope.hpp"

namespace stiction::model {

// The scope then knows their names, duration(input) and peak(input).
void read_inputs(Scope& scope, const Field& inputs);

}  // namespace stiction::model
