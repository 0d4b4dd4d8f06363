// Any explicit Runge-Kutta method (Cots, 2020, definition 6.2.1):
// k_i = f(t + c_i h, x + h sum_j a_ij k_j) over j < i, and x' = x + h sum_i b_i k_i.
//
// No noise and no laws. The order is the tableau's. One evaluation of the drift a stage.
#pragma once

#include "kernels/schemes/stages.hpp"
#include "kernels/springs/stretch.hpp"

namespace stiction::kernel {

template <class Dynamics>
struct ExplicitRungeKutta {
  template <class Real>
  static STICTION_INLINE void advance(const Step<Real>& step, Real* x, const Real* /*dw*/,
                                      Real* /*reactions*/) {
    constexpr int states = Dynamics::states;
    const Stages<Dynamics, Real> stages(step);
    Real k[Dynamics::stages][states];
    Real y[states];
    copy<states>(x, y);
    for (int stage = 0; stage < Dynamics::stages; ++stage) {
      Dynamics::drift(step.begin, y, stages.signals(stage), k[stage]);
      const Real* weights = stages.row(stage + 1);
      for (int i = 0; i < states; ++i) {
        Real sum = weights[0] * k[0][i];
        for (int j = 1; j <= stage; ++j) sum = fma(weights[j], k[j][i], sum);
        y[i] = fma(step.h, sum, x[i]);
      }
      stretch_springs<typename Dynamics::Springs>(step.begin, x, y);
    }
    copy<states>(y, x);
  }
};

}  // namespace stiction::kernel
