// The flow of damping and noise alone, which splitting schemes take exactly.
#pragma once

#include "host/schemes/request.hpp"

namespace stiction::schemes {

// The velocities after one step: exp(-h A) v + F M^-1 noise, for A = M^-1 C. F is the root of
// (1 - exp(-2 h A)) / (2 h A), which gives the exact variance wherever the noise balances the
// damping, and tends to 1, so that the scheme follows the same Brownian path as the others.
// It refuses a damping matrix that has no modes.
expr::Vector thermostat(const Request& request);

}  // namespace stiction::schemes
