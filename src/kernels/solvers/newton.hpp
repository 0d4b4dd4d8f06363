// Newton's method on all lanes at once. A lane that has converged stands still, so that its result
// does not depend on its neighbours, and one that never does becomes NaN.
#pragma once

#include "kernels/lanes/lanes.hpp"

namespace stiction::kernel {

enum class Steps {
  Any,
  MustShrink,  // a longer step than the last means no root nearby, and a far one would be wrong
};

// `correct(unknowns, correction)` gives what to subtract. The last correction is smaller than the
// unknowns by about the root of the rounding error, so what it leaves is rounding. `negligible` is
// a size of correction that is small enough even where the unknowns are zero.
template <int Size, Steps Rule = Steps::Any, class Real, class Correct>
STICTION_INLINE void newton(Real* unknowns, Real negligible, Correct correct) {
  constexpr int max_iterations = 40;
  const Real tolerance = splat<Real>(is_double<Real> ? 0x1p-30 : 0x1p-14);
  Mask<Real> searching = invert(no_lane<Real>());
  Real last_change = infinity<Real>();
  STICTION_ROLLED
  for (int iteration = 0; iteration < max_iterations; ++iteration) {
    Real correction[Size];
    correct(unknowns, correction);
    Real change = zero<Real>();
    Real size = zero<Real>();
    for (int i = 0; i < Size; ++i) {
      unknowns[i] = select(searching, unknowns[i] - correction[i], unknowns[i]);
      change = change + abs(correction[i]);
      size = size + abs(unknowns[i]);
    }
    searching = both(searching, change > tolerance * size + negligible);
    if constexpr (Rule == Steps::MustShrink) {
      const Mask<Real> is_lost = both(searching, change >= last_change);
      unknowns[0] = select(is_lost, not_a_number<Real>(), unknowns[0]);
      searching = both(searching, invert(is_lost));
      last_change = change;
    }
    if (!any(searching)) return;
  }
  unknowns[0] = select(searching, not_a_number<Real>(), unknowns[0]);
}

}  // namespace stiction::kernel
