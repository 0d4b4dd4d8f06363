// The lanes layer: all that kernels may do with a Real, beyond + - * / and comparisons.
// Every function gives the same bits in each lane on every machine.
#pragma once

#include "kernels/lanes/scalar.hpp"

#if defined(STICTION_VECTOR_BYTES)
#include "kernels/lanes/vector.hpp"
#endif

namespace stiction::kernel {

template <class Real>
inline constexpr bool is_double = sizeof(Scalar<Real>) == 8 * (1 + tangents<Real>);

// The gap between 1 and the next number.
template <class Real>
inline constexpr double epsilon = is_double<Real> ? 0x1p-52 : 0x1p-23;

template <class Real>
inline constexpr int fraction_bits = is_double<Real> ? 52 : 23;

template <class Real>
STICTION_INLINE Real splat(double value) {
  Real lanes;
  fill(value, lanes);
  return lanes;
}

// The same in every lane, from a value and then its tangents.
template <class Real>
STICTION_INLINE Real splat_with_tangents(const double* values) {
  Real lanes = splat<Real>(values[0]);
  if constexpr (tangents<Real> != 0) {
    for (int k = 0; k < tangents<Real>; ++k) fill(values[1 + k], lanes.tangent[k]);
  }
  return lanes;
}

template <class Real>
STICTION_INLINE Real zero() {
  return splat<Real>(0.0);
}

template <class Real>
STICTION_INLINE Real infinity() {
  return splat<Real>(STICTION_INFINITY);
}

template <class Real>
STICTION_INLINE Real not_a_number() {
  return splat<Real>(STICTION_NAN);
}

template <class Real>
STICTION_INLINE Real narrow(const Wide<Real>& wide) {
  Real lanes;
  convert(wide, lanes);
  return lanes;
}

template <class Real>
STICTION_INLINE Real indicator(Mask<Real> mask) {
  return select(mask, splat<Real>(1.0), zero<Real>());
}

template <class Real>
STICTION_INLINE Mask<Real> no_lane() {
  return zero<Real>() > zero<Real>();
}

template <class Real>
STICTION_INLINE Bits<Real> sign_bit() {
  return bit_cast<Bits<Real>>(splat<Real>(-0.0));
}

template <class Real>
STICTION_INLINE Real abs(Real a) {
  return bit_cast<Real>(bit_cast<Bits<Real>>(a) & ~sign_bit<Real>());
}

template <class Real>
STICTION_INLINE Mask<Real> is_nan(Real a) {
  return a != a;  // NOLINT(misc-redundant-expression)
}

template <class Real>
STICTION_INLINE Mask<Real> is_finite(Real a) {
  return abs(a) < infinity<Real>();
}

// Zero for a finite number and NaN otherwise. Adding it stops a wall from hiding an infinity.
template <class Real>
STICTION_INLINE Real poison(Real a) {
  return a - a;  // NOLINT(misc-redundant-expression)
}

// `value` plus the poison of `by`.
template <class Real>
STICTION_INLINE Real poisoned(Real value, Real by) {
  return fma(zero<Real>(), by, value);
}

// min and max give NaN if either argument is NaN, and their first argument in a tie.
template <class Real>
STICTION_INLINE Real min(Real a, Real b) {
  return select(either(b < a, is_nan(b)), b, a);
}

template <class Real>
STICTION_INLINE Real max(Real a, Real b) {
  return select(either(b > a, is_nan(b)), b, a);
}

// Keeps a NaN in `a`. The bounds must be numbers.
template <class Real>
STICTION_INLINE Real clamp(Real a, Real lower, Real upper) {
  const Real raised = select(lower > a, lower, a);
  return select(upper < raised, upper, raised);
}

// `a` moved towards 0 by `amount`, but not past it.
template <class Real>
STICTION_INLINE Real shrink(Real a, Real amount) {
#if defined(__CUDA_ARCH__)
  // The same bits, with one comparison for the clamp's two.
  if constexpr (tangents<Real> == 0) {
    return select(::fabs(a) < amount, zero<Real>(), a - ::copysign(amount, a));
  }
#endif
  return a - clamp(a, -amount, amount);
}

template <class Real>
STICTION_INLINE Real sign(Real a) {
  return select(a > zero<Real>(), splat<Real>(1.0), select(a < zero<Real>(), splat<Real>(-1.0), a));
}

template <class Real>
STICTION_INLINE Real floor(Real a) {
  const Real all_integers = splat<Real>(1.0 / epsilon<Real>);
  const Real shift = select(a < zero<Real>(), -all_integers, all_integers);
  const Real nearest = (a + shift) - shift;
  return select(abs(a) < all_integers, nearest - indicator<Real>(nearest > a), a);
}

template <int Count, class Real>
STICTION_INLINE Real dot(const Real* a, const Real* b) {
  Real sum = a[0] * b[0];
  for (int i = 1; i < Count; ++i) sum = fma(a[i], b[i], sum);
  return sum;
}

// Written out. g++ turns a loop into a memcpy, which goes through integer registers, and which it
// cannot see through to drop.
template <int Count, class Real>
STICTION_INLINE void copy([[maybe_unused]] const Real* from, [[maybe_unused]] Real* to) {
  if constexpr (Count > 64) {
    for (int i = 0; i < Count; ++i) to[i] = from[i];
  } else if constexpr (Count > 1) {
    copy<Count / 2>(from, to);
    copy<Count - Count / 2>(from + Count / 2, to + Count / 2);
  } else if constexpr (Count == 1) {
    *to = *from;
  }
}

// Horner's rule, the highest power's coefficient first.
template <class Real, class... Lower>
STICTION_INLINE Real polynomial(Real x, double highest, Lower... lower) {
  Real sum = splat<Real>(highest);
  ((sum = fma(sum, x, splat<Real>(lower))), ...);
  return sum;
}

}  // namespace stiction::kernel
