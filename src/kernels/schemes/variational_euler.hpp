// The stochastic variational Euler scheme (Bou-Rabee and Owhadi, 2009, section 5): the velocities
// from old values, then the coordinates from the new velocities.
//
// Any noise; laws on velocities and internal variables. Strong order 1, and conformally symplectic.
// One evaluation of the forces a step. Under constraints it is their RATTLE-type step.
#pragma once

#include "kernels/schemes/mechanical.hpp"

namespace stiction::kernel {

template <class Dynamics>
struct VariationalEuler {
  using Shared = Mechanical<Dynamics>;

  template <class Real>
  static STICTION_INLINE void advance(const Step<Real>& step, Real* x, const Real* dw,
                                      Real* reactions) {
    constexpr int n = Shared::n;
    Real y[Shared::states];
    Real kick[n];
    copy<Shared::states>(x, y);
    Dynamics::kick(step.begin, x, dw, kick);
    for (int i = 0; i < n; ++i) y[n + i] = x[n + i] + kick[i];
    Shared::follow_velocities(step, x, dw, y, reactions);
  }
};

}  // namespace stiction::kernel
