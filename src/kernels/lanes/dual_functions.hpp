// The derivatives of the lanes layer's functions. At a kink, abs and hypot have the slope 0.
#pragma once

#include "kernels/lanes/dual.hpp"
#include "kernels/lanes/elementary.hpp"

namespace stiction::kernel {

template <class Plain, int N>
STICTION_INLINE Dual<Plain, N> chain(const Dual<Plain, N>& inner, Plain value, Plain derivative) {
  return make_dual<N>(value, [&](int k) { return derivative * inner.tangent[k]; });
}

// For a derivative that may be infinite, as a root's at 0. What does not move stays still.
template <class Plain, int N>
STICTION_INLINE Dual<Plain, N> chain_steeply(const Dual<Plain, N>& inner, Plain value,
                                             Plain derivative) {
  return make_dual<N>(value, [&](int k) {
    return select(inner.tangent[k] == zero<Plain>(), zero<Plain>(), derivative * inner.tangent[k]);
  });
}

template <class Plain, int N>
STICTION_INLINE Dual<Plain, N> abs(Dual<Plain, N> a) {
  return chain(a, abs(a.value), sign(a.value));
}

template <class Plain, int N>
STICTION_INLINE Dual<Plain, N> sign(Dual<Plain, N> a) {
  return chain(a, sign(a.value), zero<Plain>());
}

template <class Plain, int N>
STICTION_INLINE Dual<Plain, N> floor(Dual<Plain, N> a) {
  return chain(a, floor(a.value), zero<Plain>());
}

template <class Plain, int N>
STICTION_INLINE Dual<Plain, N> sqrt(Dual<Plain, N> a) {
  const Plain y = sqrt(a.value);
  return chain_steeply(a, y, splat<Plain>(0.5) / y);
}

template <class Plain, int N>
STICTION_INLINE Dual<Plain, N> exp(Dual<Plain, N> a) {
  const Plain y = exp(a.value);
  return chain(a, y, y);
}

template <class Plain, int N>
STICTION_INLINE Dual<Plain, N> log(Dual<Plain, N> a) {
  return chain(a, log(a.value), splat<Plain>(1.0) / a.value);
}

template <class Plain, int N>
STICTION_INLINE Dual<Plain, N> log10(Dual<Plain, N> a) {
  return chain(a, log10(a.value), splat<Plain>(0.4342944819032518) / a.value);
}

template <class Plain, int N>
STICTION_INLINE Dual<Plain, N> log1p(Dual<Plain, N> a) {
  return chain(a, log1p(a.value), splat<Plain>(1.0) / (splat<Plain>(1.0) + a.value));
}

template <class Plain, int N>
STICTION_INLINE Dual<Plain, N> expm1(Dual<Plain, N> a) {
  return chain(a, expm1(a.value), exp(a.value));
}

template <class Plain, int N>
STICTION_INLINE Dual<Plain, N> exprel(Dual<Plain, N> a, Dual<Plain, N> order) {
  return chain(a, exprel(a.value, order.value), exprel(a.value, order.value + splat<Plain>(1.0)));
}

template <class Plain, int N>
STICTION_INLINE Dual<Plain, N> hypot(Dual<Plain, N> a, Dual<Plain, N> b) {
  const Plain length = hypot(a.value, b.value);
  const Plain divisor = select(length == zero<Plain>(), splat<Plain>(1.0), length);
  return chain(a, length, a.value / divisor) + chain(b, zero<Plain>(), b.value / divisor);
}

template <class Plain, int N>
STICTION_INLINE Dual<Plain, N> sin(Dual<Plain, N> a) {
  return chain(a, sin(a.value), cos(a.value));
}

template <class Plain, int N>
STICTION_INLINE Dual<Plain, N> cos(Dual<Plain, N> a) {
  return chain(a, cos(a.value), -sin(a.value));
}

template <class Plain, int N>
STICTION_INLINE Dual<Plain, N> tan(Dual<Plain, N> a) {
  const Plain y = tan(a.value);
  return chain(a, y, splat<Plain>(1.0) + y * y);
}

template <class Plain, int N>
STICTION_INLINE Dual<Plain, N> asin(Dual<Plain, N> a) {
  return chain_steeply(a, asin(a.value),
                       splat<Plain>(1.0) / sqrt(splat<Plain>(1.0) - a.value * a.value));
}

template <class Plain, int N>
STICTION_INLINE Dual<Plain, N> acos(Dual<Plain, N> a) {
  return chain_steeply(a, acos(a.value),
                       splat<Plain>(-1.0) / sqrt(splat<Plain>(1.0) - a.value * a.value));
}

template <class Plain, int N>
STICTION_INLINE Dual<Plain, N> atan(Dual<Plain, N> a) {
  return chain(a, atan(a.value), splat<Plain>(1.0) / (splat<Plain>(1.0) + a.value * a.value));
}

template <class Plain, int N>
STICTION_INLINE Dual<Plain, N> sinh(Dual<Plain, N> a) {
  return chain(a, sinh(a.value), cosh(a.value));
}

template <class Plain, int N>
STICTION_INLINE Dual<Plain, N> cosh(Dual<Plain, N> a) {
  return chain(a, cosh(a.value), sinh(a.value));
}

template <class Plain, int N>
STICTION_INLINE Dual<Plain, N> tanh(Dual<Plain, N> a) {
  const Plain y = tanh(a.value);
  return chain(a, y, splat<Plain>(1.0) - y * y);
}

template <class Plain, int N>
STICTION_INLINE Dual<Plain, N> erf(Dual<Plain, N> a) {
  const Plain two_over_root_pi = splat<Plain>(1.1283791670955126);
  return chain(a, erf(a.value), two_over_root_pi * exp(-(a.value * a.value)));
}

template <class Plain, int N>
STICTION_INLINE Dual<Plain, N> atan2(Dual<Plain, N> y, Dual<Plain, N> x) {
  const Plain square = x.value * x.value + y.value * y.value;
  Dual<Plain, N> angle = chain_steeply(y, zero<Plain>(), x.value / square) -
                         chain_steeply(x, zero<Plain>(), y.value / square);
  angle.value = atan2(y.value, x.value);
  return angle;
}

template <class Plain, int N>
STICTION_INLINE Dual<Plain, N> pow(Dual<Plain, N> base, Dual<Plain, N> exponent) {
  const Plain value = pow(base.value, exponent.value);
  const Plain by_base = exponent.value * pow(base.value, exponent.value - splat<Plain>(1.0));
  const Plain by_exponent = select(value == zero<Plain>(), value, value * log(base.value));
  Dual<Plain, N> power =
      chain_steeply(base, value, by_base) + chain_steeply(exponent, value, by_exponent);
  power.value = value;
  return power;
}

}  // namespace stiction::kernel
