// The "converge" of a study.
#pragma once

#include "host/study/reading.hpp"

namespace stiction::commands {

// Sets the variant's convergence.
void read_convergence(const study::Draft& draft);

}  // namespace stiction::commands
