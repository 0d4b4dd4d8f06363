// A flag-shaped loop, which returns to the origin, as OpenSees' SelfCentering. Its coefficient is
// the reserve on the way back.
#pragma once

#include "kernels/springs/stretch.hpp"

namespace stiction::kernel {

struct Flag {
  static constexpr int memory = 0;

  template <class Real>
  static STICTION_INLINE Real force(const SpringSite<Real>& site, Real* /*memory*/) {
    const Real centre = site.hardening * site.stretch;
    const Real elastic = site.stiffness * site.stretch - centre;
    return clamp(fma(site.stiffness, site.change, site.force),
                 centre + clamp(elastic, -site.reserve, site.c[0]),
                 centre + clamp(elastic, -site.c[0], site.reserve));
  }
};

}  // namespace stiction::kernel
