// Heun's step on the tangent part of the equations, then a projection along the old normal.
//
// Any noise; laws on the variables that no constraint moves. A precession by an angle a in a step
// gains a^4/4, where Euler's step gains a^2.
#pragma once

#include "kernels/schemes/heun.hpp"
#include "kernels/solvers/surface.hpp"

namespace stiction::kernel {

template <class Dynamics>
struct ProjectedHeun {
  template <class Real>
  static STICTION_INLINE void advance(const Step<Real>& step, Real* x, const Real* dw,
                                      Real* reactions) {
    Real old[Dynamics::states];
    copy<Dynamics::states>(x, old);
    Heun<Dynamics>::advance(step, x, dw, reactions);
    Real* pushes = constraint_reactions<Dynamics>(reactions);
    fallbacks<Dynamics>(reactions) = indicator<Real>(
        Surface<Dynamics>::template project<Normal::Old>(step.begin, old, x, pushes));
    // Nearly all that the constraints do lies in the tangent step.
    Dynamics::pushes(step.begin, old, dw, pushes);
  }
};

}  // namespace stiction::kernel
