// Implicit Euler for a mechanical model: M v' = M v + h f(q + h v', v') + noise, by Newton's method
// with the exact Jacobian. The laws then act on v', and the coordinates move by what they leave.
//
// Any noise, taken at the old state. Strong order 1; stable at any step, and cold. A solve that
// does not converge fails the path.
#pragma once

#include "kernels/schemes/mechanical.hpp"
#include "kernels/solvers/banded.hpp"
#include "kernels/solvers/newton.hpp"

namespace stiction::kernel {

template <class Dynamics>
struct MechanicalImplicitEuler {
  using Shared = Mechanical<Dynamics>;
  static constexpr int n = Shared::n;
  using Jacobian = Banded<n, Dynamics::band>;

  template <class Real>
  static STICTION_INLINE void advance(const Step<Real>& step, Real* x, const Real* dw,
                                      Real* reactions) {
    Real momenta[n];
    Dynamics::momenta_with_noise(step.begin, x, dw, momenta);
    Real y[Shared::states];
    copy<Shared::states>(x, y);
    const auto correct = [&](const Real* velocities, Real* correction) {
      for (int i = 0; i < n; ++i) y[i] = x[i] + step.h * velocities[i];
      Real balance[n + Jacobian::entries];
      Dynamics::balance(step.end, y, &step.h, balance);
      for (int i = 0; i < n; ++i) correction[i] = balance[i] - momenta[i];
      Jacobian::solve(balance + n, correction);
    };
    if constexpr (Dynamics::is_linear) {
      Real correction[n];
      correct(y + n, correction);
      for (int i = 0; i < n; ++i) y[n + i] = y[n + i] - correction[i];
    } else {
      // A change of velocity that cannot move a coordinate, or is lost in the old velocity, is
      // none.
      Real reach = zero<Real>();
      for (int i = 0; i < n; ++i) reach = reach + (abs(x[i]) + step.h * abs(x[n + i]));
      newton<n>(y + n, splat<Real>(4 * epsilon<Real>) * reach / step.h, correct);
    }
    copy<n>(x, y);
    Shared::follow_velocities(step, x, dw, y, reactions);
  }
};

}  // namespace stiction::kernel
