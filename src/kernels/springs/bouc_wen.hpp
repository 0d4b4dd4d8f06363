// Bouc and Wen's smooth loop: dz = (1 - |z|^n (gamma + beta sign(z du))) k du / Y, by the midpoint
// rule. Its coefficients are k/Y, n, beta, gamma, and the longest change of k u / Y in one substep.
#pragma once

#include "kernels/lanes/elementary.hpp"
#include "kernels/springs/stretch.hpp"

namespace stiction::kernel {

// `Power` is n where that is 1 or 2, and otherwise 0.
template <int Power>
struct BoucWen {
  static constexpr int memory = 1;

  // Whole substeps and then the rest, so that the force is continuous in the stretch.
  template <class Real>
  static STICTION_INLINE SpringResponse<Real> respond(const SpringSite<Real>& site, Real* kept) {
    const Real longest = site.c[4];
    Real left = site.c[0] * site.change;
    left = select(abs(left) < splat<Real>(most_substeps) * longest, left, not_a_number<Real>());
    Real z = kept[0];
    Mask<Real> goes_on = invert(no_lane<Real>());
    STICTION_ROLLED
    while (any(goes_on)) {
      const Real part = clamp(left, -longest, longest);
      const Real midway = fma(splat<Real>(0.5) * part, slope(site, z, part), z);
      z = select(goes_on, fma(part, slope(site, midway, part), z), z);
      goes_on = abs(left) > longest;
      left = left - part;
    }
    kept[0] = z;
    return {fma(site.reserve, z, site.hardening * site.stretch),
            fma(site.reserve * site.c[0], slope(site, z, site.change), site.hardening)};
  }

 private:
  static constexpr double most_substeps = 100'000;

  template <class Real>
  static STICTION_INLINE Real slope(const SpringSite<Real>& site, Real z, Real change) {
    Real size = abs(z);
    if constexpr (Power == 2) size = z * z;
    if constexpr (Power == 0) size = select(size > zero<Real>(), exp(site.c[1] * log(size)), size);
    const Real shape =
        select(z * change < zero<Real>(), site.c[3] - site.c[2], site.c[3] + site.c[2]);
    return fma(-size, shape, splat<Real>(1.0));
  }
};

}  // namespace stiction::kernel
