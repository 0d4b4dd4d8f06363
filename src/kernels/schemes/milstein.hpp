// Milstein's scheme, then the resolvent. With G = sigma dW and b the Stratonovich drift,
// X' = (I + hA)^-1 (X + h b + G + (G . grad) G / 2).
//
// Either calculus; noises that commute; every law. Strong order 1 without walls. It is Euler's step
// with a longer increment, whose last term the host derives, so that it is finite where a root of
// the state vanishes.
#pragma once

#include "kernels/schemes/euler.hpp"

namespace stiction::kernel {

template <class Dynamics>
using Milstein = Euler<Dynamics>;

}  // namespace stiction::kernel
