// Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011): four random words from a counter and a key.
#pragma once

#include "kernels/lanes/lanes.hpp"

#if defined(__CUDACC_RTC__) || defined(STICTION_USE_CURAND)
#include <curand_philox4x32_x.h>
#endif

namespace stiction::kernel {

inline constexpr u32 philox_multiplier_0 = 0xD2511F53U;
inline constexpr u32 philox_multiplier_1 = 0xCD9E8D57U;
inline constexpr u32 philox_key_step_0 = 0x9E3779B9U;
inline constexpr u32 philox_key_step_1 = 0xBB67AE85U;
inline constexpr int philox_rounds = 10;

// Replaces the counter in `words` by its random words.
template <class Word>
class Philox;

template <>
class Philox<u32> {
 public:
  STICTION_INLINE explicit Philox(u64 key)
      : low_(static_cast<u32>(key)), high_(static_cast<u32>(key >> 32)) {}

  STICTION_INLINE void operator()(u32* words) const {
#if defined(__CUDACC_RTC__) || defined(STICTION_USE_CURAND)
    const uint4 random =
        curand_Philox4x32_10({words[0], words[1], words[2], words[3]}, {low_, high_});
    words[0] = random.x;
    words[1] = random.y;
    words[2] = random.z;
    words[3] = random.w;
#else
    for (u32 round = 0; round < philox_rounds; ++round) {
      const u64 first = u64{philox_multiplier_0} * words[0];
      const u64 second = u64{philox_multiplier_1} * words[2];
      words[0] = static_cast<u32>(second >> 32) ^ words[1] ^ (low_ + round * philox_key_step_0);
      words[2] = static_cast<u32>(first >> 32) ^ words[3] ^ (high_ + round * philox_key_step_1);
      words[1] = static_cast<u32>(second);
      words[3] = static_cast<u32>(first);
    }
#endif
  }

 private:
  u32 low_;
  u32 high_;
};

#if defined(STICTION_VECTOR_BYTES)
// Even and odd lanes run apart, each word in the low half of a 64-bit lane, so that the rounds need
// no shuffles. The high halves hold junk, which the multiplication ignores.
template <>
class Philox<Words> {
 public:
  STICTION_INLINE explicit Philox(u64 key) {
    for (u32 round = 0; round < philox_rounds; ++round) {
      keys_[round][0] = Longs{} + (static_cast<u32>(key) + round * philox_key_step_0);
      keys_[round][1] = Longs{} + (static_cast<u32>(key >> 32) + round * philox_key_step_1);
    }
  }

  STICTION_INLINE void operator()(Words* words) const {
    Longs even[4];
    Longs odd[4];
    for (int i = 0; i < 4; ++i) {
      even[i] = bit_cast<Longs>(words[i]);
      odd[i] = even[i] >> 32;
    }
    STICTION_PRAGMA(GCC unroll 10)
    for (const auto& key : keys_) {
      round(even, key);
      round(odd, key);
    }
    for (int i = 0; i < 4; ++i) {
      words[i] = bit_cast<Words>((even[i] & 0xFFFFFFFFU) | (odd[i] << 32));
    }
  }

 private:
  static STICTION_INLINE void round(Longs* words, const Longs* key) {
    const Longs first = multiply_low_words(words[0], Longs{} + philox_multiplier_0);
    const Longs second = multiply_low_words(words[2], Longs{} + philox_multiplier_1);
    words[0] = (second >> 32) ^ (words[1] ^ key[0]);
    words[2] = (first >> 32) ^ (words[3] ^ key[1]);
    words[1] = second;
    words[3] = first;
  }

  Longs keys_[philox_rounds][2];
};
#endif

}  // namespace stiction::kernel
