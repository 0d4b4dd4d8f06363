// BAOAB: half a kick, half a move, the exact flow of damping and noise, half a move, half a kick.
//
// Any noise; laws on velocities and internal variables. Strong order 1; on a harmonic oscillator
// the coordinates have their exact stationary law. One evaluation of the forces a step, or two if
// they depend on a velocity. Each half kick ends with its laws. A mass that they can hold against
// a whole step of forces and bath stays held, where the bath alone would make it creep. Under
// constraints each move is a RATTLE step, and each change of velocity is made tangent.
#pragma once

#include "kernels/schemes/mechanical.hpp"

namespace stiction::kernel {

template <class Dynamics>
struct Baoab {
  using Shared = Mechanical<Dynamics>;
  static constexpr int n = Shared::n;
  static constexpr int states = Shared::states;

  static constexpr int remembered = Dynamics::keeps_forces ? n : 0;

  template <class Real>
  static STICTION_INLINE void remember(const Instant<Real>& at, const Real* x, Real* acceleration) {
    Dynamics::acceleration(at, x, no_values<Real>(), acceleration);
  }

  // In place. Only laws and internal variables read `old`, which otherwise costs nothing.
  template <class Real>
  static STICTION_INLINE void advance(const Step<Real>& step, Real* x, const Real* dw,
                                      Real* reactions) {
    const Step<Real> half{step.begin, step.end, splat<Real>(0.5) * step.h};
    Real old[states];
    copy<states>(x, old);
    Real own[n];
    Real* acceleration = step.remembered != nullptr ? step.remembered : own;
    if (step.remembered == nullptr) remember(step.begin, x, acceleration);
    Shared::clear(reactions);
    Held<Real> held;
    if constexpr (Dynamics::has_few_baths) {
      cross_unhindered(half, acceleration, x, dw);
    } else {
      cross(step, half, acceleration, old, x, dw, reactions, held);
    }
    Shared::stretch(step.end, x);
    Real later_reactions[at_least_one<Dynamics::reactions>] = {};
    remember(step.end, x, acceleration);
    kick(half, step.end, acceleration, old, x, later_reactions);
    for (int i = 0; i < Dynamics::reactions; ++i) reactions[i] = reactions[i] + later_reactions[i];
    if constexpr (Dynamics::bathes_laws) held.restore(old, x, reactions);
  }

 private:
  using Bathed = typename Dynamics::Bathed;

  // The velocities that their laws keep fixed over one step, though the bath would change them.
  template <class Real>
  struct Held {
    Real is_held[n];  // 1 or 0
    Real state[states];
    Real reactions[at_least_one<Dynamics::reactions>];

    // `dry` and `wet` are the states before and after the bath. A mass is held where it was, or
    // where the first half kick has stopped it: the bath may never let the second one do so.
    STICTION_INLINE void find(const Step<Real>& step, const Real* acceleration, const Real* old,
                              const Real* dry, const Real* wet) {
      Real load[n];
      Real rest[n];
      for (int i = 0; i < n; ++i) load[i] = fma(step.h, acceleration[i], wet[n + i] - dry[n + i]);
      try_holding(step, old, dry + n, load);
      for (int i = 0; i < n; ++i) rest[i] = chosen(i, dry[n + i], old[n + i]);
      try_holding(step, old, rest, load);
      for (int i = 0; i < n; ++i) {
        is_held[i] = select(wet[n + i] != dry[n + i], is_held[i], zero<Real>());
      }
    }

    STICTION_INLINE void try_holding(const Step<Real>& step, const Real* old, const Real* rest,
                                     const Real* load) {
      copy<states>(old, state);
      for (int i = 0; i < n; ++i) state[n + i] = rest[i] + load[i];
      Shared::clear(reactions);
      Shared::resolve_velocities(step, old, state, reactions);
      for (int i = 0; i < n; ++i) {
        is_held[i] = indicator<Real>(both(state[n + i] == rest[i], rest[i] + load[i] != rest[i]));
      }
    }

    STICTION_INLINE Real chosen(int i, Real if_held, Real otherwise) const {
      return select(is_held[i] != zero<Real>(), if_held, otherwise);
    }

