// Random words to Gaussians: Box and Muller's transform, in single precision and without branches.
//
// A seed keeps its noise in every release, so nothing here may change by a bit.
#pragma once

#include "kernels/lanes/lanes.hpp"

namespace stiction::kernel {

// sqrt(-2 ln u) for u = (word + 1/2) / 2^32 rounded to a float, so u is in [2^-33, 1] and the
// radius in [0, 6.7637].
template <class Float>
STICTION_INLINE Float gaussian_radius(Bits<Float> word) {
  constexpr u32 one = 0x3F800000U;
  constexpr u32 root_half = 0x3F3504F3U;
  constexpr u32 fraction = 0x007FFFFFU;
  const Float u = fma(unsigned_to_float(word), splat<Float>(0x1p-32), splat<Float>(0x1p-33));
  const Bits<Float> shifted = bit_cast<Bits<Float>>(u) + (one - root_half);
  const Float exponent = signed_to_float((shifted >> 23) - 127U);
  const Float f = bit_cast<Float>((shifted & fraction) + root_half) - splat<Float>(1.0);
  // A Chebyshev fit to -2 ln(1 + f) / f, good to 7e-8.
  const Float ratio = polynomial(f, -0.170666263F, 0.285385162F, -0.29954803F, 0.331559867F,
                                 -0.399118662F, 0.500027061F, -0.666683853F, 0.99999994F, -2.0F);
  return sqrt(fma(exponent, splat<Float>(-0x1.62e43p+0), f * ratio));
}

// Two independent standard Gaussians. The second word's top bit chooses the half circle, and its
// other bits the angle within it.
template <class Float>
STICTION_INLINE void gaussian_pair(Bits<Float> radius_word, Bits<Float> angle_word, Float* pair) {
  const auto radius = bit_cast<Float>(bit_cast<Bits<Float>>(gaussian_radius<Float>(radius_word)) ^
                                      (angle_word & 0x80000000U));
  const Float a =
      fma(signed_to_float(angle_word << 1), splat<Float>(0x1p-31), splat<Float>(0x1p-31));
  const Float square = a * a;
  // Chebyshev fits to cos(a pi/2) and sin(a pi/2) / a on [-1, 1], good to 5e-8.
  pair[0] = radius * polynomial(square, 0.000858134474F, -0.0208105147F, 0.253650665F, -1.23369825F,
                                0.99999994F);
  pair[1] = (radius * a) * polynomial(square, 0.000151671702F, -0.00467414362F, 0.0796899199F,
                                      -0.645963788F, 1.57079637F);
}

}  // namespace stiction::kernel
