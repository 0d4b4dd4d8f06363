// A row of massless sites with dry friction, joined by springs (Bastien and Lamarque, 2009).
//
// The sites slip by d until the friction forces g = K (x + d) - F lie within their thresholds, each
// against its site's slip. That projects K x - F on the box in the metric of K^-1. Clamping would
// be wrong, because a site that slips loads its neighbours.
//
// Variables: the positions; if Loaded, each site's Brownian load; if Pulled, the position of the
// mass at the right end. Only the sites' positions change.
// Coefficients: the Sites + 1 stiffnesses, the thresholds, the forces, and where the right end is.
#pragma once

#include "kernels/lanes/lanes.hpp"

namespace stiction::kernel {

template <int Sites, bool Loaded, bool Pulled>
struct Chain {
  template <class Site, class Real>
  static STICTION_INLINE void resolve(const Site& site, Real* x) {
    Problem<Real> problem;
    problem.stiffness = site.c;
    problem.threshold = site.c + Sites + 1;
    const Real* force = problem.threshold + Sites;
    const Real end = Pulled ? x[Loaded ? 2 * Sites : Sites] : force[Sites];

    Mask<Real> searching = no_lane<Real>();
    Real lost = zero<Real>();
    Real left = zero<Real>();
    STICTION_UNROLL_ON_GPU(unrolled)
    for (int i = 0; i < Sites; ++i) {
      const Real* k = problem.stiffness + i;
      const Real right = i + 1 < Sites ? x[i + 1] : end;
      const Real load = Loaded ? force[i] + x[Sites + i] : force[i];
      problem.trial[i] = (k[1] * (x[i] - right) - k[0] * (left - x[i])) - load;
      problem.rounding[i] =
          splat<Real>(4 * epsilon<Real>) *
          (k[0] * (abs(left) + abs(x[i])) + k[1] * (abs(x[i]) + abs(right)) + abs(load));
      searching = either(searching, problem.excess(i, problem.trial[i]) > problem.rounding[i]);
      lost = lost + poison(problem.trial[i] + problem.threshold[i]);
      problem.slip[i] = zero<Real>();
      left = x[i];
    }
    if (any(searching)) lost = select(solve(problem, searching), not_a_number<Real>(), lost);
    STICTION_UNROLL_ON_GPU(unrolled)
    for (int i = 0; i < Sites; ++i) x[i] = (x[i] + problem.slip[i]) + lost;
  }

 private:
  static constexpr int unrolled = Sites <= 8 ? Sites : 1;
  static constexpr int max_passes = Sites * Sites + 16;

  template <class Real>
  struct Problem {
    const Real* stiffness;
    const Real* threshold;
    Real trial[Sites];     // the friction forces that would hold every site still
    Real rounding[Sites];  // in those
    Real side[Sites];      // of a slipping site's friction force, +1 or -1; 0 for one that sticks
    Real slip[Sites];

    [[nodiscard]] STICTION_INLINE Real excess(int site, Real force) const {
      return abs(force) - threshold[site];
    }
  };

  // Nested policy iteration, which ends because K is an M-matrix. A lane that has settled keeps its
  // sides, and so its slips. Gives the lanes that never settled.
  template <class Real>
  static STICTION_INLINE Mask<Real> solve(Problem<Real>& problem, Mask<Real> searching) {
    guess_sides(problem);
    STICTION_ROLLED
    for (int pass = 0; pass < max_passes; ++pass) {
      if (!any(searching)) break;
      searching = revise_sides(problem, find_slips(problem));
    }
    return searching;
  }