    // At the end of the step. What stopped a mass counts towards its first law.
    STICTION_INLINE void restore(const Real* old, Real* x, Real* all_reactions) const {
      for (int i = 0; i < n; ++i) x[n + i] = chosen(i, state[n + i], x[n + i]);
      if constexpr (Dynamics::observes_laws) {
        Real by_state[states] = {};
        Real stopping[states] = {};
        copy<n>(is_held, by_state + n);
        for (int i = 0; i < n; ++i) stopping[n + i] = state[n + i] - old[n + i];
        for_each(typename Dynamics::Laws{}, [&]<class Use>() STICTION_LAMBDA {
          Real own[Use::On::count];
          Real extra[Use::On::count];
          const Real none[Use::On::count] = {};
          Use::On::gather(by_state, own);
          Use::On::gather(stopping, extra);
          Use::On::scatter(none, stopping);
          for (int k = 0; k < Use::On::count; ++k) {
            const int place = Use::first_reaction + k;
            all_reactions[place] =
                select(own[k] != zero<Real>(), reactions[place] + extra[k], all_reactions[place]);
          }
        });
      }
    }
  };

  // All but the last kick.
  template <class Real>
  static STICTION_INLINE void cross(const Step<Real>& step, const Step<Real>& half,
                                    const Real* acceleration, const Real* old, Real* x,
                                    const Real* dw, Real* reactions, Held<Real>& held) {
    kick(half, step.begin, acceleration, old, x, reactions);
    Shared::Motion::move(step.begin, half.h, x, reactions);

    Real velocities[at_least_one<Bathed::count>];
    Dynamics::thermostat(step.begin, x, dw, velocities);
    Real middle[states];
    if constexpr (Shared::internal > 0 || Dynamics::bathes_laws) copy<states>(x, middle);
    Bathed::scatter(velocities, x + n);
    if constexpr (Dynamics::bathes_laws) {
      held.find(step, acceleration, old, middle, x);
      for (int i = 0; i < n; ++i) {
        const Real velocity = held.state[n + i];
        x[i] = middle[i] = held.chosen(i, fma(half.h, velocity, old[i]), x[i]);
        x[n + i] = held.chosen(i, velocity, x[n + i]);
        middle[n + i] = held.chosen(i, velocity, middle[n + i]);
      }
    }
    Shared::Motion::hold(step.begin, x, reactions);
    if constexpr (Shared::internal > 0) {
      for (int i = 0; i < n; ++i) middle[n + i] = splat<Real>(0.5) * (middle[n + i] + x[n + i]);
      Shared::move_internal(step, old, middle, dw, x, reactions);
    }

    Shared::Motion::move(step.begin, half.h, x, reactions);
  }

  // The same bits in one pass over the memory of a long lattice, where there is no law, constraint
  // or internal variable, and the baths read no coordinate. The bathed ones are then moved anew.
  template <class Real>
  static STICTION_INLINE void cross_unhindered(const Step<Real>& half, const Real* acceleration,
                                               Real* x, const Real* dw) {
    Real places[at_least_one<Bathed::count>];
    Real before[at_least_one<Bathed::count>];
    Real after[at_least_one<Bathed::count>];
    Bathed::gather(x, places);
    for (int i = 0; i < n; ++i) {
      x[n + i] = fma(half.h, acceleration[i], x[n + i]);
      x[i] = fma(half.h, x[n + i], fma(half.h, x[n + i], x[i]));
    }
    Bathed::gather(x + n, before);
    Dynamics::thermostat(half.begin, x, dw, after);
    for (int k = 0; k < Bathed::count; ++k) {
      places[k] = fma(half.h, after[k], fma(half.h, before[k], places[k]));
    }
    Bathed::scatter(places, x);
    Bathed::scatter(after, x + n);
  }

  template <class Real>
  static STICTION_INLINE void kick(const Step<Real>& half, const Instant<Real>& at,
                                   const Real* acceleration, const Real* old, Real* y,
                                   Real* reactions) {
    for (int i = 0; i < n; ++i) y[n + i] = fma(half.h, acceleration[i], y[n + i]);
    Shared::resolve_velocities(half, old, y, reactions);
    Shared::Motion::hold(at, y, reactions);
  }
};

}  // namespace stiction::kernel
