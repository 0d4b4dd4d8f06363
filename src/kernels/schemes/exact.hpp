// The user's exact solution in the place of a scheme. It is given W(t) in place of the increments.
#pragma once

#include "kernels/step.hpp"

namespace stiction::kernel {

template <class Dynamics>
struct Exact {
  static constexpr bool is_exact = true;

  template <class Real>
  static STICTION_INLINE void advance(const Step<Real>& step, Real* x, const Real* w,
                                      Real* reactions) {
    for (int i = 0; i < Dynamics::reactions; ++i) reactions[i] = zero<Real>();
    Dynamics::solution(step.end, no_values<Real>(), w, x);
  }
};

}  // namespace stiction::kernel
