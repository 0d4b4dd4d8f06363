// The sine and cosine of an angle that several generated functions need, such as a force and the
// trackers of a thermometer. The last ones worked out are kept, and serve while every lane's angle
// has the same bits, so no result depends on who asks first.
#pragma once

#include "kernels/lanes/elementary.hpp"

namespace stiction::kernel {

template <class Real>
struct SharedSine {
  Real angle;
  Real sine;
  Real cosine;

  STICTION_INLINE void clear() { angle = sine = cosine = not_a_number<Real>(); }

  STICTION_INLINE Real sin(Real of) { return turn_to(of).sine; }
  STICTION_INLINE Real cos(Real of) { return turn_to(of).cosine; }

 private:
  STICTION_INLINE const SharedSine& turn_to(Real to) {
    if (any(bit_cast<Bits<Real>>(to) != bit_cast<Bits<Real>>(angle))) {
      angle = to;
      sin_and_cos(to, sine, cosine);
    }
    return *this;
  }
};

}  // namespace stiction::kernel
