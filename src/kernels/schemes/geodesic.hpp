// A mass that slides on one surface with Coulomb friction: Bernardin's second-order equation on a
// manifold (thesis, 2004, (7.3) and (7.5)), for which the thesis gives no scheme.
//
// The free velocity is made tangent, and shortened by the friction of the load, which is the normal
// force plus the centrifugal one, and nothing once that is negative. A mass that sticks keeps its
// place to the bit. Any noise. Strong order 1.
#pragma once

#include "kernels/lanes/elementary.hpp"
#include "kernels/schemes/mechanical.hpp"

namespace stiction::kernel {

template <class Dynamics>
struct Geodesic {
  using Shared = Mechanical<Dynamics>;
  static constexpr int n = Shared::n;

  template <class Real>
  static STICTION_INLINE void advance(const Step<Real>& step, Real* x, const Real* dw,
                                      Real* reactions) {
    Real y[Shared::states];
    Real free[n];
    Real contact[3];  // the coefficient; the forces' load; the centrifugal load, or a sphere's
                      // radius
    copy<Shared::states>(x, y);
    Dynamics::kick(step.begin, x, dw, free);
    Dynamics::contact(step.begin, x, no_values<Real>(), contact);
    for (int i = 0; i < n; ++i) y[n + i] = free[i] = x[n + i] + free[i];
    Shared::clear(reactions);
    Shared::Motion::hold(step.begin, y, reactions);

    const Real h_mu = step.h * contact[0];
    const Real speed = sqrt(dot<n>(y + n, y + n));
    const Real left =
        Dynamics::is_sphere
            ? speed_on_sphere(speed, h_mu, contact[1], contact[2])
            : max(speed - h_mu * max(contact[1] + contact[2], zero<Real>()), zero<Real>());
    const Mask<Real> sticks = left == zero<Real>();
    const Real kept = left / speed;
    Real rest[2 * n];
    for (int i = 0; i < n; ++i) {
      rest[i] = x[i];
      rest[n + i] = zero<Real>();
      // A mass at rest with no friction would move if it were pushed, and so keeps its tangents.
      if constexpr (tangents<Real> != 0) {
        const Mask<Real> is_loose = both(speed == zero<Real>(), h_mu * contact[1] <= zero<Real>());
        rest[i] = select(is_loose, x[i] + step.h * y[n + i], rest[i]);
        rest[n + i] = select(is_loose, y[n + i] + zero<Real>(), rest[n + i]);
      }
      y[n + i] = select(sticks, rest[n + i], y[n + i] * kept);
    }
    Shared::move_internal(step, x, y, dw, y, reactions);
    if constexpr (Dynamics::is_sphere) {
      follow_great_circle(step.h, left, contact[2], y);
    } else {
      Shared::Motion::move(step.begin, step.h, y, reactions);
    }
    for (int i = 0; i < n; ++i) {
      y[i] = select(sticks, rest[i], y[i]);
      y[n + i] = select(sticks, rest[n + i], y[n + i]);
      constraint_reactions<Dynamics>(reactions)[i] = y[n + i] - free[i];
    }
    copy<Shared::states>(y, x);
    Shared::stretch(step.end, x);
  }

 private:
  // The root r of r + h_mu max(load + r^2 / radius, 0) = speed, which takes the centrifugal load
  // implicitly.
  template <class Real>
  static STICTION_INLINE Real speed_on_sphere(Real speed, Real h_mu, Real load, Real radius) {
    const Real excess = speed - h_mu * load;
    const Real sliding =
        (excess + excess) /
        (splat<Real>(1.0) + sqrt(splat<Real>(1.0) + splat<Real>(4.0) * h_mu * excess / radius));
    const Real moving = select(load * radius + speed * speed <= zero<Real>(), speed, sliding);
    return select(speed <= h_mu * max(load, zero<Real>()), zero<Real>(), moving);
  }

  template <class Real>
  static STICTION_INLINE void follow_great_circle(Real h, Real speed, Real radius, Real* y) {
    const Real rate = speed / radius;
    const Real cosine = cos(h * rate);
    const Real sine = sin(h * rate);
    const Real reach = sine / rate;
    for (int i = 0; i < n; ++i) {
      const Real position = y[i];
      y[i] = cosine * position + reach * y[n + i];
      y[n + i] = cosine * y[n + i] - (sine * rate) * position;
    }
    const Real scale = radius / sqrt(dot<n>(y, y));
    for (int i = 0; i < n; ++i) y[i] = scale * y[i];
  }
};

}  // namespace stiction::kernel
