// The table of schemes. Adding one takes a file in src/kernels/schemes, a row here, and a test.
#pragma once

#include "host/model/scope.hpp"

namespace stiction::model {

// `scheme` is a name, or an object with a name and options. Without one, the model's default.
Stepper read_scheme(Scope& scope, const std::optional<Field>& scheme, const Field& study);

}  // namespace stiction::model
