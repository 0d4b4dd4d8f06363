// The growth of a small perturbation, for the top Lyapunov exponent (Benettin's method). The
// perturbation is the variables' last tangent.
#pragma once

#include "kernels/lanes/dual_functions.hpp"
#include "kernels/observers/trackers.hpp"

namespace stiction::kernel {

// Its value is the logarithm of what the tangent has been divided by, and `latest` is the square of
// the length that is left. It takes no input.
template <class On>
struct Growth : WideTracker {
  static constexpr bool keeps_latest = true;
  static constexpr bool follows_tangent = true;
  static STICTION_INLINE double initial() { return 0; }

  template <bool First, class Plain, int N>
  static STICTION_INLINE void follow(const Memory<Dual<Plain, N>>& memory, Dual<Plain, N>* x) {
    using Real = Dual<Plain, N>;
    Plain square = zero<Plain>();
    for (int i = 0; i < On::count; ++i) {
      Plain& own = x[On::at(i)].tangent[N - 1];
      // Off every axis, and off the symmetric modes of a lattice.
      if constexpr (First)
        own = splat<Plain>(0.25 + ((i + 1) * (i + 1) % 65521 * 30011 % 65521) / 65521.0);
      square = fma(own, own, square);
    }
    const Mask<Real> is_far = either(square > splat<Plain>(0x1p32),
                                     both(square<splat<Plain>(0x1p-32), square> zero<Plain>()));
    if (any(is_far)) {
      const Plain length = select(is_far, sqrt(square), splat<Plain>(1.0));
      for (int i = 0; i < On::count; ++i) {
        Plain& own = x[On::at(i)].tangent[N - 1];
        own = own / length;
      }
      memory.wide.value = memory.wide.value + widen(log(length));
      memory.value = narrow<Real>(memory.wide);
      square = select(is_far, splat<Plain>(1.0), square);
    }
    memory.latest = zero<Real>();
    memory.latest.value = square;
  }
};

}  // namespace stiction::kernel
