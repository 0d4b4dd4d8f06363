// The "converge" of a study.
#pragma once

#include "host/model/reading.hpp"

namespace stiction::commands {

// Sets the variant's convergence.
void read_convergence(const model::Draft& draft);

}  // namespace stiction::commands
