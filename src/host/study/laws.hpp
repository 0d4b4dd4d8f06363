// The "laws" of a model.
#pragma once

#include "host/study/scope.hpp"

namespace stiction::study {

// Unless `project_initial`, the initial values are required to lie within their walls.
void read_laws(Scope& scope, const Field& laws, bool project_initial);

// The "name" by which a law or a constraint is observed, or "". The laws after the `earlier_laws`
// come from the same entry, and may share it.
std::string read_observed_name(Scope& scope, const Field& field, const Locals& locals = {},
                               std::size_t earlier_laws = 0);

}  // namespace stiction::study
