// A monotone broken line, whose end segments extend. Coefficients: x and A at each point, in order.
#pragma once

#include "kernels/lanes/lanes.hpp"

namespace stiction::kernel {

template <int Points>
struct Graph {
  // The resolvent is the broken line through the points (x + hA, x). A jump in A is a flat piece of
  // it, on which the variable sticks exactly.
  template <class Site, class Real>
  static STICTION_INLINE void resolve(const Site& site, Real* x) {
    const Real z = x[0];
    Real segment[4];
    copy<4>(site.c, segment);
    for (int i = 1; i < Points - 1; ++i) {
      const Real* point = site.c + 2 * i;
      const Mask<Real> past = z >= point[0] + site.h * point[1];
      for (int j = 0; j < 4; ++j) segment[j] = select(past, point[j], segment[j]);
    }
    const Real run = segment[2] - segment[0];
    const Real slope = run / (run + site.h * (segment[3] - segment[1]));
    x[0] = segment[0] + (z - (segment[0] + site.h * segment[1])) * slope;
  }

  template <class Site, class Real>
  static STICTION_INLINE Real reaction(const Site& site, Real x, Real remaining) {
    Real least = infinity<Real>();
    Real most = -infinity<Real>();
    for (int i = 0; i < Points - 1; ++i) {
      const Real* point = site.c + 2 * i;
      const Real before = i == 0 ? -infinity<Real>() : zero<Real>();
      const Real after = i == Points - 2 ? infinity<Real>() : zero<Real>();
      const Mask<Real> jump = point[0] == point[2];
      const Mask<Real> on = both(x >= point[0] + before, x <= point[2] + after);
      const Real value = point[1] + (x - point[0]) * (point[3] - point[1]) / (point[2] - point[0]);
      least = select(on, min(least, select(jump, point[1] + before, value)), least);
      most = select(on, max(most, select(jump, point[3] + after, value)), most);
    }
    return clamp(remaining, -site.h * most, -site.h * least);
  }
};

}  // namespace stiction::kernel
