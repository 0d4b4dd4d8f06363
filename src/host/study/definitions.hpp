// The "define" of a model: named expressions and functions.
#pragma once

#include "host/study/scope.hpp"

namespace stiction::study {

void read_definitions(Scope& scope, const Field& definitions);

}  // namespace stiction::study
