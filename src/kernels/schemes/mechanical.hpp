// What the schemes of mechanical models share. The state is the coordinates, then their velocities,
// the internal variables, and what springs and contacts remember. Laws act on the velocities or the
// internal variables, never on both at once.
#pragma once

#include "kernels/laws/resolve.hpp"
#include "kernels/schemes/motion.hpp"
#include "kernels/springs/stretch.hpp"

namespace stiction::kernel {

template <class Dynamics>
struct Mechanical {
  using Motion = typename Dynamics::Motion;
  static constexpr int n = Dynamics::coordinates;
  static constexpr int states = Dynamics::states;
  static constexpr int internal = Dynamics::variables - 2 * n;

  template <class Real>
  static STICTION_INLINE void resolve_velocities(const Step<Real>& step, const Real* old, Real* y,
                                                 Real* reactions) {
    resolve<states, Dynamics::observes_laws, n, 2 * n>(typename Dynamics::Laws{}, step, old, y,
                                                       reactions);
  }

  template <class Real>
  static STICTION_INLINE void stretch(const Instant<Real>& at, Real* y) {
    stretch_springs<typename Dynamics::Springs>(at, y, y);
  }

  template <class Real>
  static STICTION_INLINE void clear(Real* reactions) {
    for (int i = 0; i < Dynamics::reactions; ++i) reactions[i] = zero<Real>();
  }

  // An Euler step whose drift sees `moving`, which holds the velocities that move the coordinates.
  // A spring written as du = q_dot dt then stretches exactly as q does. The noise sees the old
  // state.
  template <class Real>
  static STICTION_INLINE void move_internal(const Step<Real>& step, const Real* old,
                                            const Real* moving, const Real* dw, Real* y,
                                            Real* reactions) {
    if constexpr (internal > 0) {
      Real drift[internal];
      Real noise[internal];
      Dynamics::internal_drift(step.begin, moving, no_values<Real>(), drift);
      Dynamics::internal_noise(step.begin, old, dw, noise);
      for (int i = 0; i < internal; ++i) {
        y[2 * n + i] = old[2 * n + i] + fma(step.h, drift[i], noise[i]);
      }
      resolve<states, Dynamics::observes_laws, 2 * n, states>(typename Dynamics::Laws{}, step, old,
                                                              y, reactions);
    }
  }

  // Ends a step of Euler's kind, given in y the old state with the new velocities before their
  // laws.
  template <class Real>
  static STICTION_INLINE void follow_velocities(const Step<Real>& step, Real* x, const Real* dw,
                                                Real* y, Real* reactions) {
    clear(reactions);
    resolve_velocities(step, x, y, reactions);
    Motion::move(step.begin, step.h, y, reactions);
    if constexpr (internal > 0) {
      Real moving[states];
      copy<states>(y, moving);
      copy<n>(x, moving);
      move_internal(step, x, moving, dw, y, reactions);
    }
    copy<states>(y, x);
    stretch(step.end, x);
  }
};

}  // namespace stiction::kernel
