// A round wall. Coefficients: the radius, then the centre.
#pragma once

#include "kernels/lanes/lanes.hpp"

namespace stiction::kernel {

template <int Dimension>
struct Ball {
  template <class Site, class Real>
  static STICTION_INLINE void resolve(const Site& site, Real* x) {
    const Real radius = site.c[0];
    const Real* centre = site.c + 1;
    Real offset[Dimension];
    for (int i = 0; i < Dimension; ++i) offset[i] = x[i] - centre[i];
    const Real distance = sqrt(dot<Dimension>(offset, offset));
    const Real scale = radius / distance + poison(distance);
    for (int i = 0; i < Dimension; ++i) {
      x[i] = select(distance <= radius, x[i], centre[i] + offset[i] * scale);
    }
  }
};

}  // namespace stiction::kernel
