// Newton's method from 0 for stiff equations, whose unknowns may differ widely in size. A lane that
// has converged stands still, and one that never does becomes NaN.
//
// The equations have
//   size, Matrix                          the number of unknowns, and a PivotedBand
//   linearise(unknowns, residual, matrix)
//   origin(i)                             what unknown i is added to
//   terms(unknowns, sizes)                the size of the terms in each residual
#pragma once

#include "kernels/solvers/pivoted_band.hpp"

namespace stiction::kernel {

template <class Equations, class Real>
STICTION_INLINE void solve_linear(const Equations& equations, Real* unknowns) {
  using Matrix = typename Equations::Matrix;
  Real residual[Equations::size];
  Real factors[Equations::size];
  Real matrix[Matrix::entries];
  for (int i = 0; i < Equations::size; ++i) unknowns[i] = zero<Real>();
  equations.linearise(unknowns, residual, matrix);
  Matrix::equilibrate(matrix, residual, factors);
  Matrix::solve(matrix, residual);
  for (int i = 0; i < Equations::size; ++i) unknowns[i] = -residual[i];
}

namespace damped {

// Whole steps are the quickest through a kink. If they have not converged, the search starts again
// and halves each step until the residual falls, which tames an exponential and breaks a cycle.
// That can stall where the residual has a minimum, so the last steps are whole again.
inline constexpr int first_damped = 12;
inline constexpr int last_damped = 200;
inline constexpr int max_iterations = 240;

// Until then, convergence is judged by the corrections alone, which is cheaper.
inline constexpr int first_look_at_rounding = 4;

// Far enough above underflow that multiplying by it is not slow.
template <class Real>
inline constexpr double least = is_double<Real> ? 0x1p-900 : 0x1p-100;

// What is negligible in any one of several sizes that add up to `total`, however small that one.
template <class Real>
STICTION_INLINE Real negligible(Real total) {
  return splat<Real>(is_double<Real> ? 0x1p-78 : 0x1p-35) * total + splat<Real>(2 * least<Real>);
}

// Whether each unknown is done. Its equation holds to rounding, which a `miss` of 0 marks, or its
// correction is about the root of the rounding error, so that what it leaves is rounding.
template <class Equations, class Real>
STICTION_INLINE Mask<Real> is_last_correction(const Equations& equations, const Real* unknowns,
                                              const Real* correction, const Real* miss) {
  Real total = zero<Real>();
  for (int i = 0; i < Equations::size; ++i) total = total + abs(unknowns[i]);
  Mask<Real> all = is_finite(total);
  for (int i = 0; i < Equations::size; ++i) {
    const Real allowed = splat<Real>(is_double<Real> ? 0x1p-30 : 0x1p-14) * abs(unknowns[i]) +
                         splat<Real>(epsilon<Real>) * abs(equations.origin(i));
    all = both(all,
               either(abs(correction[i]) <= allowed + negligible(total), miss[i] == zero<Real>()));
  }
  return all;
}

// Where terms cancel, as in 1 - exp(x) near 0, the corrections never get small.
template <class Equations, class Real>
STICTION_INLINE void forgive_rounding(const Equations& equations, const Real* unknowns,
                                      Real* miss) {
  Real sizes[Equations::size];
  equations.terms(unknowns, sizes);
  Real total = zero<Real>();
  for (const Real& size : sizes) total = total + size;
  for (int i = 0; i < Equations::size; ++i) {
    const Real rounding = splat<Real>(4 * epsilon<Real>) * sizes[i] + negligible(total);
    miss[i] = select(both(is_finite(total), miss[i] <= rounding), zero<Real>(), miss[i]);
  }
}

}  // namespace damped

// It always ends with a whole correction at the root, which makes a derivative carried along exact.
template <class Equations, class Real>
STICTION_INLINE void damped_newton(const Equations& equations, Real* unknowns) {
  using Matrix = typename Equations::Matrix;
  constexpr int size = Equations::size;

  // The last point that was accepted: the step from it, its equations' factors, and its residual.
  Real base[size];
  Real step[size];
  Real weights[size];
  Real misfit = infinity<Real>();
  Real part = splat<Real>(1.0);  // of that step, which is being tried
  for (int i = 0; i < size; ++i) unknowns[i] = base[i] = step[i] = weights[i] = zero<Real>();
  Mask<Real> searching = invert(no_lane<Real>());
  Mask<Real> found = no_lane<Real>();

  STICTION_ROLLED
  for (int iteration = 0; iteration < damped::max_iterations; ++iteration) {
    if (iteration == damped::first_damped) {
      for (int i = 0; i < size; ++i) unknowns[i] = select(searching, zero<Real>(), unknowns[i]);
    }
    Real residual[size];
    Real matrix[Matrix::entries];
    equations.linearise(unknowns, residual, matrix);
    Real miss[size];
    for (int i = 0; i < size; ++i) miss[i] = abs(residual[i]) + splat<Real>(damped::least<Real>);
    if (iteration >= damped::first_look_at_rounding) {
      damped::forgive_rounding(equations, unknowns, miss);
    }

    Real factors[size];
    Real correction[size];
    Matrix::equilibrate(matrix, residual, factors);
    copy<size>(residual, correction);
    Matrix::solve(matrix, correction);
    Real length = zero<Real>();
    for (const Real& change : correction) length = length + abs(change);
    const Real measure = dot<size>(factors, miss);
    const Mask<Real> converged =
        both(is_finite(measure), damped::is_last_correction(equations, unknowns, correction, miss));

    Mask<Real> accepted = is_finite(measure);
    if (iteration == 0) searching = accepted;
    Real next_part = splat<Real>(1.0);
    if (iteration > damped::first_damped && iteration <= damped::last_damped) {
      accepted = both(accepted, either(converged, dot<size>(weights, miss) < misfit));
      next_part = select(converged, next_part, min(next_part, part + part));
    }
    part = select(accepted, next_part, splat<Real>(0.5) * part);
    misfit = select(accepted, measure, misfit);
    for (int i = 0; i < size; ++i) {
      // Past a singular matrix, the residual itself is a step.
      const Real whole = select(is_finite(length), correction[i], residual[i]);
      base[i] = select(accepted, unknowns[i], base[i]);
      step[i] = select(accepted, whole, step[i]);
      weights[i] = select(accepted, factors[i], weights[i]);
      unknowns[i] = select(searching, base[i] - part * step[i], unknowns[i]);
    }
    found = either(found, both(searching, converged));
    searching = both(searching, invert(converged));
    if (!any(searching)) break;
  }
  for (int i = 0; i < size; ++i) unknowns[i] = select(found, unknowns[i], not_a_number<Real>());
}

}  // namespace stiction::kernel
