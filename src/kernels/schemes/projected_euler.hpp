// An Euler step, then a projection back onto the constraints (Lelievre, Le Bris and Vanden-Eijnden,
// 2008).
//
// Ito; any noise; laws on the variables that no constraint moves. Strong order 1/2. Along the old
// normal it converges to the projected equation. Along the other two it gains a drift, unless the
// metric fits the noise.
#pragma once

#include "kernels/schemes/euler.hpp"
#include "kernels/solvers/surface.hpp"

namespace stiction::kernel {

template <class Dynamics, Normal Along>
struct ProjectedEuler {
  template <class Real>
  static STICTION_INLINE void advance(const Step<Real>& step, Real* x, const Real* dw,
                                      Real* reactions) {
    Real old[Dynamics::states];
    copy<Dynamics::states>(x, old);
    Euler<Dynamics>::advance(step, x, dw, reactions);
    fallbacks<Dynamics>(reactions) = indicator<Real>(Surface<Dynamics>::template project<Along>(
        step.begin, old, x, constraint_reactions<Dynamics>(reactions)));
  }
};

template <class Dynamics>
using ProjectOldNormal = ProjectedEuler<Dynamics, Normal::Old>;
template <class Dynamics>
using ProjectNearest = ProjectedEuler<Dynamics, Normal::Nearest>;
template <class Dynamics>
using ProjectPredictedNormal = ProjectedEuler<Dynamics, Normal::Predicted>;

}  // namespace stiction::kernel
