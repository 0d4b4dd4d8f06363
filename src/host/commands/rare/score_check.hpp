// A fault of a score that no replica can show: it leads to one part of the target, and not to
// another.
#pragma once

#include "host/study/reading.hpp"

namespace stiction::commands {

// Moves each variable of the target away from the start, alone, until the target holds, and warns
// if the score has not risen on the way.
void warn_of_blind_score(const study::Draft& draft, expr::Expr target, expr::Expr score);

}  // namespace stiction::commands
