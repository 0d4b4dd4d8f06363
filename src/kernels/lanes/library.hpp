// Functions taken lane by lane from the platform's own library. They agree between kinds of
// hardware to rounding, not to the bit.
#pragma once

#include "kernels/lanes/lanes.hpp"

#if defined(__CUDA_ARCH__)
#define STICTION_LIBRARY(name) ::name
#else
#define STICTION_LIBRARY(name) __builtin_##name
#endif

namespace stiction::kernel {

template <class Real, class Function>
STICTION_INLINE Real each_lane(Function function, Real a, Real b = Real{}) {
  STICTION_ROLLED
  for (int i = 0; i < Lanes<Real>::width; ++i) {
    set_lane(a, i, static_cast<Scalar<Real>>(function(lane(a, i), lane(b, i))));
  }
  return a;
}

#define STICTION_FROM_LIBRARY(name)                                                  \
  template <class Real>                                                              \
  STICTION_INLINE Real name(Real a) {                                                \
    return each_lane([](double x, double) { return STICTION_LIBRARY(name)(x); }, a); \
  }

STICTION_FROM_LIBRARY(tan)
STICTION_FROM_LIBRARY(asin)
STICTION_FROM_LIBRARY(acos)
STICTION_FROM_LIBRARY(atan)
STICTION_FROM_LIBRARY(sinh)
STICTION_FROM_LIBRARY(cosh)
STICTION_FROM_LIBRARY(tanh)
STICTION_FROM_LIBRARY(erf)

template <class Real>
STICTION_INLINE Real atan2(Real y, Real x) {
  return each_lane([](double a, double b) { return STICTION_LIBRARY(atan2)(a, b); }, y, x);
}

template <class Real>
STICTION_INLINE Real pow(Real base, Real exponent) {
  return each_lane([](double a, double b) { return STICTION_LIBRARY(pow)(a, b); }, base, exponent);
}

}  // namespace stiction::kernel
