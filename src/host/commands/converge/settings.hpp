// The "converge" of a study.
#pragma once

#include "host/study/reading.hpp"

namespace stiction::commands {

// Whether it depends on more than the state at single times, and so on the grid it is seen on.
bool follows_the_path(const model::Model& model, expr::Expr value);

// Sets the variant's convergence.
void read_convergence(const study::Draft& draft);

}  // namespace stiction::commands
