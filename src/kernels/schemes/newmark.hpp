// Newmark's average acceleration method (1959), which is the trapezoid rule. With the linear forces
// -K q - C v, the others g, and the step's mean velocity w,
//   (M + h C / 2 + h^2 K / 4) w = M v - h K q / 2 + h (g + g') / 4 + noise / 2,
//   q' = q + h w,   v' = 2 w - v.
// It iterates on g' with one factorisation. Within a narrow band, where that is cheap to renew, it
// follows the springs' tangents by Newton's method.
//
// Any noise, taken at the old state; no laws. Order 2 without noise, and otherwise strong order 1.
// Stable at any step, with no numerical damping. An iteration that does not converge fails the
// path.
#pragma once

#include "kernels/schemes/mechanical.hpp"
#include "kernels/solvers/banded.hpp"

namespace stiction::kernel {

template <class Dynamics>
struct Newmark {
  using Shared = Mechanical<Dynamics>;
  static constexpr int n = Shared::n;
  static constexpr int states = Shared::states;
  static constexpr int internal = Shared::internal;
  using System = Banded<n, Dynamics::band>;

  // The step's length, and its matrix: as it is for Newton's method, and otherwise factorised.
  static constexpr int remembered = 1 + System::entries;
  static constexpr bool remembers_no_state = true;

  template <class Real>
  static STICTION_INLINE void remember(const Instant<Real>& /*at*/, const Real* /*x*/, Real* kept) {
    kept[0] = zero<Real>();
  }

  template <class Real>
  static STICTION_INLINE void advance(const Step<Real>& step, Real* x, const Real* dw,
                                      Real* /*reactions*/) {
    Real own[remembered];
    Real* kept = step.remembered != nullptr ? step.remembered : own;
    const Real* matrix = kept + 1;
    if (step.remembered == nullptr || any(kept[0] != step.h)) {
      kept[0] = step.h;
      assemble(step, kept + 1);
      if constexpr (!follows_tangents) System::factorise(kept + 1);
    }
    Real known[n + internal];
    Dynamics::known_part(step.begin, x, dw, known);
    if constexpr (Dynamics::has_mass_table)
      add_product(Dynamics::mass_table(), splat<Real>(1.0), x + n, known);
    if constexpr (Dynamics::has_stiffness_table)
      add_product(Dynamics::stiffness_table(), splat<Real>(-0.5) * step.h, x, known);

    Real y[states];
    copy<2 * n + internal>(x, y);
    Real mean[n];
    copy<n>(x + n, mean);
    if constexpr (Dynamics::is_linear) {
      find_right_side(step, known, y, mean);
      System::substitute(matrix, mean);
      move(step, x, mean, y);
    } else {
      iterate(step, x, known, matrix, mean, y);
    }
    copy<states / 2>(y, x);
    copy<states - states / 2>(y + states / 2, x + states / 2);
  }

 private:
  static constexpr int most_passes = 1000;
  // Newton's method can circle about a kink, where the initial stiffness always converges.
  static constexpr int most_newton_passes = 8;
  static constexpr bool follows_tangents = Dynamics::followed_springs > 0;

  // The tables are matrices of many plain numbers, in the layout of the System. The rest of the
  // matrix is generated, within a band of its own.
  template <class Real>
  static STICTION_INLINE void assemble(const Step<Real>& step, Real* matrix) {
    using Rest = Banded<n, Dynamics::generated_band>;
    Real terms[3 + Rest::entries];
    Dynamics::system(step.begin, no_values<Real>(), &step.h, terms);
    if constexpr (Dynamics::generated_band == Dynamics::band) {
      copy<Rest::entries>(terms + 3, matrix);
    } else {
      STICTION_ROLLED
      for (int k = 0; k < System::entries; ++k) matrix[k] = zero<Real>();
      STICTION_ROLLED
      for (int i = 0; i < n; ++i) {
        for (int j = Rest::first_near(i); j <= Rest::last_near(i); ++j)
          System::row(matrix, i)[j] = Rest::row(terms + 3, i)[j];
      }
    }
    if constexpr (Dynamics::has_mass_table) add_table(Dynamics::mass_table(), terms[0], matrix);
    if constexpr (Dynamics::has_stiffness_table)
      add_table(Dynamics::stiffness_table(), terms[1], matrix);
    if constexpr (Dynamics::has_damping_table)
      add_table(Dynamics::damping_table(), terms[2], matrix);
  }

  template <class Real>
  static STICTION_INLINE void add_table(const double* table, Real weight, Real* matrix) {
    STICTION_ROLLED
    for (int k = 0; k < System::entries; ++k)
      matrix[k] = fma(weight, splat<Real>(table[k]), matrix[k]);
  }

