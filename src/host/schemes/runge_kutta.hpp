// Runge-Kutta methods, of which only the implicit Euler scheme takes noise and laws.
#pragma once

#include <string>

#include "host/schemes/request.hpp"

namespace stiction::schemes {

void prepare_implicit_euler(const Request& request, model::Stepper& stepper);

// Refuses a model with noise or laws.
void require_plain_equations(const model::Model& model, const std::string& scheme,
                             const Place& place);

// With the user's tableau, or that of the stepper's name. The tableau chooses the kernel.
void prepare_runge_kutta(const Request& request, model::Stepper& stepper);

}  // namespace stiction::schemes
