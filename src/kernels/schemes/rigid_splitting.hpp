// Rigid bodies by splitting: half a kick, free flight, half a kick, then the exact flow of damping
// and noise.
//
// Any noise. Strong order 1, and 2 without noise or damping. One evaluation of the forces a step,
// or two if they depend on a momentum.
#pragma once

#include "kernels/schemes/rotation.hpp"

namespace stiction::kernel {

template <class Dynamics>
struct RigidSplitting {
  using Bodies = RigidBodies<Dynamics>;
  static constexpr int remembered = Dynamics::keeps_forces ? Bodies::freedoms : 0;

  template <class Real>
  static STICTION_INLINE void remember(const Instant<Real>& at, const Real* x, Real* force) {
    Dynamics::force(at, x, no_values<Real>(), force);
  }

  template <class Real>
  static STICTION_INLINE void advance(const Step<Real>& step, Real* x, const Real* dw,
                                      Real* /*reactions*/) {
    Real own[Bodies::freedoms];
    Real* force = step.remembered != nullptr ? step.remembered : own;
    // A loop, so that the forces are compiled once.
    STICTION_ROLLED
    for (int half = 0; half < 2; ++half) {
      if (half == 1 || step.remembered == nullptr) {
        remember(half == 0 ? step.begin : step.end, x, force);
      }
      for (int i = 0; i < Bodies::freedoms; ++i) {
        x[Bodies::momentum_of(i)] =
            x[Bodies::momentum_of(i)] + (splat<Real>(0.5) * step.h) * force[i];
      }
      if (half == 0) Bodies::fly(step, x);
    }
    Real momenta[Bodies::freedoms];
    Dynamics::thermostat(step.begin, x, dw, momenta);
    for (int i = 0; i < Bodies::freedoms; ++i) x[Bodies::momentum_of(i)] = momenta[i];
  }
};

}  // namespace stiction::kernel
