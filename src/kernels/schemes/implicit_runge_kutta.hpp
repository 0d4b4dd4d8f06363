// Any implicit Runge-Kutta method (Cots, 2020, definition 6.3.1), by Newton's method on all stages
// at once with the exact Jacobian. With R the resolvent of the laws,
//   K_i = h f(t + c_i h, R(x + sum_j a_ij K_j)) + sigma dW,   x' = R(x + sum_i b_i K_i).
//
// The host allows noise and laws only for implicit Euler, a = b = 1, which is then the inclusion
// x' + h A(x') containing x + h f(t + h, x') + sigma dW, solved whole: f is never evaluated outside
// the walls, and what is stuck moves nothing else. Ito, with the noise taken at the old state, and
// of the orders of Euler's scheme. A solve that does not converge fails the path.
#pragma once

#include "kernels/schemes/stages.hpp"
#include "kernels/solvers/banded.hpp"
#include "kernels/solvers/damped_newton.hpp"
#include "kernels/solvers/resolvent_jacobians.hpp"

namespace stiction::kernel {

// The equations for the K_i. Variables stand in Dynamics::Order, which keeps the band narrow, each
// with its stages side by side. The generated functions take states in the model's order, and give
// their results in this one.
template <class Dynamics, class Real>
class StageEquations {
  static constexpr int states = Dynamics::states;
  static constexpr int stages = Dynamics::stages;
  static constexpr int signals = Dynamics::signals;

 public:
  static constexpr int size = states * stages;
  using Matrix = PivotedBand<size, (Dynamics::band + 1) * stages - 1>;

  STICTION_INLINE StageEquations(const Step<Real>& step, const Real* x, const Real* dw)
      : step_(step), x_(x), stages_(step) {
    Dynamics::Order::gather(x, start_);
    Dynamics::noise(step.begin, x, dw, noise_);
  }

  // Before the laws. The stage after the last is the step's end.
  STICTION_INLINE void point(int stage, const Real* k, Real* y) const {
    Real ordered[states];
    for (int i = 0; i < states; ++i) {
      ordered[i] = start_[i] + dot<stages>(stages_.row(stage), k + i * stages);
    }
    Dynamics::Order::scatter(ordered, y);
  }

  [[nodiscard]] STICTION_INLINE Real origin(int unknown) const { return start_[unknown / stages]; }

  STICTION_INLINE void linearise(const Real* k, Real* residual, Real* matrix) const {
    constexpr int band = Dynamics::band;
    constexpr int row_length = Banded<states, band>::row_length;
    for (int i = 0; i < Matrix::entries; ++i) matrix[i] = zero<Real>();
    STICTION_UNROLL_ON_GPU(Matrix::is_small ? stages : 1)
    for (int stage = 0; stage < stages; ++stage) {
      Real y[states];
      Real arguments[at_least_one<signals + Dynamics::law_entries>];
      point(stage, k, y);
      copy<signals>(stages_.signals(stage), arguments);
      resolve_with_jacobians(typename Dynamics::Laws{}, step_, x_, y, arguments + signals);
      Real f[states + states * row_length];
      Dynamics::linearised_drift(step_.begin, y, arguments, f);

      STICTION_UNROLL_ON_GPU(Matrix::is_small ? states : 1)
      for (int i = 0; i < states; ++i) {
        const int own = i * stages + stage;
        const int first = i > band ? i - band : 0;
        residual[own] = k[own] - (step_.h * f[i] + noise_[i]);
        Real* row = Matrix::row(matrix, own);
        for (int j = first; j <= i + band && j < states; ++j) {
          // An infinite slope, as of a root at 0, would hold the iteration still.
          const Real rate = step_.h * f[states + i * row_length + (j - first)];
          const Real entry = select(is_finite(rate), -rate, zero<Real>());
          for (int s = 0; s < stages; ++s) row[j * stages + s] = stages_.row(stage)[s] * entry;
        }
        row[own] = row[own] + splat<Real>(1.0);
      }
    }
  }

  // The size of the terms that each residual is made of, whose rounding it cannot get below.
  STICTION_INLINE void terms(const Real* k, Real* sizes) const {
    STICTION_UNROLL_ON_GPU(Matrix::is_small ? stages : 1)
    for (int stage = 0; stage < stages; ++stage) {
      Real own[states];
      for (int i = 0; i < states; ++i) {
        own[i] = abs(start_[i]);
        for (int s = 0; s < stages; ++s) {
          own[i] = own[i] + abs(stages_.row(stage)[s] * k[i * stages + s]);
        }
      }
      Real y[states];
      Real arguments[signals + states];
      point(stage, k, y);
      resolve<states, false>(typename Dynamics::Laws{}, step_, x_, y, arguments);
      copy<signals>(stages_.signals(stage), arguments);
      Dynamics::Order::scatter(own, arguments + signals);
      Dynamics::drift_terms(step_.begin, y, arguments, own);
      for (int i = 0; i < states; ++i) {
        sizes[i * stages + stage] = abs(k[i * stages + stage]) + abs(noise_[i]) +
                                    select(is_finite(own[i]), step_.h * own[i], zero<Real>());
      }
    }
  }

 private:
  const Step<Real>& step_;
  const Real* x_;
  Stages<Dynamics, Real> stages_;
  Real start_[states];
  Real noise_[states];
};

template <class Dynamics>
struct ImplicitRungeKutta {
  template <class Real>
  static STICTION_INLINE void advance(const Step<Real>& step, Real* x, const Real* dw,
                                      Real* shares) {
    constexpr int states = Dynamics::states;
    using Equations = StageEquations<Dynamics, Real>;
    const Equations equations(step, x, dw);
    Real k[Equations::size];
    if constexpr (Dynamics::is_linear != 0) {
      solve_linear(equations, k);
    } else {
      damped_newton(equations, k);
    }
    Real y[states];
    equations.point(Dynamics::stages, k, y);
    resolve<states, Dynamics::observes_laws>(typename Dynamics::Laws{}, step, x, y, shares);
    copy<states>(y, x);
  }
};

}  // namespace stiction::kernel
