// Dry friction, A(v) = threshold v / |v|, which at rest is any force up to the threshold.
// Coefficients: the threshold.
#pragma once

#include "kernels/lanes/lanes.hpp"

namespace stiction::kernel {

// Whether a slip keeps its direction. The product of two tiny slips could underflow.
template <int Dimension, class Real>
STICTION_INLINE Mask<Real> goes_on(const Real* before, const Real* after) {
  if constexpr (Dimension == 1) return sign(before[0]) * after[0] > zero<Real>();
  return dot<Dimension>(before, after) > zero<Real>();
}

template <int Dimension>
struct Friction {
  template <class Site, class Real>
  static STICTION_INLINE void resolve(const Site& site, Real* v) {
    const Real impulse = site.h * site.c[0];
    if constexpr (Dimension == 1) {
      v[0] = shrink(v[0], impulse);
    } else {
      const Real speed = sqrt(dot<Dimension>(v, v));
      const Real kept = select(speed <= impulse, zero<Real>(), (speed - impulse) / speed);
      for (int i = 0; i < Dimension; ++i) v[i] = v[i] * kept + zero<Real>();
    }
  }

  template <class Site, class Real>
  static STICTION_INLINE Real reaction(const Site& site, Real v, Real remaining) {
    const Real impulse = site.h * site.c[0];
    return select(v == zero<Real>(), clamp(remaining, -impulse, impulse), -impulse * sign(v));
  }
};

}  // namespace stiction::kernel
