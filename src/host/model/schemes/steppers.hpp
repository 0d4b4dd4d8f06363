// The model's functions that Milstein's, Heun's and the Runge-Kutta schemes call. These are rows of
// the table of schemes.
#pragma once

#include "host/model/scope.hpp"

namespace stiction::model {

void prepare_milstein(Scope& scope, const Field& scheme, Stepper& stepper);
void prepare_heun(Scope& scope, const Field& scheme, Stepper& stepper);
void prepare_implicit_euler(Scope& scope, const Field& scheme, Stepper& stepper);

// With the tableau of the stepper's name, or the user's. The tableau chooses the kernel.
void prepare_runge_kutta(Scope& scope, const Field& scheme, Stepper& stepper);

}  // namespace stiction::model
