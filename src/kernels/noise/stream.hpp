// Noise as a pure function of (key, path, step, component).
//
// The Philox counter is (step / steps_per_counter, component, low 32 bits of the path, the path's
// next 8 bits under 24 bits of sweep point). Its four words serve consecutive steps.
#pragma once

#include "kernels/noise/gaussian.hpp"
#include "kernels/noise/philox.hpp"

namespace stiction::kernel {

inline constexpr int path_bits = 40;

// The last two words of the counter. `point` is 0 wherever sweep points share their noise.
STICTION_INLINE u64 path_identity(u64 path, u64 point) { return path | (point << path_bits); }

// Their sum is (word + 1/2) / 2^32.
template <class Float>
STICTION_INLINE void uniform_parts(Bits<Float> word, Float* parts) {
  parts[0] = signed_to_float(word >> 16) * splat<Float>(0x1p-16);
  parts[1] = fma(signed_to_float(word & 0xFFFFU), splat<Float>(0x1p-32), splat<Float>(0x1p-33));
}

template <class Float>
class Stream {
 public:
  using Word = Bits<Float>;

  STICTION_INLINE explicit Stream(u64 key) : philox_(key) {}

  STICTION_INLINE void words(Word path_low, Word path_high, u32 counter, u32 component,
                             Word* random) const {
    philox_(counter, component, path_low, path_high, random);
  }

  // With a counter for each lane.
  STICTION_INLINE void lane_words(Word path_low, Word path_high, Word counters, u32 component,
                                  Word* random) const {
    random[0] = counters;
    random[1] = Word{} + component;
    random[2] = path_low;
    random[3] = path_high;
    philox_(random);
  }

  // One draw of a random parameter: a Gaussian, and a uniform number strictly between 0 and 1 with
  // 32 random bits. The uniform is parts[1] + parts[2], as one float cannot hold it.
  STICTION_INLINE void draw(Word path_low, Word path_high, Float* parts) const {
    Word random[4];
    words(path_low, path_high, 0, 0, random);
    gaussian_pair<Float>(random[0], random[1], parts);
    uniform_parts(random[2], parts + 1);
  }

 private:
  Philox<Word> philox_;
};

}  // namespace stiction::kernel
