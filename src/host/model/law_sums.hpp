// Several laws on one variable.
#pragma once

#include "host/model/builder.hpp"

namespace stiction::model {

// Puts the laws in the order in which the kernel applies them, and refuses those that cannot share
// a variable. The start is required to lie within the walls, or with `project_initial` is moved
// there.
void combine_laws(Builder& builder, bool project_initial);

}  // namespace stiction::model
