// Exponential Euler: each variable's own linear rate is taken exactly, with its noise.
//
// Ito; any noise; every law. Euler's orders. A law takes its variable's damped step, or friction
// would stick too early.
#pragma once

#include "kernels/schemes/euler.hpp"

namespace stiction::kernel {

template <class Dynamics>
struct Exponential {
  template <class Real>
  static STICTION_INLINE void advance(const Step<Real>& step, Real* x, const Real* dw,
                                      Real* reactions) {
    Real lengths[Dynamics::states];
    Dynamics::damped_steps(step.begin, x, no_values<Real>(), lengths);
    Step<Real> damped = step;
    damped.lengths = lengths;
    Euler<Dynamics>::advance(damped, x, dw, reactions);
    // The decay has taken back most of what a law gave. A bridged wall's push replaces its own.
    for_each(typename Dynamics::Laws{}, [&]<class Use>() STICTION_LAMBDA {
      for (int k = 0; Dynamics::observes_laws && !Use::is_bridged && k < Use::On::count; ++k)
        reactions[Use::first_reaction + k] =
            reactions[Use::first_reaction + k] * (step.h / lengths[Use::On::at(0)]);
    });
  }
};

}  // namespace stiction::kernel
