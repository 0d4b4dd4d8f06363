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
//
// Under a stiff drift the room between two walls is a sliver of the range of K, which Newton's
// method would jump to and fro. So the unknown takes in only a part of what a law adds: with the
// gain g, about 1 + h stiffness, R takes the step h / g, and what it adds counts g times. The root
// is the same for any g.
template <class Dynamics, class Real>
class StageEquations {
  static constexpr int states = Dynamics::states;
  static constexpr int stages = Dynamics::stages;
  static constexpr int signals = Dynamics::signals;
  static constexpr bool has_laws = Dynamics::law_entries > 0;

 public:
  static constexpr int size = states * stages;
  using Matrix = PivotedBand<size, (Dynamics::band + 1) * stages - 1>;

  STICTION_INLINE StageEquations(const Step<Real>& step, const Real* x, const Real* dw)
      : step_(step), x_(x), stages_(step) {
    Dynamics::Order::gather(x, start_);
    Dynamics::noise(step.begin, x, dw, noise_);
    if constexpr (has_laws) {
      Dynamics::gains(step.begin, x, stages_.signals(0), gains_);
      // A gain multiplies the rounding of a law's reaction too.
      for (Real& gain : gains_) gain = min(gain, splat<Real>(is_double<Real> ? 0x1p20 : 0x1p8));
    }
  }

  [[nodiscard]] STICTION_INLINE Real origin(int unknown) const { return start_[unknown / stages]; }

  STICTION_INLINE void linearise(const Real* k, Real* residual, Real* matrix) const {
    constexpr int band = Dynamics::band;
    constexpr int row_length = Banded<states, band>::row_length;
    for (int i = 0; i < Matrix::entries; ++i) matrix[i] = zero<Real>();
    STICTION_UNROLL_ON_GPU(Matrix::is_small ? stages : 1)
    for (int stage = 0; stage < stages; ++stage) {
      Point at;
      Real f[states + states * row_length];
      locate(stage, k, at);
      Dynamics::linearised(step_.begin, at.state, at.arguments, f);
      STICTION_UNROLL_ON_GPU(Matrix::is_small ? states : 1)
      for (int i = 0; i < states; ++i) {
        const int own = i * stages + stage;
        const int first = i > band ? i - band : 0;
        residual[own] = k[own] - (f[i] + noise_[i]);
        Real* row = Matrix::row(matrix, own);
        for (int j = first; j <= i + band && j < states; ++j) {
          const Real entry = f[states + i * row_length + (j - first)];
          for (int s = 0; s < stages; ++s) row[j * stages + s] = -(stages_.row(stage)[s] * entry);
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
      Point at;
      Real arguments[signals + states];
      locate(stage, k, at);
      copy<signals>(at.arguments, arguments);
      Dynamics::Order::scatter(own, arguments + signals);
      Real drift_terms[states];
      Dynamics::drift_terms(step_.begin, at.state, arguments, drift_terms);
      Real gains[states];
      if constexpr (has_laws) Dynamics::Order::gather(gains_, gains);
      for (int i = 0; i < states; ++i) {
        sizes[i * stages + stage] =
            abs(k[i * stages + stage]) + abs(noise_[i]) +
            select(is_finite(drift_terms[i]), step_.h * drift_terms[i], zero<Real>());
        if constexpr (has_laws) sizes[i] = sizes[i] + (gains[i] - splat<Real>(1.0)) * own[i];
      }
    }
  }

  STICTION_INLINE void finish(const Real* k, Real* y, Real* reactions) const {
    if constexpr (has_laws) {
      Point at;
      locate(0, k, at);
      if constexpr (Dynamics::observes_laws) {
        Real free[states];
        for (int i = 0; i < states; ++i) {
          free[i] = at.state[i] + gains_[i] * (at.arguments[signals + i] - at.state[i]);
        }
        resolve<states, true>(typename Dynamics::Laws{}, step_, x_, free, reactions);
      }
      copy<states>(at.state, y);
    } else {
      combine(stages, k, y);
    }
  }

 private:
  // The arguments are the signals, and with laws the state before them, the gains and their
  // Jacobians.
  struct Point {
    Real state[states];
    Real arguments[at_least_one<signals + (has_laws ? 2 * states + Dynamics::law_entries : 0)>];
  };

  STICTION_INLINE void combine(int row, const Real* k, Real* y) const {
    Real ordered[states];
    for (int i = 0; i < states; ++i) {
      ordered[i] = start_[i] + dot<stages>(stages_.row(row), k + i * stages);
    }
    Dynamics::Order::scatter(ordered, y);
  }

  STICTION_INLINE void locate(int stage, const Real* k, Point& at) const {
    combine(stage, k, at.state);
    copy<signals>(stages_.signals(stage), at.arguments);
    if constexpr (has_laws) {
      Real* rest = at.arguments + signals;
      copy<states>(at.state, rest);
      copy<states>(gains_, rest + states);
      resolve_with_jacobians(typename Dynamics::Laws{}, step_, x_, gains_, at.state,
                             rest + 2 * states);
    }
  }

  const Step<Real>& step_;
  const Real* x_;
  Stages<Dynamics, Real> stages_;
  Real start_[states];
  Real noise_[states];
  Real gains_[has_laws ? states : 1];  // in the model's order
};

template <class Dynamics>
struct ImplicitRungeKutta {
  template <class Real>
  static STICTION_INLINE void advance(const Step<Real>& step, Real* x, const Real* dw,
                                      Real* reactions) {
    using Equations = StageEquations<Dynamics, Real>;
    const Equations equations(step, x, dw);
    Real k[Equations::size];
    if constexpr (Dynamics::is_linear) {
      solve_linear(equations, k);
    } else {
      damped_newton(equations, k);
    }
    equations.finish(k, x, reactions);
  }
};

}  // namespace stiction::kernel
