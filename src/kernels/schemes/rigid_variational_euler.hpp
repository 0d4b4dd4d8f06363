// The stochastic variational Euler scheme on SE(3) (Bou-Rabee and Owhadi, 2009, section 5): all
// forces, torques, damping and noise from old values, then free flight.
//
// Any noise. Strong order 1, and 2 for a free body. One evaluation of the forces a step.
#pragma once

#include "kernels/schemes/rotation.hpp"

namespace stiction::kernel {

template <class Dynamics>
struct RigidVariationalEuler {
  using Bodies = RigidBodies<Dynamics>;

  template <class Real>
  static STICTION_INLINE void advance(const Step<Real>& step, Real* x, const Real* dw,
                                      Real* /*reactions*/) {
    Real kick[Bodies::freedoms];
    Dynamics::kick(step.begin, x, dw, kick);
    for (int i = 0; i < Bodies::freedoms; ++i) {
      x[Bodies::momentum_of(i)] = x[Bodies::momentum_of(i)] + kick[i];
    }
    Bodies::fly(step, x);
  }
};

}  // namespace stiction::kernel
