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
inline constexpr int last_damped = 120;
inline constexpr int max_iterations = 240;

// Until then, convergence is judged by the corrections alone, which is cheaper.
inline constexpr int first_look_at_rounding = 4;

// What is negligible in any one of several sizes that add up to `total`, however small that one.
template <class Real>
STICTION_INLINE Real negligible(Real total) {
  return splat<Real>(is_double<Real> ? 0x1p-78 : 0x1p-35) * total +
         splat<Real>(is_double<Real> ? 0x1p-1022 : 0x1p-126);
}

// Each correction is about the root of the rounding error, so what it leaves is rounding.
template <class Equations, class Real>
STICTION_INLINE Mask<Real> is_last_correction(const Equations& equations, const Real* unknowns,
                                              const Real* correction) {
  Real total = zero<Real>();
  for (int i = 0; i < Equations::size; ++i) total = total + abs(unknowns[i]);
  Mask<Real> all = is_finite(total);
  for (int i = 0; i < Equations::size; ++i) {
    const Real allowed = splat<Real>(is_double<Real> ? 0x1p-30 : 0x1p-14) * abs(unknowns[i]) +
                         splat<Real>(epsilon<Real>) * abs(equations.origin(i));
    all = both(all, abs(correction[i]) <= allowed + negligible(total));
  }
  return all;
}

// Where terms cancel, as in 1 - exp(x) near 0, the corrections never get small.
template <class Equations, class Real>
STICTION_INLINE Mask<Real> is_rounding(const Equations& equations, const Real* unknowns,
                                       const Real* residual) {
  Real sizes[Equations::size];
  equations.terms(unknowns, sizes);
  Real total = zero<Real>();
  for (const Real& size : sizes) total = total + size;
  Mask<Real> all = is_finite(total);
  for (int i = 0; i < Equations::size; ++i) {
    all = both(all,
               abs(residual[i]) <= splat<Real>(4 * epsilon<Real>) * sizes[i] + negligible(total));
  }
  return all;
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
    Mask<Real> converged = no_lane<Real>();
    if (iteration >= damped::first_look_at_rounding) {
      converged = damped::is_rounding(equations, unknowns, residual);
    }
    Real old_measure = zero<Real>();
    for (int i = 0; i < size; ++i) old_measure = old_measure + weights[i] * abs(residual[i]);

    Real factors[size];
    Real correction[size];
    Matrix::equilibrate(matrix, residual, factors);
    copy<size>(residual, correction);
    Matrix::solve(matrix, correction);
    Real measure = zero<Real>();
    Real length = zero<Real>();
    for (int i = 0; i < size; ++i) {
      measure = measure + abs(residual[i]);
      length = length + abs(correction[i]);
    }
    converged = either(converged, damped::is_last_correction(equations, unknowns, correction));

    Mask<Real> accepted = is_finite(measure);
    if (iteration == 0) searching = accepted;
    if (iteration > damped::first_damped && iteration <= damped::last_damped) {
      accepted = both(accepted, either(converged, old_measure < misfit));
    }
    misfit = select(accepted, measure, misfit);
    for (int i = 0; i < size; ++i) {
      // Past a singular matrix, the residual itself is a step.
      const Real whole = select(is_finite(length), correction[i], residual[i]);
      base[i] = select(accepted, unknowns[i], base[i]);
      step[i] = select(accepted, whole, splat<Real>(0.5) * step[i]);
      weights[i] = select(accepted, factors[i], weights[i]);
      unknowns[i] = select(searching, base[i] - step[i], unknowns[i]);
    }
    found = either(found, both(searching, converged));
    searching = both(searching, invert(converged));
    if (!any(searching)) break;
  }
  for (int i = 0; i < size; ++i) unknowns[i] = select(found, unknowns[i], not_a_number<Real>());
}

}  // namespace stiction::kernel
