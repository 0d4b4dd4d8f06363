// The model's functions that each scheme of mechanics calls. These are rows of the table of
// schemes.
#pragma once

#include "host/model/scope.hpp"

namespace stiction::model {

void prepare_variational_euler(Scope& scope, const Field& scheme, Stepper& stepper);
void prepare_baoab(Scope& scope, const Field& scheme, Stepper& stepper);
void prepare_geodesic(Scope& scope, const Field& scheme, Stepper& stepper);
void prepare_mechanical_euler(Scope& scope, const Field& scheme, Stepper& stepper);
void prepare_mechanical_implicit_euler(Scope& scope, const Field& scheme, Stepper& stepper);

void prepare_rigid_variational_euler(Scope& scope, const Field& scheme, Stepper& stepper);
void prepare_rigid_splitting(Scope& scope, const Field& scheme, Stepper& stepper);

}  // namespace stiction::model
