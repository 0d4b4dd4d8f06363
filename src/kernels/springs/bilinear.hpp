// Kinematic hardening, as OpenSees' Steel01.
#pragma once

#include "kernels/springs/stretch.hpp"

namespace stiction::kernel {

struct Bilinear {
  static constexpr int memory = 0;

  template <class Real>
  static STICTION_INLINE Real force(const SpringSite<Real>& site, Real* /*memory*/) {
    const Real centre = site.hardening * site.stretch;
    return clamp(fma(site.stiffness, site.change, site.force), centre - site.reserve,
                 centre + site.reserve);
  }
};

}  // namespace stiction::kernel
