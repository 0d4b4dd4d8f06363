// The logarithmic barrier, A(x) = -strength / x on x > 0. Coefficients: the strength.
#pragma once

#include "kernels/lanes/lanes.hpp"

namespace stiction::kernel {

struct Barrier {
  template <class Site, class Real>
  static STICTION_INLINE void resolve(const Site& site, Real* x) {
    const Real z = x[0];
    const Real push = site.h * site.c[0];
    // The two roots of x^2 - z x - push have the product -push. Taking the one of larger magnitude
    // first avoids cancellation.
    const Real larger = splat<Real>(0.5) * (abs(z) + sqrt(z * z + splat<Real>(4.0) * push));
    x[0] = select(z < zero<Real>(), push / larger, larger) + poison(larger);
  }

  template <class Site, class Real>
  static STICTION_INLINE Real reaction(const Site& site, Real x, Real remaining) {
    return select(x > zero<Real>(), site.h * site.c[0] / x, max(remaining, zero<Real>()));
  }
};

}  // namespace stiction::kernel
