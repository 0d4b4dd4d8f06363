// A block's Gaussians for a few steps. Making them in one loop and using them in another keeps each
// loop within the registers.
#pragma once

#include "kernels/loop/block.hpp"

namespace stiction::kernel {

template <class Model, class Real>
class Tile {
 public:
  using Owner = Block<Model, Real>;
  static constexpr int steps = steps_per_counter * (Owner::lanes == 1 || Model::noises > 2 ? 1
                                                    : Model::noises == 2                   ? 4
                                                                                           : 8);

  STICTION_INLINE explicit Tile(const Owner& block)
      : block_(block), stream_(block.launch().keys[0]) {}

  // `first_step` is a multiple of steps_per_counter.
  STICTION_INLINE void fill(i64 first_step, int count) {
    const auto first_counter = static_cast<u32>(first_step / steps_per_counter);
    const int counters =
        steps == steps_per_counter ? 1 : (count + steps_per_counter - 1) / steps_per_counter;
    Word random[steps];
    // An odd last counter is transformed together with words that nobody reads.
    if (together > steps_per_counter && counters % 2 != 0) {
      for (int i = 0; i < steps_per_counter; ++i) random[counters * steps_per_counter + i] = Word{};
    }
    for (int first = 0; first < block_.used_lanes(); first += Owner::float_width) {
      Word low;
      Word high;
      block_.identity(first, low, high);
      STICTION_UNROLL_ON_GPU(Model::noises <= 8 ? 8 : 1)
      for (int j = 0; j < Model::noises; ++j) {
        STICTION_ROLLED_ON_CPU
        for (int c = 0; c < counters; ++c) {
          stream_.words(low, high, first_counter + static_cast<u32>(c), static_cast<u32>(j),
                        random + c * steps_per_counter);
        }
        STICTION_ROLLED_ON_CPU
        for (int step = 0; step < counters * steps_per_counter; step += together) {
          Float made[together];
          Stream<Float>::template to_gaussians<together>(random + step, made);
          STICTION_UNROLLED
          for (int i = 0; i < together; ++i) store(made[i], gaussians_[step + i][j] + first);
        }
      }
    }
  }

  // The Brownian increments of the tile's step `index`, which begins at `row`.
  STICTION_INLINE void increments(int index, int vector, const double* row, Real* dw) const {
    const Real root_step = splat<Real>(row[row::root_step]);
    for (int j = 0; j < Model::noises; ++j) {
      load(gaussians_[index][j] + vector * Owner::width, dw[j]);
      dw[j] = dw[j] * root_step;
    }
  }

 private:
  using Float = typename Owner::Float;
  using Word = Bits<Float>;
  // The steps whose Gaussians are made in lockstep. More would not fit in the registers.
  static constexpr int together = steps < 8 ? steps : 8;

  const Owner& block_;
  Stream<Float> stream_;
  alignas(Float) float gaussians_[steps][at_least_one<Model::noises>][Owner::lanes];
};

}  // namespace stiction::kernel
