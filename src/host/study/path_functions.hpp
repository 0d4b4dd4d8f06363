// The functions of a path's history that an expression may call: at, impulse, reaction and
// variation. A coordinate's acceleration, x_ddot, is among them.
#pragma once

#include "host/model/tracking.hpp"
#include "host/study/scope.hpp"

namespace stiction::study {

// `tracking` must live for as long as the scope reads expressions.
void add_path_functions(Scope& scope, model::Tracking& tracking);

}  // namespace stiction::study
