// Models of the type "sde", which give their equations in full.
#pragma once

#include "host/study/scope.hpp"

namespace stiction::study {

void read_sde(Scope& scope, const Field& model);

}  // namespace stiction::study
