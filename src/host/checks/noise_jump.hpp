// The Stratonovich drift of a noise that jumps lies on the jump alone, where no scheme sees it.
#pragma once

#include "host/model/builder.hpp"
#include "host/model/sweep.hpp"

namespace stiction::checks {

// It spares a choice that is continuous, such as if(x > 0, x, 0), in any unit of length.
void warn_of_stratonovich_jump(const model::Builder& builder, const model::Grid& grid,
                               const model::Sweep& sweep);

}  // namespace stiction::checks
