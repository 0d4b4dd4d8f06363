// Moreau's midpoint step: the forces at the middle, the impulses of all contacts and friction laws
// together, and a projection of the coordinates onto the gaps.
//
// Any noise; laws on internal variables. Free flight is position Verlet, of second order unless a
// force reads a velocity. With impacts or friction the order is 1. The state ends with what the
// contacts remember, as model::ContactMemory lays it out.
#pragma once

#include "kernels/schemes/mechanical.hpp"
#include "kernels/solvers/contacts.hpp"

namespace stiction::kernel {

template <class Dynamics>
struct Moreau {
  using Shared = Mechanical<Dynamics>;
  static constexpr int n = Shared::n;
  static constexpr int states = Shared::states;
  static constexpr int gaps = Dynamics::gaps;
  static constexpr int frictions = Dynamics::lines + Dynamics::discs;
  static constexpr int rows = gaps + Dynamics::lines + 2 * Dynamics::discs;
  static constexpr bool has_internal = Shared::internal > 0;

  template <class Real>
  static STICTION_INLINE void advance(const Step<Real>& step, Real* x, const Real* dw,
                                      Real* reactions) {
    const Real half = splat<Real>(0.5) * step.h;
    Shared::clear(reactions);
    Real middle[states];
    copy<states>(x, middle);
    for (int i = 0; i < n; ++i) middle[i] = fma(half, x[n + i], x[i]);
    if constexpr (has_internal) {
      Real drift[Shared::internal];
      Dynamics::internal_drift(step.begin, x, no_values<Real>(), drift);
      for (int i = 2 * n; i < 2 * n + Shared::internal; ++i)
        middle[i] = fma(half, drift[i - 2 * n], x[i]);
      resolve<states, false, 2 * n, states>(
          typename Dynamics::Laws{}, Step<Real>{step.begin, step.end, half}, x, middle, reactions);
    }

    Shared::stretch(step.begin, middle);
    Real kick[n];
    Dynamics::kick(step.begin, middle, dw, kick);
    Real memory[states];
    copy<states>(x, memory);
    if constexpr (rows > 0) add_impulses(step, x, middle, kick, memory);

    Real y[states];
    copy<states>(x, y);
    for (int i = 0; i < n; ++i) {
      y[n + i] = x[n + i] + kick[i];
      y[i] = fma(half, y[n + i], middle[i]);
    }
    if constexpr (gaps > 0) project(step, y, memory);
    if constexpr (has_internal) {
      for (int i = 0; i < n; ++i) middle[n + i] = splat<Real>(0.5) * (x[n + i] + y[n + i]);
      Shared::move_internal(step, x, middle, dw, y, reactions);
    }
    for (int i = 0; i < states; ++i) x[i] = i < Dynamics::first_force ? y[i] : memory[i];
    Shared::stretch(step.end, x);
  }

  // After an event has moved the state.
  template <class Real>
  static STICTION_INLINE void leave_obstacles(const Step<Real>& step, Real* x) {
    if constexpr (gaps > 0) project(step, x, x);
  }

 private:
  template <class Real>
  static STICTION_INLINE Mask<Real> is_lasting(const Real* memory, int gap) {
    return memory[Dynamics::first_streak + gap] > splat<Real>(1.5);
  }

