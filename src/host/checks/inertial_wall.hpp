// A wall on the position of a mass clips the position, and leaves the velocity as it was.
#pragma once

#include "host/model/builder.hpp"

namespace stiction::checks {

// It spares the stretch of an elastoplastic spring, which is written in the same way.
void warn_of_wall_on_position(const model::Builder& builder);

}  // namespace stiction::checks