  // The sites that slipped in the last step are still at their thresholds. A run of them goes on if
  // one of its sites is pushed further, so under a smooth load this guess is nearly always right.
  template <class Real>
  static STICTION_INLINE void guess_sides(Problem<Real>& problem) {
    Real poised[Sites];
    Real neighbour = zero<Real>();
    STICTION_UNROLL_ON_GPU(unrolled)
    for (int i = 0; i < Sites; ++i) {
      const Real excess = problem.excess(i, problem.trial[i]);
      poised[i] = select(excess >= -problem.rounding[i], sign(problem.trial[i]), zero<Real>());
      neighbour = select(either(excess > problem.rounding[i], poised[i] == neighbour), poised[i],
                         zero<Real>());
      problem.side[i] = neighbour;
    }
    STICTION_UNROLL_ON_GPU(unrolled)
    for (int i = Sites - 2; i >= 0; --i) {
      problem.side[i] = select(poised[i] == problem.side[i + 1], poised[i], problem.side[i]);
    }
  }

  // Tridiagonal elimination over the slipping sites. A pivot is formed from springs in series, with
  // no subtraction, so very unequal springs cost no digits. Gives the force that the slips shed.
  template <class Real>
  static STICTION_INLINE Real find_slips(Problem<Real>& problem) {
    const Real one = splat<Real>(1.0);
    Real follows[Sites];  // the part of its right neighbour's slip that a site makes too
    Real lags = one;
    Real slip = zero<Real>();
    Real shed = zero<Real>();
    STICTION_UNROLL_ON_GPU(unrolled)
    for (int i = 0; i < Sites; ++i) {
      const Real* k = problem.stiffness + i;
      const Mask<Real> slips = problem.side[i] != zero<Real>();
      const Real to_the_left = k[0] * lags;
      const Real compliance = select(slips, one / (to_the_left + k[1]), zero<Real>());
      const Real change =
          select(slips, problem.side[i] * problem.threshold[i] - problem.trial[i], zero<Real>());
      shed = shed + abs(change);
      follows[i] = compliance * k[1];
      lags = select(slips, compliance * to_the_left, one);
      slip = compliance * (change + k[0] * slip);
      problem.slip[i] = slip;
    }
    STICTION_UNROLL_ON_GPU(unrolled)
    for (int i = Sites - 2; i >= 0; --i) {
      problem.slip[i] = problem.slip[i] + follows[i] * problem.slip[i + 1];
    }
    return shed;
  }

  // A site that slips with its friction sticks, and one held past its threshold slips. The negative
  // side changes only once the positive one has settled, since changing both can go in a circle.
  // Gives the lanes that changed.
  template <class Real>
  static STICTION_INLINE Mask<Real> revise_sides(Problem<Real>& problem, Real shed) {
    const Real solver_rounding = splat<Real>(16 * epsilon<Real>) * shed;
    Real wanted[Sites];
    Mask<Real> positive_changes = no_lane<Real>();
    Mask<Real> changes = no_lane<Real>();
    STICTION_UNROLL_ON_GPU(unrolled)
    for (int i = 0; i < Sites; ++i) {
      const Real side = problem.side[i];
      Real held = problem.trial[i];
      if (i > 0) held = held - problem.stiffness[i] * problem.slip[i - 1];
      if (i + 1 < Sites) held = held - problem.stiffness[i + 1] * problem.slip[i + 1];
      const Mask<Real> gives_way = problem.excess(i, held) > problem.rounding[i] + solver_rounding;
      wanted[i] = select(side == zero<Real>(), select(gives_way, sign(held), side),
                         select(side * problem.slip[i] > zero<Real>(), zero<Real>(), side));
      changes = either(changes, abs(wanted[i] - side) > zero<Real>());
      positive_changes = either(positive_changes, wanted[i] + side == splat<Real>(1.0));
    }
    if (!any(changes)) return changes;
    STICTION_UNROLL_ON_GPU(unrolled)
    for (int i = 0; i < Sites; ++i) {
      const Mask<Real> waits = both(positive_changes, wanted[i] + problem.side[i] < zero<Real>());
      problem.side[i] = select(waits, problem.side[i], wanted[i]);
    }
    return changes;
  }
};

}  // namespace stiction::kernel
