// The exact step of a linear oscillator under a ground acceleration that is linear within the step,
// for response spectra.
#pragma once

#include "kernels/step.hpp"

namespace stiction::kernel {

template <class Dynamics>
struct Oscillator {
  template <class Real>
  static STICTION_INLINE void advance(const Step<Real>& step, Real* x, const Real* /*dw*/,
                                      Real* /*reactions*/) {
    Real ground[2];
    Dynamics::ground(step.begin, x, no_values<Real>(), ground);
    Dynamics::ground(step.end, x, no_values<Real>(), ground + 1);
    Real y[2];
    Dynamics::next(step.begin, x, ground, y);
    copy<2>(y, x);
  }
};

}  // namespace stiction::kernel
