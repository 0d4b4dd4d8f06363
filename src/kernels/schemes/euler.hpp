// Euler-Maruyama from old values, then the resolvent: X' = (I + hA)^-1 (X + h b + sigma dW).
//
// Ito; any noise; every law. Strong order 1/2, or 1 for additive noise without laws. One evaluation
// of the equations a step. Scheme (3.1) of Bernardin's convergence article (thesis, 2004).
#pragma once

#include "kernels/laws/resolve.hpp"
#include "kernels/springs/stretch.hpp"

namespace stiction::kernel {

template <class Dynamics>
struct Euler {
  template <class Real>
  static STICTION_INLINE void advance(const Step<Real>& step, Real* x, const Real* dw,
                                      Real* reactions) {
    constexpr int states = Dynamics::states;
    Real y[states];
    Dynamics::predicted(step.begin, x, dw, y);
    resolve<states, Dynamics::observes_laws>(typename Dynamics::Laws{}, step, x, y, reactions);
    copy<states>(y, x);
    stretch_springs<typename Dynamics::Springs>(step.end, x, x);
  }
};

}  // namespace stiction::kernel
