// The start of a model on its constraints' surface.
#pragma once

#include "host/model/builder.hpp"

namespace stiction::model {

// Requires a regular point of the surface to start from, with a tangent velocity, and keeps the
// laws off the variables that a constraint moves. With `project_initial` it moves the start there.
void constrain_start(Builder& builder, bool project_initial);

}  // namespace stiction::model
