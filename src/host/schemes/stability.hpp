// Telling that a step is unstable, even where the path has not had time to overflow.
//
// An unstable mode soon makes up most of the velocity. So the forces' stiffness and damping along
// the velocity at the end of a path say whether the step was beyond the scheme's limit. That costs
// nothing during the run, and never accuses a linear system that is stable.
#pragma once

#include "host/schemes/request.hpp"

namespace stiction::schemes {

// With a = h damping / mass and b = h^2 stiffness / mass, it is stable for 2a + b < 4.
expr::Expr unstable_under_variational_euler(const model::Model& model);

// The matrix C is taken exactly. What damping there is in "forces" acts in two half kicks, so it
// is stable for a + b < 4.
expr::Expr unstable_under_splitting(const model::Model& model);

// Explicit Euler is stable for b < a < 2 + b/2. Mild heating is what it is there to show, so b > a
// counts only in a linear system whose energy it has multiplied a million times over.
expr::Expr unstable_under_euler(const model::Model& model);

// Springs are judged before the run, for any scheme but Newmark's. Throws InputError if it is
// implicit.
void check_springs(const Request& request, const model::Stepper& stepper);

}  // namespace stiction::schemes
