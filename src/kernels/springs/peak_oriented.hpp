// Reloading aims at the largest stretch so far, through a pinching point, as in OpenSees'
// Hysteretic with no damage. Its coefficients are 1/k, the yield stretch, and the two pinching
// factors.
#pragma once

#include "kernels/springs/stretch.hpp"

namespace stiction::kernel {

struct PeakOriented {
  // For each direction, measured along it: the peak, and where the force last crossed 0.
  static constexpr int memory = 4;

  template <class Real>
  static STICTION_INLINE SpringResponse<Real> respond(const SpringSite<Real>& site, Real* kept) {
    const Mask<Real> is_back = site.change < zero<Real>();
    const auto along = [&](Real value) STICTION_LAMBDA { return select(is_back, -value, value); };
    const auto larger = [](Real a, Real b) STICTION_LAMBDA { return select(b > a, b, a); };
    const Real stretch = along(site.stretch);
    const Real change = along(site.change);
    const Real before = along(site.force);
    const Real peak = larger(larger(select(is_back, kept[2], kept[0]), site.c[1]), stretch);
    const Real crossing = select(before > zero<Real>(), select(is_back, kept[3], kept[1]),
                                 fma(-before, site.c[0], stretch - change));
    kept[0] = select(is_back, kept[0], peak);
    kept[1] = select(is_back, kept[1], crossing);
    kept[2] = select(is_back, peak, kept[2]);
    kept[3] = select(is_back, crossing, kept[3]);

    const Real top = fma(site.hardening, peak, site.reserve);
    const Real pinched = site.c[3] * top;
    const Real knee = fma(site.c[2], fma(pinched - top, site.c[0], peak) - crossing, crossing);
    const Mask<Real> is_early = stretch < knee;
    const Real from = select(is_early, crossing, knee);
    const Real low = select(is_early, zero<Real>(), pinched);
    const Real slope =
        (select(is_early, pinched, top) - low) / (select(is_early, knee, peak) - from);
    const Real reloading =
        select(stretch < peak, select(stretch > from, fma(slope, stretch - from, low), low), top);
    const Real elastic = fma(site.stiffness, change, before);
    const Real reloading_slope =
        select(stretch < peak, select(stretch > from, slope, zero<Real>()), site.hardening);
    return {along(select(reloading < elastic, reloading, elastic)),
            select(reloading < elastic, reloading_slope, site.stiffness)};
  }
};

}  // namespace stiction::kernel
