// A flag-shaped loop, which returns to the origin, as OpenSees' SelfCentering. Its coefficient is
// the reserve on the way back.
#pragma once

#include "kernels/springs/stretch.hpp"

namespace stiction::kernel {

struct Flag {
  static constexpr int memory = 0;

  template <class Real>
  static STICTION_INLINE SpringResponse<Real> respond(const SpringSite<Real>& site,
                                                      Real* /*memory*/) {
    const Real centre = site.hardening * site.stretch;
    const Real linear = site.stiffness * site.stretch - centre;
    const Real elastic = fma(site.stiffness, site.change, site.force) - centre;
    const Real excess = clamp(elastic, clamp(linear, -site.reserve, site.c[0]),
                              clamp(linear, -site.c[0], site.reserve));
    const Real on_bound = select(excess == linear, site.stiffness, site.hardening);
    return {centre + excess, select(excess == elastic, site.stiffness, on_bound)};
  }
};

}  // namespace stiction::kernel
