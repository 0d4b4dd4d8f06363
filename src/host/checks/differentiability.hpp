// Which pathwise derivatives are known to have the wrong mean. The audit measures the others.
#pragma once

#include "host/model/builder.hpp"
#include "host/model/sweep.hpp"

namespace stiction::checks {

// Sets Observable::jumps, in a model that has its observables and sensitivities.
void mark_jumping_observables(model::Builder& builder, const model::Grid& grid,
                              const model::Sweep& sweep);

// What in the dynamics jumps at a time that these variables decide, in words.
std::optional<std::string> jump_timed_by(const model::Model& model, const model::Grid& grid,
                                         const model::Sweep& sweep,
                                         const std::vector<std::size_t>& variables);

}  // namespace stiction::checks
