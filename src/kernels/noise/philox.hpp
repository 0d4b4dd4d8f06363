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

  STICTION_INLINE void operator()(u32 first, u32 second, u32 third, u32 fourth, u32* words) const {
    words[0] = first;
    words[1] = second;
    words[2] = third;
    words[3] = fourth;
    (*this)(words);
  }

 private:
  u32 low_;
  u32 high_;
};

#if defined(STICTION_VECTOR_BYTES)
// The lanes run in two halves, each word in the low half of a 64-bit lane, where the multiplication
// wants it. The high halves hold junk, which it ignores.
template <>
class Philox<Words> {
 public:
  STICTION_INLINE explicit Philox(u64 key) {
    for (u32 round = 0; round < philox_rounds; ++round) {
      keys_[round][0] =
          bit_cast<Longs>(Words{} + (static_cast<u32>(key) + round * philox_key_step_0));
      keys_[round][1] =
          bit_cast<Longs>(Words{} + (static_cast<u32>(key >> 32) + round * philox_key_step_1));
    }
  }

  STICTION_INLINE void operator()(Words* words) const {
    Longs halves[2][4];
    for (int i = 0; i < 4; ++i) spread_words(words[i], halves[0][i], halves[1][i]);
    finish(halves[0], halves[1], words);
  }

  // The halves share the work on the two words that are the same in every lane.
  STICTION_INLINE void operator()(u32 first, u32 second, Words third, Words fourth,
                                  Words* words) const {
    Longs one[4] = {bit_cast<Longs>(Words{} + first), bit_cast<Longs>(Words{} + second)};
    Longs other[4] = {one[0], one[1]};
    spread_words(third, one[2], other[2]);
    spread_words(fourth, one[3], other[3]);
    finish(one, other, words);
  }

 private:
  static STICTION_INLINE Longs product(const Longs* words, int index) {
    return multiply_low_words(words[index],
                              Longs{} + (index == 0 ? philox_multiplier_0 : philox_multiplier_1));
  }

  static STICTION_INLINE void round(Longs* words, const Longs* key) {
    const Longs first = product(words, 0);
    const Longs second = product(words, 2);
    words[0] = lower_high_words(second) ^ (words[1] ^ key[0]);
    words[2] = lower_high_words(first) ^ (words[3] ^ key[1]);
    words[1] = second;
    words[3] = first;
  }

  // The last round joins the halves first, and so has half as much to mix.
  STICTION_INLINE void finish(Longs* one, Longs* other, Words* words) const {
    STICTION_UNROLLED
    for (int r = 0; r < philox_rounds - 1; ++r) {
      round(one, keys_[r]);
      round(other, keys_[r]);
    }
    STICTION_UNROLLED
    for (int i = 0; i < 4; i += 2) {
      const Longs own = product(one, 2 - i);
      const Longs others = product(other, 2 - i);
      words[i] = gather_words<1>(own, others) ^ gather_words<0>(one[i + 1], other[i + 1]) ^
                 bit_cast<Words>(keys_[philox_rounds - 1][i / 2]);
      words[i + 1] = gather_words<0>(own, others);
    }
  }

  Longs keys_[philox_rounds][2];
};
#endif

}  // namespace stiction::kernel
