// The schemes of constrained SDEs. These are rows of the table of schemes.
#pragma once

#include "host/model/scope.hpp"

namespace stiction::model {

void prepare_project_old_normal(Scope& scope, const Field& scheme, Stepper& stepper);
void prepare_project_nearest(Scope& scope, const Field& scheme, Stepper& stepper);
void prepare_project_predicted_normal(Scope& scope, const Field& scheme, Stepper& stepper);
void prepare_tangent_euler(Scope& scope, const Field& scheme, Stepper& stepper);

}  // namespace stiction::model
