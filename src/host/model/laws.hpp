// The set-valued terms of a model.
#pragma once

#include "host/model/scope.hpp"

namespace stiction::model {

// Reads the laws, puts them in the order in which the kernel applies them, and refuses those that
// cannot share a variable. The initial values must be known: unless `project_initial`, they are
// required to lie within the walls.
void read_laws(Scope& scope, const Field& laws, bool project_initial);

// The "name" by which a law or a constraint is observed, or "". The laws after the `earlier_laws`
// come from the same entry, and may share it.
std::string read_observed_name(Scope& scope, const Field& field, const Locals& locals = {},
                               std::size_t earlier_laws = 0);

}  // namespace stiction::model
