// The "scheme" of a study, and its options.
#pragma once

#include <optional>

#include "host/study/scope.hpp"

namespace stiction::study {

// `given` is a name, or an object with a name and options. Without one it is the model's default,
// and `parent` is blamed for a refusal.
model::Stepper read_scheme(Scope& scope, const std::optional<Field>& given, const Field& parent);

}  // namespace stiction::study
