// The exact step of a linear system with constant coefficients, dz = A z dt + noise, as
// expressions: a short Taylor series over a small part of the step, doubled up to the whole. Unlike
// the closed forms it has no cases, and loses no digits at small steps.
#pragma once

#include "host/expr/matrix.hpp"

namespace stiction::expr {

// The step times the system's fastest rate must not be more.
inline constexpr double longest_flow = 400;

struct LinearFlow {
  Matrix change;      // z' = z + change z + a Gaussian
  Matrix covariance;  // of that Gaussian
};

// `intensity` is the covariance that the noise adds in unit time.
LinearFlow linear_flow(const Matrix& rates, const Matrix& intensity, Expr step);

}  // namespace stiction::expr
