// Dry friction on the slip v - offset, with a higher threshold at rest. A slip that would reverse
// within a step has come to rest on the way, and must overcome that threshold too.
// Coefficients: the sliding threshold, the static one, and each variable's offset.
#pragma once

#include "kernels/laws/friction.hpp"

namespace stiction::kernel {

template <int Dimension>
struct StickSlip {
  template <class Site, class Real>
  static STICTION_INLINE void resolve(const Site& site, Real* v) {
    // A slip of rounding has a sign, which would release a body that should hold.
    Real before[Dimension];
    Real coefficients[2 + Dimension];
    site.at_begin(before, coefficients);
    Real slip[Dimension];
    for (int i = 0; i < Dimension; ++i) {
      const Real last = before[i] - coefficients[2 + i];
      const Real rounding = splat<Real>(4 * epsilon<Real>) * abs(before[i]);
      before[i] = select(abs(last) <= rounding, zero<Real>(), last);
      slip[i] = v[i] - site.c[2 + i];
    }
    const Threshold<Real> threshold{
        site.h, {select(goes_on<Dimension>(before, slip), site.c[0], site.c[1])}};
    Friction<Dimension>::resolve(threshold, slip);
    for (int i = 0; i < Dimension; ++i) v[i] = site.c[2 + i] + slip[i];
  }

  template <class Site, class Real>
  static STICTION_INLINE Real reaction(const Site& site, Real v, Real remaining) {
    const Real slip = v - site.c[2];
    const Threshold<Real> threshold{site.h, {select(slip == zero<Real>(), site.c[1], site.c[0])}};
    return Friction<1>::reaction(threshold, slip, remaining);
  }

 private:
  template <class Real>
  struct Threshold {
    Real h;
    Real c[1];
  };
};

}  // namespace stiction::kernel