  template <class Real>
  static STICTION_INLINE void add_impulses(const Step<Real>& step, const Real* x,
                                           const Real* middle, Real* kick, Real* memory) {
    using Problem = ContactProblem<Dynamics, Real>;
    Real terms[3 * gaps + 2 * frictions];
    Dynamics::contact_terms(step.begin, x, no_values<Real>(), terms);
    Problem problem;
    problem.h = step.h;
    problem.gap = terms;
    problem.restitution = terms + gaps;
    problem.sliding = terms + 3 * gaps;
    problem.holding = problem.sliding + frictions;
    problem.was_stuck = x + Dynamics::first_stuck;

    // The rows at the step's end see where free flight leads, or a curved gap would dissipate.
    Real ahead[states];
    copy<states>(x, ahead);
    for (int i = 0; i < n; ++i) ahead[i] = fma(step.h, x[n + i], x[i]);
    Dynamics::row_rates(step.begin, x, no_values<Real>(), problem.start);
    Dynamics::row_rates(step.end, ahead, no_values<Real>(), problem.free);
    Real kicked[rows];
    Dynamics::row_changes(step.begin, middle, kick, kicked);
    Dynamics::row_coupling(step.begin, middle, no_values<Real>(), problem.coupling);
    for (int i = 0; i < rows; ++i) {
      problem.free[i] = problem.free[i] + kicked[i];
      const Real last = step.h * x[Dynamics::first_force + i];
      const int gap = Problem::gap_of_row(i);
      problem.impulse[i] = gap == gaps ? last : select(is_lasting(x, gap), last, zero<Real>());
    }
    for (int i = 0; i < gaps; ++i) problem.is_active[i] = indicator<Real>(is_lasting(x, i));
    count_unconverged(problem.solve(), memory);

    Real push[n];
    Dynamics::push(step.begin, middle, problem.impulse, push);
    for (int i = 0; i < n; ++i) kick[i] = kick[i] + push[i];
    remember(problem, terms + 2 * gaps, memory);
  }

  // `speeds` are the sizes against which a gap's rate is rounding.
  template <class Real>
  static STICTION_INLINE void remember(const ContactProblem<Dynamics, Real>& problem,
                                       const Real* speeds, Real* memory) {
    const Real one = splat<Real>(1.0);
    const Real rate = one / problem.h;
    for (int i = 0; i < rows; ++i) memory[Dynamics::first_force + i] = problem.impulse[i] * rate;
    copy<frictions>(problem.stuck, memory + Dynamics::first_stuck);
    for (int i = 0; i < gaps; ++i) {
      Real& streak = memory[Dynamics::first_streak + i];
      const Mask<Real> touches = problem.impulse[i] > zero<Real>();
      const Mask<Real> arrives = both(
          streak == zero<Real>(), problem.start[i] < -SweepChange<Real>::tolerance() * speeds[i]);
      Real& impacts = memory[Dynamics::first_impacts + i];
      impacts = impacts + indicator<Real>(both(touches, arrives));
      streak = select(touches, select(streak == zero<Real>(), one, one + one), zero<Real>());
    }
  }

  template <class Real>
  static STICTION_INLINE void count_unconverged(Mask<Real> lanes, Real* memory) {
    memory[Dynamics::unconverged] = memory[Dynamics::unconverged] + indicator<Real>(lanes);
  }

  // A lasting contact is put back at its gap of 0, and any other out of its obstacle. The
  // velocities stay.
  template <class Real>
  static STICTION_INLINE void project(const Step<Real>& step, Real* y, Real* memory) {
    Real terms[gaps + gaps * gaps];
    Dynamics::gaps_and_coupling(step.end, y, no_values<Real>(), terms);
    const Real* coupling = terms + gaps;
    Real is_held[gaps];
    Mask<Real> is_off = no_lane<Real>();
    for (int i = 0; i < gaps; ++i) {
      is_held[i] = indicator<Real>(is_lasting(memory, i));
      // Below this, residuals would only decay into slow subnormal numbers.
      const Real slack = SweepChange<Real>::tolerance() * step.h * step.h * coupling[i * gaps + i] *
                         memory[Dynamics::first_force + i];
      is_off = either(is_off, select(is_lasting(memory, i), abs(terms[i]), -terms[i]) > slack);
    }
    if (!any(is_off)) return;
    Real shifts[gaps];
    count_unconverged(
        solve_complementarity<gaps>(terms, coupling, is_held, is_off, most_contact_sweeps, shifts),
        memory);
    Real move[n];
    Dynamics::shift(step.end, y, shifts, move);
    for (int i = 0; i < n; ++i) y[i] = select(is_off, y[i] + move[i], y[i]);
  }
};

}  // namespace stiction::kernel
