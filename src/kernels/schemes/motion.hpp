// How the coordinates of a mechanical model move: freely, or on the surface of its constraints.
//
// A motion has move(at, h, y, reactions), which moves the coordinates in y by its velocities, and
// hold(at, y, reactions), which takes from the velocities what the constraints forbid. Both add to
// the reactions.
#pragma once

#include "kernels/solvers/surface.hpp"

namespace stiction::kernel {

template <class Dynamics>
struct FreeMotion {
  template <class Real>
  static STICTION_INLINE void move(const Instant<Real>& /*at*/, Real h, Real* y,
                                   Real* /*reactions*/) {
    for (int i = 0; i < Dynamics::coordinates; ++i)
      y[i] = fma(h, y[Dynamics::coordinates + i], y[i]);
  }

  template <class Real>
  static STICTION_INLINE void hold(const Instant<Real>& /*at*/, Real* /*y*/, Real* /*reactions*/) {}
};

// RATTLE: back onto the surface along the old normal, in the metric of the mass, and the velocity
// that this move took, made tangent at the new point.
template <class Dynamics>
struct ConstrainedMotion {
  static constexpr int n = Dynamics::coordinates;
  static constexpr int reaction_count = Dynamics::constraint_reactions;

  template <class Real>
  static STICTION_INLINE void move(const Instant<Real>& at, Real h, Real* y, Real* reactions) {
    Real old[Dynamics::states];
    copy<Dynamics::states>(y, old);
    FreeMotion<Dynamics>::move(at, h, y, reactions);
    Real free[n];
    Real pushes[reaction_count];
    copy<n>(y, free);
    const Mask<Real> fell_back =
        Surface<Dynamics>::template project<Normal::Old>(at, old, y, pushes);
    fallbacks<Dynamics>(reactions) = fallbacks<Dynamics>(reactions) + indicator<Real>(fell_back);
    const Real rate = splat<Real>(1.0) / h;
    for (int i = 0; i < n; ++i) y[n + i] = y[n + i] + (y[i] - free[i]) * rate;
    Real* own = constraint_reactions<Dynamics>(reactions);
    for (int i = 0; i < reaction_count; ++i) own[i] = own[i] + pushes[i] * rate;
    hold(at, y, reactions);
  }

  template <class Real>
  static STICTION_INLINE void hold(const Instant<Real>& at, Real* y, Real* reactions) {
    Real held[n + reaction_count];
    Dynamics::tangent_velocities(at, y, no_values<Real>(), held);
    copy<n>(held, y + n);
    Real* own = constraint_reactions<Dynamics>(reactions);
    for (int i = 0; i < reaction_count; ++i) own[i] = own[i] + held[n + i];
  }
};

}  // namespace stiction::kernel
