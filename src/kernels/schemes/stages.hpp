// What the two Runge-Kutta routines share: Butcher's tableau, and time within a step.
//
// The time table has a row only for each grid point. So the drift takes its expressions of time,
// the signals, as arguments, and the row at a step's start holds them for every stage.
#pragma once

#include "kernels/step.hpp"

namespace stiction::kernel {

template <class Dynamics, class Real>
class Stages {
 public:
  static constexpr int count = Dynamics::stages;

  STICTION_INLINE explicit Stages(const Step<Real>& step) {
    Dynamics::tableau(step.begin, no_values<Real>(), no_values<Real>(), tableau_);
    // A stage at the step's end reads the next row: t + h may round to beyond a record's end.
    Real at_end[at_least_one<Dynamics::signals>];
    Dynamics::end_signals(step.end, no_values<Real>(), no_values<Real>(), at_end);
    Dynamics::stage_signals(step.begin, no_values<Real>(), at_end, signals_);
  }

  // Row `count` is b.
  [[nodiscard]] STICTION_INLINE const Real* row(int stage) const {
    return tableau_ + stage * count;
  }

  [[nodiscard]] STICTION_INLINE const Real* signals(int stage) const {
    return signals_ + stage * Dynamics::signals;
  }

 private:
  Real tableau_[(count + 1) * count];
  Real signals_[at_least_one<count * Dynamics::signals>];
};

}  // namespace stiction::kernel
