// Models of the type "rigid-bodies". Each body's state is laid out as kernels/schemes/rotation.hpp
// says.
#pragma once

#include "host/study/scope.hpp"

namespace stiction::study {

void read_rigid_bodies(Scope& scope, const Field& model);

// At rest at the origin, with each R the identity.
expr::Vector upright_bodies(const model::Model& model);

// Requires each initial R to be a rotation, or with `project_initial` takes the nearest one.
void finish_rigid_bodies(Scope& scope, const Field& model, bool project_initial);

}  // namespace stiction::study
