// The "constraints" of a model, and the start on their surface.
#pragma once

#include "host/model/matrix.hpp"

namespace stiction::model {

// Reads "constraints" and "metric", if the model has any. Its variables must have been declared.
void read_constraints(Scope& scope, const Field& model);

// A symmetric, positive definite matrix over all the variables.
Matrix read_metric(Scope& scope, const Field& field);

// Requires a regular point of the surface to start from, with a tangent velocity, and keeps the
// laws off the variables that a constraint moves. With `project_initial` it moves the start there.
void finish_constraints(Scope& scope, bool project_initial);

}  // namespace stiction::model
