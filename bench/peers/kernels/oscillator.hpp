// One step of the Coulomb oscillator is
//   free = kept v - spring x + kick Z,   x += h v,   v = free - clamp(free, -grip, grip).
#pragma once

struct Oscillator {
  double h;
  double kept;
  double spring;
  double kick;
  double grip;
  double m;
  double k;
};
