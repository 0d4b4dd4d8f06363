// A chain of springs and sites with dry friction, sliding on a fixed support: the seven systems of
// Bastien and Lamarque (2009), with noise.
#pragma once

#include "host/model/scope.hpp"

namespace stiction::model {

void read_chain(Scope& scope, const Field& model);

// Refuses massless sites that start out of equilibrium, or lets them slip into it.
void finish_chain(Scope& scope, const Field& model, bool project_initial);

}  // namespace stiction::model
