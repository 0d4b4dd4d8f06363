// The explicit schemes of Euler and Maruyama, Milstein, and Heun.
#pragma once

#include <vector>

#include "host/schemes/request.hpp"

namespace stiction::schemes {

void prepare_euler(const Request& request, model::Stepper& stepper);
void prepare_milstein(const Request& request, model::Stepper& stepper);
void prepare_heun(const Request& request, model::Stepper& stepper);

// What kernel::Euler needs: the state after these increments, before the laws.
model::Routine euler_prediction(const model::Model& model, std::vector<expr::Expr> increments);

void prepare_tamed_euler(const Request& request, model::Stepper& stepper);
void prepare_exponential(const Request& request, model::Stepper& stepper);

// An operation whose derivative may be infinite somewhere.
bool may_be_rough(expr::Expr node);

}  // namespace stiction::schemes
