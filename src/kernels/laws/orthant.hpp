// Oblique reflection in an orthant (Harrison and Reiman, 1981): x = z + R y, where y_j pushes only
// while x_j is at its lower wall. Coefficients: the walls, then R by rows, with a unit diagonal.
#pragma once

#include "kernels/solvers/complementarity.hpp"

namespace stiction::kernel {

template <int Dimension>
struct Orthant {
  template <class Site, class Real>
  static STICTION_INLINE void resolve(const Site& site, Real* x) {
    constexpr int most_sweeps = 4000;
    const Real* lower = site.c;
    const Real* directions = site.c + Dimension;
    Real gaps[Dimension];
    Real none[Dimension];
    Real deepest = zero<Real>();
    for (int i = 0; i < Dimension; ++i) {
      gaps[i] = x[i] - lower[i];
      none[i] = zero<Real>();
      deepest = select(gaps[i] < deepest, gaps[i], deepest);
    }
    const Mask<Real> is_outside = deepest < zero<Real>();
    if (!any(is_outside)) return;
    Real y[Dimension];
    const Mask<Real> is_lost =
        solve_complementarity<Dimension>(gaps, directions, none, is_outside, most_sweeps, y);
    for (int i = 0; i < Dimension; ++i) {
      const Real pushed = without_own<Dimension>(i, x, directions, y);
      const Real inside = select(y[i] > zero<Real>(), lower[i], max(pushed, lower[i]));
      x[i] =
          select(is_lost, not_a_number<Real>(), select(is_outside, poisoned(inside, pushed), x[i]));
    }
  }
};

}  // namespace stiction::kernel
