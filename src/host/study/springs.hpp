// The "springs" of a mechanical model.
#pragma once

#include <optional>

#include "host/study/scope.hpp"

namespace stiction::study {

// Adds their hidden variables, which must be the last, and the function force(name).
void read_springs(Scope& scope, const std::optional<Field>& springs, model::Mechanics& mechanics);

}  // namespace stiction::study
