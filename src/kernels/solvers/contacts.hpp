// The impulses of all contacts and friction laws in one step, by projected Gauss-Seidel sweeps
// (Moreau, 1988; Jean, 1999).
//
// A row is the rate of a gap, or a component of a slip. The Shape has `gaps`, then `lines` of
// friction with one row each, then `discs` with two. Its GapOf gives the gap whose impulse bounds
// each friction, or `gaps` for a law, whose bound is a force.
#pragma once

#include "kernels/laws/friction.hpp"
#include "kernels/solvers/complementarity.hpp"
#include "kernels/step.hpp"

namespace stiction::kernel {

inline constexpr int most_contact_sweeps = 200;

template <class Shape, class Real>
struct ContactProblem {
  static constexpr int gaps = Shape::gaps;
  static constexpr int frictions = Shape::lines + Shape::discs;
  static constexpr int rows = gaps + Shape::lines + 2 * Shape::discs;

  Real h;
  Real start[rows];  // the rows as the step begins
  Real free[rows];   // and at its end, with no impulse
  Real coupling[rows * rows];
  const Real* gap;  // these by gap
  const Real* restitution;
  const Real* sliding;  // these by friction
  const Real* holding;
  const Real* was_stuck;
  Real is_active[at_least_one<gaps>];  // 1 for those that are known to touch

  Real impulse[rows];  // a guess, and then the solution
  Real stuck[at_least_one<frictions>];

  Real diagonal[rows];  // these are set by solve()
  Real inverse[rows];

  // The gap that a friction's row belongs to, or `gaps`.
  static STICTION_INLINE constexpr int gap_of_row(int row) {
    const int own = row - gaps;
    return row < gaps ? row : gap_of(own < Shape::lines ? own : (own + Shape::lines) / 2);
  }

  // Gives the lanes that have not converged.
  STICTION_INLINE Mask<Real> solve() {
    for (Real& own : stuck) own = zero<Real>();
    for (int i = 0; i < rows; ++i) {
      const int disc = i - gaps - Shape::lines;
      diagonal[i] = disc < 0 ? coupling[i * rows + i] : diagonal_of_disc(i - disc % 2);
      inverse[i] = splat<Real>(1.0) / diagonal[i];
    }
    Mask<Real> going = invert(no_lane<Real>());
    STICTION_ROLLED
    for (int sweep = 0; sweep < most_contact_sweeps; ++sweep) {
      SweepChange<Real> change;
      for (int i = 0; i < gaps; ++i) push(i, change, going);
      for (int k = 0; k < Shape::lines; ++k) rub<1>(k, gaps + k, change, going);
      for (int k = 0; k < Shape::discs; ++k)
        rub<2>(Shape::lines + k, gaps + Shape::lines + 2 * k, change, going);
      // Redundant rows, as of two corners that stick, trade impulse for ever at about the
      // tolerance, with no effect on the motion.
      const double leeway = 2 * sweep < most_contact_sweeps ? 1 : 10;
      going = rows == 1 ? no_lane<Real>() : both(going, change.is_large(leeway));
      if (!any(going)) break;
    }
    return going;
  }

 private:
  static STICTION_INLINE constexpr int gap_of(int friction) { return Shape::GapOf::at(friction); }

  // A gap is active once the sweeps foresee that it closes. The gap alone would let rounding drop a
  // resting contact, and a test before the sweeps would miss what the other contacts do.
  STICTION_INLINE void push(int i, SweepChange<Real>& change, Mask<Real> going) {
    const Real rate = without_own<rows>(i, free, coupling, impulse);
    const Real reach = splat<Real>(0.25) * h * (splat<Real>(1.0) + restitution[i]);
    const Mask<Real> closes = fma(reach, start[i] + rate, gap[i]) <= zero<Real>();
    is_active[i] = select(closes, splat<Real>(1.0), is_active[i]);
    // Newton's law counts the start's rate even where it parts, or several impacts create energy.
    const Real approach = fma(restitution[i], start[i], rate);
    const Mask<Real> acts = both(is_active[i] != zero<Real>(), approach < zero<Real>());
    change.set(impulse[i], select(acts, -approach * inverse[i], zero<Real>()), diagonal[i], going);
  }

  // A disc's rows share the larger eigenvalue of their block. With a diagonal each, the force would
  // converge to a wrong direction.
  [[nodiscard]] STICTION_INLINE Real diagonal_of_disc(int row) const {
    const Real first = coupling[row * rows + row];
    const Real second = coupling[(row + 1) * rows + row + 1];
    const Real sum = first + second;
    const Real skew[2] = {(first - second) / sum,
                          splat<Real>(2.0) * coupling[row * rows + row + 1] / sum};
    return splat<Real>(0.5) * sum * (splat<Real>(1.0) + sqrt(dot<2>(skew, skew)));
  }

  template <int Size>
  STICTION_INLINE void rub(int friction, int row, SweepChange<Real>& change, Mask<Real> going) {
    Real slip[Size];
    for (int i = 0; i < Size; ++i) {
      slip[i] = without_own<rows>(row + i, free, coupling, impulse);
      if constexpr (Size > 1)
        slip[i] = fma(coupling[(row + i) * (rows + 1)] - diagonal[row], impulse[row + i], slip[i]);
    }
    const Mask<Real> slides =
        both(was_stuck[friction] == zero<Real>(), goes_on<Size>(start + row, slip));
    const Real bound = select(slides, sliding[friction], holding[friction]) *
                       (gap_of(friction) == gaps ? h : impulse[gap_of(friction)]);
    const Real speed = Size == 1 ? abs(slip[0]) : sqrt(dot<Size>(slip, slip));
    const Mask<Real> holds = speed <= bound * diagonal[row];
    for (int i = 0; i < Size; ++i) {
      const Real direction = Size == 1 ? sign(slip[0]) : slip[i] / speed;
      const Real value = select(holds, slip[i] * inverse[row], bound * direction);
      change.set(impulse[row + i], -value, diagonal[row], going);
    }
    // A row may be at its bound while redundant ones hold the body. Its slip is then a residual.
    const Mask<Real> rests =
        rows == Size ? holds : speed <= splat<Real>(1.001) * bound * diagonal[row];
    stuck[friction] =
        select(going, indicator<Real>(both(rests, bound > zero<Real>())), stuck[friction]);
  }
};

}  // namespace stiction::kernel
