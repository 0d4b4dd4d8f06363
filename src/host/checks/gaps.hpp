// A gap that jumps would move a body in no time.
#pragma once

#include "host/model/sweep.hpp"

namespace stiction::checks {

// Throws InputError.
void refuse_jumping_gaps(const model::Model& model, const model::Grid& grid,
                         const model::Sweep& sweep);

}  // namespace stiction::checks
