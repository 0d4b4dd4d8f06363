// Walls on one variable. Coefficients: the lower and the upper bound, either of which may be
// infinite.
#pragma once

#include "kernels/lanes/lanes.hpp"

namespace stiction::kernel {

struct Box {
  template <class Site, class Real>
  static STICTION_INLINE void resolve(const Site& site, Real* x) {
    x[0] = poisoned(clamp(x[0], site.c[0], site.c[1]), x[0]);
  }

  template <class Site, class Real>
  static STICTION_INLINE Real reaction(const Site& site, Real x, Real remaining) {
    return clamp(remaining, select(x >= site.c[1], -infinity<Real>(), zero<Real>()),
                 select(x <= site.c[0], infinity<Real>(), zero<Real>()));
  }
};

}  // namespace stiction::kernel
