// Random words to Gaussians: Box and Muller's transform, in single precision and without branches.
//
// A seed keeps its noise in every release, so nothing here may change by a bit.
#pragma once

#include "kernels/lanes/lanes.hpp"

namespace stiction::kernel {

// Horner's rule at several points in lockstep. One point alone would wait for each of its own fmas.
template <int Count, class Float, class... Lower>
STICTION_INLINE void polynomials(const Float* x, Float* sums, float highest, Lower... lower) {
  const float coefficients[] = {lower...};
  STICTION_UNROLLED
  for (int i = 0; i < Count; ++i) sums[i] = splat<Float>(highest);
  STICTION_UNROLLED
  for (const float coefficient : coefficients) {
    STICTION_UNROLLED
    for (int i = 0; i < Count; ++i) sums[i] = fma(sums[i], x[i], splat<Float>(coefficient));
  }
}

// -2 ln u for u = (word + 1/2) / 2^32 rounded to a float, so u is in [2^-33, 1].
template <int Count, class Float>
STICTION_INLINE void squared_radii(const Bits<Float>* words, Float* squares) {
  // u = 2^k (1 + f), with 1 + f between the roots of 1/2 and 2.
  constexpr u32 root_half = 0x3F3504F3U;
  constexpr u32 above_fraction = 0xFF800000U;
  Float exponent[Count];  // 2^23 k
  Float f[Count];
  STICTION_UNROLLED
  for (int i = 0; i < Count; ++i) {
    const Float u = fma(unsigned_to_float(words[i]), splat<Float>(0x1p-32), splat<Float>(0x1p-33));
    const Bits<Float> k = (bit_cast<Bits<Float>>(u) - root_half) & above_fraction;
    exponent[i] = signed_to_float(k);
    f[i] = bit_cast<Float>(bit_cast<Bits<Float>>(u) - k) - splat<Float>(1.0);
  }
  // A Chebyshev fit to -2 ln(1 + f) / f, good to 7e-8.
  Float ratio[Count];
  polynomials<Count>(f, ratio, -0.170666263F, 0.285385162F, -0.29954803F, 0.331559867F,
                     -0.399118662F, 0.500027061F, -0.666683853F, 0.99999994F, -2.0F);
  STICTION_UNROLLED
  for (int i = 0; i < Count; ++i) {
    squares[i] = fma(exponent[i], splat<Float>(-0x1.62e43p-23), f[i] * ratio[i]);
  }
}

// They lie in [0, 6.7637].
template <int Count, class Float>
STICTION_INLINE void gaussian_radii(const Bits<Float>* words, Float* radii) {
  squared_radii<Count>(words, radii);
  STICTION_UNROLLED
  for (int i = 0; i < Count; ++i) radii[i] = sqrt(radii[i]);
}

// Each two words give two independent standard Gaussians. The first word sets the radius. The
// second's top bit chooses the half circle, and its other bits the angle within it.
template <int Count, class Float>
STICTION_INLINE void gaussian_pairs(const Bits<Float>* words, Float* pairs) {
  Bits<Float> radius_words[Count];
  STICTION_UNROLLED
  for (int i = 0; i < Count; ++i) radius_words[i] = words[2 * i];
  Float radii[Count];
  gaussian_radii<Count>(radius_words, radii);
  Float a[Count];
  Float square[Count];
  STICTION_UNROLLED
  for (int i = 0; i < Count; ++i) {
    a[i] =
        fma(signed_to_float(words[2 * i + 1] << 1), splat<Float>(0x1p-31), splat<Float>(0x1p-31));
    square[i] = a[i] * a[i];
  }
  // Chebyshev fits to cos(a pi/2) and sin(a pi/2) / a on [-1, 1], good to 5e-8.
  Float cosine[Count];
  Float sine[Count];
  polynomials<Count>(square, cosine, 0.000858134474F, -0.0208105147F, 0.253650665F, -1.23369825F,
                     0.99999994F);
  polynomials<Count>(square, sine, 0.000151671702F, -0.00467414362F, 0.0796899199F, -0.645963788F,
                     1.57079637F);
  STICTION_UNROLLED
  for (int i = 0; i < Count; ++i) {
    const auto radius =
        bit_cast<Float>(bit_cast<Bits<Float>>(radii[i]) ^ (words[2 * i + 1] & 0x80000000U));
    pairs[2 * i] = radius * cosine[i];
    pairs[2 * i + 1] = (radius * a[i]) * sine[i];
  }
}

template <class Float>
STICTION_INLINE void gaussian_pair(Bits<Float> radius_word, Bits<Float> angle_word, Float* pair) {
  const Bits<Float> words[] = {radius_word, angle_word};
  gaussian_pairs<1>(words, pair);
}

}  // namespace stiction::kernel
