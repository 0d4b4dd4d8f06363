// A smooth increasing function f, taken implicitly: the root of y - z + h f(y), by Newton's method
// kept inside a bracket. A root that is not found, or at which f falls, fails the path.
//
// Coefficients: the first guess, and the bounds of any box on the same variable, outside which f
// need not exist. site.function gives f and its derivative.
#pragma once

#include "kernels/lanes/lanes.hpp"

namespace stiction::kernel {

struct Monotone {
  static constexpr int max_iterations = 200;

  template <class Site, class Real>
  static STICTION_INLINE void resolve(const Site& site, Real* x) {
    const Real z = x[0];
    const Real lower = site.c[1];
    const Real upper = site.c[2];
    const Real rounding = splat<Real>(2 * epsilon<Real>);
    const Real half = splat<Real>(0.5);
    Real y = clamp(site.c[0], lower, upper);
    Real defined = y;  // the latest point at which f exists
    Real below = -infinity<Real>();
    Real above = infinity<Real>();
    Real last_move = infinity<Real>();
    Real move_before = infinity<Real>();
    Real root = not_a_number<Real>();
    Real stretch = splat<Real>(1.0);
    Mask<Real> searching = both(is_finite(z), is_finite(y));
    STICTION_ROLLED
    for (int iteration = 0; iteration < max_iterations; ++iteration) {
      if (!any(searching)) break;
      Real f[2];
      site.function(&y, f);
      const Real residual = (y - z) + site.h * f[0];
      const Real slope = splat<Real>(1.0) + site.h * f[1];
      const Mask<Real> lost = is_nan(residual);
      const Mask<Real> too_high = either(residual > zero<Real>(), both(lost, y > defined));
      if (iteration == 0) searching = both(searching, invert(lost));
      above = select(too_high, y, above);
      below = select(too_high, below, y);
      defined = select(lost, defined, y);

      const Real size = abs(y) + abs(z);
      const Real newton_move = -residual / slope;
      const Mask<Real> converged =
          either(abs(residual) <= rounding * size,
                 both(is_finite(slope), abs(newton_move) <= rounding * abs(y)));
      const Mask<Real> at_wall =
          either(both(y <= lower, too_high), both(y >= upper, residual < zero<Real>()));
      const Mask<Real> closed = above - below <= rounding * size;
      const Mask<Real> done = both(searching, either(converged, either(at_wall, closed)));
      const Mask<Real> falls = slope < splat<Real>(1 - 64 * epsilon<Real>);
      root = select(both(done, invert(falls)), defined, root);
      searching = both(searching, invert(done));

      const Real newton = y + newton_move;
      const Mask<Real> fast =
          both(both(newton > below, newton < above), abs(newton_move) <= half * move_before);
      // Until there is a bracket, the strides start at the problem's own size and grow ever faster.
      const Real reach = select(size > zero<Real>(), stretch * size, abs(residual));
      stretch = stretch + stretch;
      const Real middle = clamp(half * (below + above), y - reach, y + reach);
      const Real next = clamp(select(fast, newton, middle), lower, upper);
      move_before = last_move;
      last_move = abs(next - y);
      y = next;
    }
    if constexpr (tangents<Real> != 0) root = with_implicit_tangents(site, z, root);
    x[0] = root;
  }

  // The search's own derivatives are those of its guesses. One step of Newton's from the root has
  // the root's, unless a wall holds it there.
  template <class Site, class Real>
  static STICTION_INLINE Real with_implicit_tangents(const Site& site, Real z, Real root) {
    Real f[2];
    site.function(&root, f);
    Real free = root - ((root - z) + site.h * f[0]) / (splat<Real>(1.0) + site.h * f[1]);
    free = clamp(free, site.c[1], site.c[2]);
    free.value = root.value;
    return free;
  }

  template <class Site, class Real>
  static STICTION_INLINE Real reaction(const Site& site, Real x, Real /*remaining*/) {
    Real f[2];
    site.function(&x, f);
    return -site.h * f[0];
  }
};

}  // namespace stiction::kernel
