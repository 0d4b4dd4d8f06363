// Applies a model's laws: y becomes (I + hA)^-1 y.
//
// A law is a struct with
//   resolve(site, y)              its resolvent, on its own variables; NaN stays NaN
//   reaction(site, y, remaining)  for a law on one variable: the point of -hA(y) nearest to
//                                 `remaining`
// The generator prints for each use of a law its Kind, the variables it is On, and its
// coefficients. Where laws share a variable the boxes come last, which solves their sum exactly.
#pragma once

#include "kernels/step.hpp"

namespace stiction::kernel {

// One use of a law in one step. Coefficients see the time at the step's end and the state at its
// start. Where the law is a force, h is the step over the mass.
template <class Use, class Real>
struct Site {
  Instant<Real> at;
  const Real* x;
  Real h;
  Real c[Use::coefficient_count];
  Instant<Real> begin;

  STICTION_INLINE Site(const Step<Real>& step, const Real* old)
      : at(step.end), x(old), h(step.h), begin(step.begin) {
    Use::coefficients(at, x, no_values<Real>(), c);
    if (step.lengths != nullptr) h = step.lengths[Use::On::at(0)];
    if constexpr (Use::has_mobility) {
      Real mobility;
      Use::mobility(at, x, no_values<Real>(), &mobility);
      h = h * mobility;
    }
  }

  // The law's variables and its coefficients as the step began.
  STICTION_INLINE void at_begin(Real* variables, Real* coefficients) const {
    Use::On::gather(x, variables);
    Use::coefficients(begin, x, no_values<Real>(), coefficients);
  }

  STICTION_INLINE void function(const Real* argument, Real* out) const {
    Use::function(at, x, argument, out);
  }
};

template <class Use, class Real>
STICTION_INLINE void resolve_one(const Step<Real>& step, const Real* old, Real* y) {
  Real own[Use::On::count];
  Use::On::gather(y, own);
  Use::Kind::resolve(Site<Use, Real>(step, old), own);
  Use::On::scatter(own, y);
}

// Takes this law's reaction out of `remaining`, which is what all the laws added to each variable.
template <class Use, class Real>
STICTION_INLINE void split_reaction(const Step<Real>& step, const Real* old, const Real* y,
                                    Real* remaining, Real* reactions) {
  Real* reaction = reactions + Use::first_reaction;
  Use::On::gather(remaining, reaction);
  if constexpr (Use::shares_its_variable) {
    Real own;
    Use::On::gather(y, &own);
    const Real all = *reaction;
    *reaction = Use::Kind::reaction(Site<Use, Real>(step, old), own, all);
    const Real left = all - *reaction;
    Use::On::scatter(&left, remaining);
  }
}

// Applies the laws on the variables from First to before End.
template <int States, bool Observed, int First = 0, int End = States, class... Uses, class Real>
STICTION_INLINE void resolve(List<Uses...> /*laws*/, [[maybe_unused]] const Step<Real>& step,
                             [[maybe_unused]] const Real* old, Real* y,
                             [[maybe_unused]] Real* reactions) {
  Real added[Observed ? States : 1];
  if constexpr (Observed) copy<States>(y, added);
  ((Uses::On::are_within(First, End) ? resolve_one<Uses>(step, old, y) : void()), ...);
  if constexpr (Observed) {
    for (int i = 0; i < States; ++i) added[i] = y[i] - added[i];
    ((Uses::On::are_within(First, End) ? split_reaction<Uses>(step, old, y, added, reactions)
                                       : void()),
     ...);
  }
}

}  // namespace stiction::kernel
