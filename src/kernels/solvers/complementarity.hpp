// The linear complementarity problem 0 <= gaps + coupling y, perpendicular to y >= 0, by projected
// Gauss-Seidel sweeps.
#pragma once

#include "kernels/lanes/lanes.hpp"

namespace stiction::kernel {

// Watches one sweep. What each row's unknown does to its own row measures all on one scale.
template <class Real>
class SweepChange {
 public:
  static STICTION_INLINE Real tolerance() { return splat<Real>(is_double<Real> ? 1e-6 : 1e-4); }

  // A lane that is not `going` keeps its value, so that it does not depend on its neighbours.
  STICTION_INLINE void set(Real& unknown, Real value, Real diagonal, Mask<Real> going) {
    change_ = max(change_, diagonal * abs(value - unknown));
    size_ = max(size_, diagonal * abs(value));
    unknown = select(going, value, unknown);
  }

  [[nodiscard]] STICTION_INLINE Mask<Real> is_large(double leeway = 1) const {
    return change_ > splat<Real>(leeway) * tolerance() * size_;
  }

 private:
  Real change_ = zero<Real>();
  Real size_ = zero<Real>();
};

// The row's value, less the part of its own unknown. The coupling lies by rows.
template <int Size, class Real>
STICTION_INLINE Real without_own(int row, const Real* values, const Real* coupling,
                                 const Real* unknowns) {
  Real sum = values[row];
  // The unknown that changed last comes last, so that the rest need not wait for it.
  for (int later = 1; later < Size; ++later) {
    const int j = (row + later) % Size;
    sum = fma(coupling[row * Size + j], unknowns[j], sum);
  }
  return sum;
}

// Solves on the lanes that are `going`, and gives those that have not converged. A row that
// `is_held`, by a 1, is an equation, whose unknown may be negative.
template <int Size, class Real>
STICTION_INLINE Mask<Real> solve_complementarity(const Real* gaps, const Real* coupling,
                                                 const Real* is_held, Mask<Real> going,
                                                 int most_sweeps, Real* y) {
  for (int i = 0; i < Size; ++i) y[i] = zero<Real>();
  STICTION_ROLLED
  for (int sweep = 0; sweep < most_sweeps; ++sweep) {
    SweepChange<Real> change;
    for (int i = 0; i < Size; ++i) {
      const Real gap = without_own<Size>(i, gaps, coupling, y);
      const Real diagonal = coupling[i * Size + i];
      const Mask<Real> acts = either(gap < zero<Real>(), is_held[i] != zero<Real>());
      change.set(y[i], select(acts, -gap / diagonal, zero<Real>()), diagonal, going);
    }
    going = Size == 1 ? no_lane<Real>() : both(going, change.is_large());
    if (!any(going)) break;
  }
  return going;
}

}  // namespace stiction::kernel
