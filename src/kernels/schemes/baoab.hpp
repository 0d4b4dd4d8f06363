// BAOAB: half a kick, half a move, the exact flow of damping and noise, half a move, half a kick.
//
// Any noise; laws on velocities and internal variables. Strong order 1; on a harmonic oscillator
// the coordinates have their exact stationary law. Two evaluations of the forces a step. Each half
// kick ends with its laws, so that a stuck mass does not creep. Under constraints each move is a
// RATTLE step, and each change of velocity is made tangent.
#pragma once

#include "kernels/schemes/mechanical.hpp"

namespace stiction::kernel {

template <class Dynamics>
struct Baoab {
  using Shared = Mechanical<Dynamics>;
  static constexpr int n = Shared::n;
  static constexpr int states = Shared::states;

  template <class Real>
  static STICTION_INLINE void advance(const Step<Real>& step, Real* x, const Real* dw,
                                      Real* shares) {
    const Step<Real> half{step.begin, step.end, splat<Real>(0.5) * step.h};
    Real y[states];
    copy<states>(x, y);
    Shared::clear(shares);
    kick(half, step.begin, x, y, shares);
    Shared::Motion::move(step.begin, half.h, y, shares);

    Real velocities[n];
    Dynamics::thermostat(step.begin, y, dw, velocities);
    Real middle[states];
    copy<states>(y, middle);
    copy<n>(velocities, y + n);
    Shared::Motion::hold(step.begin, y, shares);
    for (int i = 0; i < n; ++i) middle[n + i] = splat<Real>(0.5) * (middle[n + i] + y[n + i]);
    Shared::move_internal(step, x, middle, dw, y, shares);

    Shared::Motion::move(step.begin, half.h, y, shares);
    Real later_shares[at_least_one<Dynamics::shares>] = {};
    kick(half, step.end, x, y, later_shares);
    for (int i = 0; i < Dynamics::shares; ++i) shares[i] = shares[i] + later_shares[i];
    copy<states>(y, x);
  }

 private:
  template <class Real>
  static STICTION_INLINE void kick(const Step<Real>& half, const Instant<Real>& at, const Real* old,
                                   Real* y, Real* shares) {
    Real acceleration[n];
    Dynamics::acceleration(at, y, no_values<Real>(), acceleration);
    for (int i = 0; i < n; ++i) y[n + i] = y[n + i] + half.h * acceleration[i];
    Shared::resolve_velocities(half, old, y, shares);
    Shared::Motion::hold(at, y, shares);
  }
};

}  // namespace stiction::kernel
