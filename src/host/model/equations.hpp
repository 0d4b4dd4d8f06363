// What schemes and checks make of dx = b dt + sigma dW.
#pragma once

#include <cstddef>
#include <vector>

#include "host/model/model.hpp"

namespace stiction::model {

// The drift of the same process, written in the given calculus.
std::vector<Expr> drift_in(const Model& model, Calculus calculus);

// sigma dW for each variable, in Arguments::increment.
std::vector<Expr> noise_terms(const Model& model);

// b h + sigma dW for each variable.
std::vector<Expr> increments(const Model& model, Calculus calculus);

// The coefficients of the noises that drive one variable.
std::vector<Expr> noise_on(const Model& model, std::size_t state);

bool has_law(const Model& model, std::size_t state);

// The drift, the entries of the noise, and the laws' coefficients.
Vector coefficients_of(const Model& model);

}  // namespace stiction::model
