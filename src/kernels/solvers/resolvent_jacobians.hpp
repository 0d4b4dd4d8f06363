// The Jacobian of each law's resolvent, for solving the laws together with an implicit drift.
//
// ResolventJacobian<Kind>::at(site, z, y, jacobian) gives it by rows at z, whose image is y. At a
// kink either side will do.
#pragma once

#include "kernels/laws/ball.hpp"
#include "kernels/laws/barrier.hpp"
#include "kernels/laws/box.hpp"
#include "kernels/laws/friction.hpp"
#include "kernels/laws/graph.hpp"
#include "kernels/laws/monotone.hpp"
#include "kernels/laws/polyhedron.hpp"
#include "kernels/laws/resolve.hpp"

namespace stiction::kernel {

// A law without a formula here gets difference quotients. They steer Newton's method as well, to
// the same root, but cost a resolvent for each variable.
template <class Kind>
struct ResolventJacobian {
  template <class Use, class Real>
  static STICTION_INLINE void at(const Site<Use, Real>& site, const Real* z, const Real* y,
                                 Real* jacobian) {
    constexpr int count = Use::On::count;
    Real size = zero<Real>();
    for (int i = 0; i < count; ++i) size = size + abs(z[i]);
    const Real shift = splat<Real>(is_double<Real> ? 0x1p-26 : 0x1p-12) *
                       select(size > zero<Real>(), size, splat<Real>(1.0));
    STICTION_ROLLED
    for (int j = 0; j < count; ++j) {
      Real moved[count];
      copy<count>(z, moved);
      moved[j] = z[j] + shift;
      const Real rate = splat<Real>(1.0) / (moved[j] - z[j]);
      Kind::resolve(site, moved);
      for (int i = 0; i < count; ++i) jacobian[i * count + j] = (moved[i] - y[i]) * rate;
    }
  }
};

// across I + outer v v^T
template <int Dimension, class Real>
STICTION_INLINE void radial_jacobian(Real across, Real outer, const Real* v, Real* jacobian) {
  for (int i = 0; i < Dimension; ++i) {
    for (int j = 0; j < Dimension; ++j) {
      jacobian[i * Dimension + j] = (i == j ? across : zero<Real>()) + outer * v[i] * v[j];
    }
  }
}

template <>
struct ResolventJacobian<Box> {
  template <class Site, class Real>
  static STICTION_INLINE void at(const Site& /*site*/, const Real* z, const Real* y,
                                 Real* jacobian) {
    jacobian[0] = indicator<Real>(y[0] == z[0]);
  }
};

template <int Dimension>
struct ResolventJacobian<Friction<Dimension>> {
  template <class Site, class Real>
  static STICTION_INLINE void at(const Site& site, const Real* z, const Real* /*y*/,
                                 Real* jacobian) {
    const Real impulse = site.h * site.c[0];
    if constexpr (Dimension == 1) {
      jacobian[0] = indicator<Real>(abs(z[0]) >= impulse);
    } else {
      const Real square = dot<Dimension>(z, z);
      const Real speed = sqrt(square);
      const Mask<Real> slides = speed > impulse;
      const Real lost = select(slides, impulse / speed, indicator<Real>(impulse > zero<Real>()));
      radial_jacobian<Dimension>(splat<Real>(1.0) - lost,
                                 select(slides, lost / square, zero<Real>()), z, jacobian);
    }
  }
};

template <int Dimension>
struct ResolventJacobian<Ball<Dimension>> {
  template <class Site, class Real>
  static STICTION_INLINE void at(const Site& site, const Real* z, const Real* /*y*/,
                                 Real* jacobian) {
    Real offset[Dimension];
    for (int i = 0; i < Dimension; ++i) offset[i] = z[i] - site.c[1 + i];
    const Real square = dot<Dimension>(offset, offset);
    const Real distance = sqrt(square);
    const Mask<Real> outside = distance > site.c[0];
    const Real kept = select(outside, site.c[0] / distance, splat<Real>(1.0));
    radial_jacobian<Dimension>(kept, select(outside, -kept / square, zero<Real>()), offset,
                               jacobian);
  }
};

template <>
struct ResolventJacobian<Barrier> {
  template <class Site, class Real>
  static STICTION_INLINE void at(const Site& /*site*/, const Real* z, const Real* y,
                                 Real* jacobian) {
    jacobian[0] = select(y[0] > zero<Real>(), y[0] / ((y[0] - z[0]) + y[0]), zero<Real>());
  }
};

template <int Points>
struct ResolventJacobian<Graph<Points>> {
  template <class Site, class Real>
  static STICTION_INLINE void at(const Site& site, const Real* z, const Real* /*y*/,
                                 Real* jacobian) {
    Real run = site.c[2] - site.c[0];
    Real rise = site.c[3] - site.c[1];
    for (int i = 1; i < Points - 1; ++i) {
      const Real* point = site.c + 2 * i;
      const Mask<Real> past = z[0] >= point[0] + site.h * point[1];
      run = select(past, point[2] - point[0], run);
      rise = select(past, point[3] - point[1], rise);
    }
    jacobian[0] = run / (run + site.h * rise);
  }
};

template <>
struct ResolventJacobian<Monotone> {
  template <class Site, class Real>
  static STICTION_INLINE void at(const Site& site, const Real* /*z*/, const Real* y,
                                 Real* jacobian) {
    Real f[2];
    site.function(y, f);
    jacobian[0] = select(both(y[0] > site.c[1], y[0] < site.c[2]),
                         splat<Real>(1.0) / (splat<Real>(1.0) + site.h * f[1]), zero<Real>());
  }
};

// The projection onto the directions along all the faces that a point from outside has landed on.
template <int Dimension, int Faces>
struct ResolventJacobian<Polyhedron<Dimension, Faces>> {
  template <class Site, class Real>
  static STICTION_INLINE void at(const Site& site, const Real* z, const Real* y, Real* jacobian) {
    const Real rounding = splat<Real>(64 * epsilon<Real>);
    Real size = zero<Real>();
    Real moved = zero<Real>();
    for (int i = 0; i < Dimension; ++i) {
      size = size + abs(z[i]);
      moved = moved + abs(y[i] - z[i]);
    }
    radial_jacobian<Dimension>(splat<Real>(1.0), zero<Real>(), z, jacobian);
    STICTION_ROLLED
    for (int k = 0; k < Faces; ++k) {
      const Real* face = site.c + k * (Dimension + 1);
      const Mask<Real> touches =
          both(moved > zero<Real>(),
               dot<Dimension>(face, y) - face[Dimension] >= -rounding * (size + moved));
      Real free[Dimension];
      for (int i = 0; i < Dimension; ++i) free[i] = dot<Dimension>(jacobian + i * Dimension, face);
      const Real room = dot<Dimension>(free, free);
      const Real weight =
          select(both(touches, room > rounding), splat<Real>(1.0) / room, zero<Real>());
      for (int i = 0; i < Dimension * Dimension; ++i) {
        jacobian[i] = jacobian[i] - weight * free[i / Dimension] * free[i % Dimension];
      }
    }
  }
};

// Moves `jacobians` on past this law's.
template <class Use, class Real>
STICTION_INLINE void resolve_one_with_jacobian(const Step<Real>& step, const Real* old,
                                               const Real* gains, Real* y, Real*& jacobians) {
  constexpr int count = Use::On::count;
  Real given[count];
  Real own[count];
  Use::On::gather(gains, own);
  const Site<Use, Real> site({step.begin, step.end, step.h / own[0]}, old);
  Use::On::gather(y, given);
  copy<count>(given, own);
  Use::Kind::resolve(site, own);
  Use::On::scatter(own, y);
  ResolventJacobian<typename Use::Kind>::at(site, given, own, jacobians);
  jacobians += count * count;
}

// Applies the laws, each with the step divided by the gain that its variables have in common, and
// writes their Jacobians one after another.
template <class... Uses, class Real>
STICTION_INLINE void resolve_with_jacobians(List<Uses...> /*laws*/, const Step<Real>& step,
                                            const Real* old, const Real* gains, Real* y,
                                            Real* jacobians) {
  (resolve_one_with_jacobian<Uses>(step, old, gains, y, jacobians), ...);
}

}  // namespace stiction::kernel
