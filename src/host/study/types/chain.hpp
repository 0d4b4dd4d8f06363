// A chain of springs and sites with dry friction, sliding on a fixed support: the seven systems of
// Bastien and Lamarque (2009), with noise.
#pragma once

#include "host/study/scope.hpp"

namespace stiction::study {

// It refuses massless sites that start out of equilibrium, or lets them slip into it.
void read_chain(Scope& scope, const Field& model);

}  // namespace stiction::study
