// Euler's step of the projected equation itself: scheme (7) of Lelievre, Le Bris and Vanden-Eijnden
// (2008).
//
// Ito; any noise; laws on the variables that no constraint moves. Strong order 1/2. Nothing is
// solved, and the path wanders off the surface by about sqrt(h t), so it is not for long runs.
#pragma once

#include "kernels/schemes/euler.hpp"
#include "kernels/solvers/surface.hpp"

namespace stiction::kernel {

template <class Dynamics>
struct TangentEuler {
  template <class Real>
  static STICTION_INLINE void advance(const Step<Real>& step, Real* x, const Real* dw,
                                      Real* reactions) {
    Dynamics::pushes(step.begin, x, dw, constraint_reactions<Dynamics>(reactions));
    fallbacks<Dynamics>(reactions) = zero<Real>();
    Euler<Dynamics>::advance(step, x, dw, reactions);
  }
};

}  // namespace stiction::kernel
