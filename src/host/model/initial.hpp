#pragma once

#include "host/model/scope.hpp"

namespace stiction::model {

// Sets model.initial. A variable that is not given keeps the default that its model has put there,
// or else starts at 0. One initial value may use another.
void read_initial(Scope& scope, const std::optional<Field>& initial);

}  // namespace stiction::model
