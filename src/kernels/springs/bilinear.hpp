// Kinematic hardening, as OpenSees' Steel01.
#pragma once

#include "kernels/springs/stretch.hpp"

namespace stiction::kernel {

struct Bilinear {
  static constexpr int memory = 0;

  template <class Real>
  static STICTION_INLINE SpringResponse<Real> respond(const SpringSite<Real>& site,
                                                      Real* /*memory*/) {
    const Real centre = site.hardening * site.stretch;
    const Real elastic = fma(site.stiffness, site.change, site.force);
    const Real force = clamp(elastic, centre - site.reserve, centre + site.reserve);
    const Real yielded = select(site.hardening > zero<Real>(), site.hardening, zero<Real>());
    return {force, select(force == elastic, site.stiffness, yielded)};
  }
};

}  // namespace stiction::kernel
