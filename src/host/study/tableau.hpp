// The user's own Butcher tableau.
#pragma once

#include "host/schemes/tableau.hpp"
#include "host/study/scope.hpp"

namespace stiction::study {

// From the "a", "b" and optional "c" of a scheme.
schemes::Tableau read_tableau(Scope& scope, const Field& scheme);

}  // namespace stiction::study
