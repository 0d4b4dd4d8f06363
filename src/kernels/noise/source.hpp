// The kinds of noise that can drive a path.
#pragma once

#include "kernels/noise/matched.hpp"
#include "kernels/noise/stream.hpp"

namespace stiction::kernel {

// A source turns the four words of each counter into the variates of steps_per_counter consecutive
// steps, which have mean 0 and variance 1, and calls put(step, variate) for each. It is best given
// counters_together counters at once.
template <class Source, class Float>
concept NoiseSource = requires(const Bits<Float>* words, void (*put)(int, Float)) {
  Source::steps_per_counter;
  Source::counters_together;
  Source::template transform<1>(words, put);
};

template <class Float>
struct GaussianSource {
  static constexpr int steps_per_counter = 4;
  // Their polynomials hide each other's latency. More would not fit in the registers.
  static constexpr int counters_together = 2;

  template <int Counters, class Put>
  static STICTION_INLINE void transform(const Bits<Float>* words, const Put& put) {
    Float gaussians[4 * Counters];
    gaussian_pairs<2 * Counters>(words, gaussians);
    STICTION_UNROLLED
    for (int i = 0; i < 4 * Counters; ++i) put(i, gaussians[i]);
  }
};

template <class Float>
struct MatchedSource {
  static constexpr int steps_per_counter = 16;
  static constexpr int counters_together = 1;

  template <int Counters, class Put>
  static STICTION_INLINE void transform(const Bits<Float>* words, const Put& put) {
    STICTION_ROLLED_ON_CPU
    for (int i = 0; i < 4 * Counters; ++i) {
      Float four[4];
      matched_increments(words[i], four);
      STICTION_UNROLLED
      for (int byte = 0; byte < 4; ++byte) put(4 * i + byte, four[byte]);
    }
  }
};

// The two that follow are for a step's further variates, which no study chooses.

// -1 or 1.
template <class Float>
struct SignSource {
  static constexpr int steps_per_counter = 4;
  static constexpr int counters_together = 1;

  template <int Counters, class Put>
  static STICTION_INLINE void transform(const Bits<Float>* words, const Put& put) {
    STICTION_UNROLLED
    for (int i = 0; i < 4 * Counters; ++i)
      put(i, bit_cast<Float>((words[i] & 0x80000000U) | 0x3F800000U));
  }
};

// Exponential, with mean 1.
template <class Float>
struct ExponentialSource {
  static constexpr int steps_per_counter = 4;
  static constexpr int counters_together = 2;

  template <int Counters, class Put>
  static STICTION_INLINE void transform(const Bits<Float>* words, const Put& put) {
    Float twice[4 * Counters];
    squared_radii<4 * Counters>(words, twice);
    STICTION_UNROLLED
    for (int i = 0; i < 4 * Counters; ++i) put(i, splat<Float>(0.5) * twice[i]);
  }
};

}  // namespace stiction::kernel
