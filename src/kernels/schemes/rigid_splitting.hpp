// Rigid bodies by splitting: half a kick, free flight, half a kick, then the exact flow of damping
// and noise.
//
// Any noise. Strong order 1, and 2 without noise or damping. Two evaluations of the forces a step.
#pragma once

#include "kernels/schemes/rotation.hpp"

namespace stiction::kernel {

template <class Dynamics>
struct RigidSplitting {
  using Bodies = RigidBodies<Dynamics>;

  template <class Real>
  static STICTION_INLINE void advance(const Step<Real>& step, Real* x, const Real* dw,
                                      Real* /*shares*/) {
    // A loop, so that the forces are compiled once.
    STICTION_ROLLED
    for (int half = 0; half < 2; ++half) {
      Real force[Bodies::freedoms];
      Dynamics::force(half == 0 ? step.begin : step.end, x, no_values<Real>(), force);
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
