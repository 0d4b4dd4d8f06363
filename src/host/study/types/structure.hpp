// What makes a mechanical model a structure: its stiffness matrix and Rayleigh's damping.
#pragma once

#include <optional>

#include "host/study/scope.hpp"

namespace stiction::study {

void read_stiffness(Scope& scope, const std::optional<Field>& field, model::Mechanics& mechanics);

// Once the mass, the potential, the springs and the model's own damping are known.
void add_rayleigh_damping(Scope& scope, const std::optional<Field>& field,
                          model::Mechanics& mechanics);

}  // namespace stiction::study
