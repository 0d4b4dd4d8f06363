// Which pathwise derivatives are known to have the wrong mean. The audit measures the others.
#pragma once

#include "host/model/builder.hpp"
#include "host/model/sweep.hpp"

namespace stiction::checks {

// Sets Observable::jumps, in a model that has its observables and sensitivities.
void mark_jumping_observables(model::Builder& builder, const model::Grid& grid,
                              const model::Sweep& sweep);

}  // namespace stiction::checks