  // The table is symmetric, and going by columns leaves the sums independent.
  template <class Real>
  static STICTION_INLINE void add_product(const double* table, Real weight, const Real* vector,
                                          Real* sums) {
    STICTION_ROLLED
    for (int j = 0; j < n; ++j) {
      const double* column = System::row(table, j);
      const Real factor = weight * vector[j];
      for (int i = System::first_near(j); i <= System::last_near(j); ++i)
        sums[i] = fma(splat<Real>(column[i]), factor, sums[i]);
    }
  }

  template <class Real>
  static STICTION_INLINE void move(const Step<Real>& step, const Real* x, const Real* mean,
                                   Real* y) {
    for (int i = 0; i < n; ++i) {
      y[i] = fma(step.h, mean[i], x[i]);
      y[n + i] = mean[i] + (mean[i] - x[n + i]);
    }
  }

  // And then the internal variables' new values.
  template <class Real>
  static STICTION_INLINE void find_right_side(const Step<Real>& step, const Real* known,
                                              const Real* y, Real* right) {
    Dynamics::other_forces(step.end, y, no_values<Real>(), right);
    for (int i = 0; i < n + internal; ++i)
      right[i] = fma(splat<Real>(i < n ? 0.25 : 0.5) * step.h, right[i], known[i]);
  }

  // Gives the mean velocities after one step of Newton's method. `arguments` are h and the springs'
  // softening.
  template <class Real>
  static STICTION_INLINE void follow_tangents(const Step<Real>& step, const Real* matrix,
                                              const Real* arguments, const Real* mean,
                                              Real* factors, Real* residual) {
    Dynamics::softening(step.begin, no_values<Real>(), arguments, factors);
    System::each_row([&](int i) STICTION_LAMBDA {
      for (int j = System::first_near(i); j <= System::last_near(i); ++j)
        System::row(factors, i)[j] = System::row(matrix, i)[j] - System::row(factors, i)[j];
    });
    System::solve(factors, residual);
    for (int i = 0; i < n; ++i) residual[i] = mean[i] + residual[i];
  }

  // It ends when the velocities would move by a small share of their change over the step. A lane
  // that has converged keeps its unknowns, and so gets the same state again.
  template <class Real>
  static STICTION_INLINE void iterate(const Step<Real>& step, const Real* x, const Real* known,
                                      const Real* matrix, Real* mean, Real* y) {
    const Real tolerance = splat<Real>(is_double<Real> ? 0x1p-26 : 0x1p-13);
    const Real rounding = splat<Real>(8 * epsilon<Real>);
    Real reach = zero<Real>();
    for (int i = 0; i < n; ++i) reach = reach + fma(step.h, abs(x[n + i]), abs(x[i]));
    const Real negligible = rounding * reach / step.h;
    Real renewed[follows_tangents ? System::entries : 1] = {};
    const Real* factors = follows_tangents ? renewed : matrix;
    Real last[n] = {};  // the right side that gave the unknowns
    Mask<Real> searching = invert(no_lane<Real>());
    STICTION_ROLLED
    for (int pass = 0; pass < most_passes; ++pass) {
      Real arguments[1 + Dynamics::followed_springs];
      move(step, x, mean, y);
      stretch_springs<typename Dynamics::Springs>(step.end, x, y,
                                                  follows_tangents ? arguments + 1 : nullptr);
      Real right[n + internal];
      find_right_side(step, known, y, right);
      if constexpr (follows_tangents) System::multiply(matrix, mean, last);
      if (pass > 0) {
        Real change = zero<Real>();
        Real size = zero<Real>();
        for (int i = 0; i < n; ++i) {
          change = fma(abs(right[i] - last[i]), abs(System::row(factors, i)[i]), change);
          size = size + abs(mean[i] - x[n + i]);
        }
        Mask<Real> moves = change > fma(tolerance, size, negligible);
        for (int i = 0; i < internal; ++i) {
          const Real own = right[n + i];
          moves = either(moves, abs(own - y[2 * n + i]) >
                                    fma(tolerance, abs(own - x[2 * n + i]), rounding * abs(own)));
        }
        searching = both(searching, moves);
        // A NaN ends the search too, and must reach the state.
        y[0] = poisoned(y[0], change);
        if (!any(searching)) return;
      }
      if constexpr (follows_tangents) {
        arguments[0] = pass < most_newton_passes ? step.h : zero<Real>();
        for (int i = 0; i < n; ++i) right[i] = right[i] - last[i];
        follow_tangents(step, matrix, arguments, mean, renewed, right);
      } else {
        copy<n>(right, last);
        System::substitute(matrix, right);
      }
      for (int i = 0; i < n; ++i) mean[i] = select(searching, right[i], mean[i]);
      for (int i = 0; i < internal; ++i)
        y[2 * n + i] = select(searching, right[n + i], y[2 * n + i]);
    }
    y[0] = select(searching, not_a_number<Real>(), y[0]);
  }
};

}  // namespace stiction::kernel
