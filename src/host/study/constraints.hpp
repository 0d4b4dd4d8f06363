// The "constraints" of a model.
#pragma once

#include "host/study/scope.hpp"

namespace stiction::study {

// Reads "constraints" and "metric", if the model has any. Its variables must have been declared.
void read_constraints(Scope& scope, const Field& model);

// A symmetric, positive definite matrix over all the variables.
expr::Matrix read_metric(Scope& scope, const Field& field);

}  // namespace stiction::study
