// Heun's predictor-corrector: an Euler step, then the trapezoid rule on the drift and the noise.
//
// Stratonovich; any noise; every law. Strong order 1 for noises that commute and otherwise 1/2. Two
// evaluations of the equations a step. The laws act on the predictor too, so the equations are
// never evaluated outside the walls, and what is stuck moves nothing else.
#pragma once

#include "kernels/laws/resolve.hpp"

namespace stiction::kernel {

template <class Dynamics>
struct Heun {
  template <class Real>
  static STICTION_INLINE void advance(const Step<Real>& step, Real* x, const Real* dw,
                                      Real* reactions) {
    constexpr int states = Dynamics::states;
    using Laws = typename Dynamics::Laws;
    Real arguments[Dynamics::noises + 1];
    copy<Dynamics::noises>(dw, arguments);
    arguments[Dynamics::noises] = step.h;

    // Noise with a root or a jump is not averaged, but expanded about the old state.
    Real start[states];
    Dynamics::with_rough_noise(step.begin, x, dw, start);

    Real first[states];
    Real y[states];
    Dynamics::increment(step.begin, x, arguments, first);
    for (int i = 0; i < states; ++i) y[i] = start[i] + first[i];
    resolve<states, false>(Laws{}, step, x, y, reactions);

    Real second[states];
    Dynamics::increment(step.end, y, arguments, second);
    for (int i = 0; i < states; ++i) y[i] = fma(splat<Real>(0.5), first[i] + second[i], start[i]);
    resolve<states, Dynamics::observes_laws>(Laws{}, step, x, y, reactions);
    copy<states>(y, x);
  }
};

}  // namespace stiction::kernel
