// The exact step of a linear oscillator under a load that is linear in time.
#pragma once

namespace stiction::expr {

// In the time omega t, y = omega^2 x obeys y'' + 2 damping y' + y = -ground. These are its
// responses from rest, after one step.
struct OscillatorStep {
  double impulse = 0;
  double step = 0;
  double ramp = 0;  // to a load that rises from 0 to 1
  double ramp_rate = 0;
};

// `angle` is omega times the step. Needs 0 <= damping < 1.
OscillatorStep oscillator_step(double angle, double damping);

}  // namespace stiction::expr
