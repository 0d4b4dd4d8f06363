// The contracts between the generated model, the schemes and the time loop.
#pragma once

#include "kernels/lanes/lanes.hpp"
#include "kernels/launch.hpp"

namespace stiction::kernel {

template <class... Items>
struct List {};

template <int... Values>
struct Indices {
  static constexpr int count = sizeof...(Values);

  static STICTION_INLINE constexpr bool are_within(int first, int end) {
    return ((Values >= first && Values < end) && ...);
  }

  template <class Real>
  static STICTION_INLINE void gather(const Real* from, Real* to) {
    ((*to++ = from[Values]), ...);
  }

  template <class Real>
  static STICTION_INLINE void scatter(const Real* from, Real* to) {
    ((to[Values] = *from++), ...);
  }
};

// What an expression may read besides the state. Every generated function has the form
//   static void name(const Instant<Real>& at, const Real* x, const Real* arguments, Real* out);
template <class Real>
struct Instant {
  const Real* constants;
  const double* row;
  const Real* filtered = nullptr;  // the outputs of the filters

  [[nodiscard]] STICTION_INLINE Real cell(int index) const { return splat<Real>(row[index]); }
  [[nodiscard]] STICTION_INLINE Real signal(int index) const {
    return splat_with_slopes<Real>(row + index);
  }
};

template <class Real>
struct Step {
  Instant<Real> begin;
  Instant<Real> end;
  Real h;
};

template <class Real>
STICTION_INLINE const Real* no_values() {
  return nullptr;
}

// A scheme takes one step of the state x, given the step's Brownian increments. It writes what each
// law added to `shares`, and marks a path that it cannot advance by a NaN in the state.
template <class S, class Real>
concept Scheme = requires(const Step<Real>& step, Real* x, const Real* dw, Real* shares) {
  S::advance(step, x, dw, shares);
};

}  // namespace stiction::kernel
