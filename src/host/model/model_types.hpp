// The table of model types, and the reading of what they all have in common.
#pragma once

#include "host/model/scope.hpp"

namespace stiction::model {

// Checks the model's keys, and reads its parameters, definitions and inputs.
void read_names(Scope& scope, const Field& model);

// Fills in the scope's model, all but its scheme and its observables.
void read_model(Scope& scope, const Field& model);

}  // namespace stiction::model
