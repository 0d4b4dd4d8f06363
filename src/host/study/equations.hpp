// The "equations" of a model, of the form dx = b dt + sigma dW.
#pragma once

#include "host/study/scope.hpp"

namespace stiction::study {

// Declares the variable on the left of each equation.
void declare_variables(Scope& scope, const Field& equations);

// Splits each right-hand side into its drift and its noise. All variables must have been declared.
void read_equations(Scope& scope, const Field& equations);

}  // namespace stiction::study
