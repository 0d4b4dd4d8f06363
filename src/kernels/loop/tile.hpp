// A block's Gaussians for a few steps. Making them in one loop and using them in another keeps each
// loop within the registers.
#pragma once

#include "kernels/loop/block.hpp"

namespace stiction::kernel {

template <class Model, class Real>
class Tile {
 public:
  using Owner = Block<Model, Real>;
  // The Brownian motions', then one for each state of a filter.
  static constexpr int components = Model::noises + Model::filter_states;
  static constexpr int steps = steps_per_counter * (Owner::lanes == 1 || components > 32 ? 1
                                                    : components > 4                     ? 2
                                                    : components > 1                     ? 4
                                                                                         : 8);

  STICTION_INLINE explicit Tile(const Owner& block)
      : block_(block), stream_(block.launch().keys[0]) {}

  // From the span's step `n` on, which is a multiple of steps_per_counter.
  STICTION_INLINE void fill(int n, int count) {
    const u32 counter =
        static_cast<u32>(static_cast<u64>(block_.launch().begin) / steps_per_counter) +
        static_cast<u32>(n) / steps_per_counter;
    if constexpr (Model::noises > 0) fill_from<Model::noises>(stream_, 0, counter, count);
    fill_filters(typename Model::FilterSizes{}, counter, count);
    if constexpr (Owner::lanes > 1 && components > 0) repeat(count);
  }

  // The Brownian increments of the tile's step `index`, which begins at `row`.
  STICTION_INLINE void increments(int index, int vector, const double* row, Real* dw) const {
    const Real root_step = Owner::root_step(row);
    for (int j = 0; j < Model::noises; ++j) dw[j] = gaussian(index, vector, j) * root_step;
  }

  [[nodiscard]] STICTION_INLINE Real gaussian(int index, int vector, int component) const {
    Real value;
    load(gaussians_[index][component] + vector * Owner::width, value);
    return value;
  }

 private:
  using Float = typename Owner::Float;
  using Word = Bits<Float>;

  // The steps whose Gaussians are made in lockstep. More would not fit in the registers.
  static constexpr int together = steps < 8 ? steps : 8;

  [[nodiscard]] STICTION_INLINE int drawn_lanes() const {
    return block_.noise_period() < block_.used_lanes() ? block_.noise_period()
                                                       : block_.used_lanes();
  }

  // Copies the Gaussians to the lanes that share them.
  STICTION_INLINE void repeat(int count) {
    constexpr int width = Owner::float_width;
    for (int first = (drawn_lanes() + width - 1) / width * width; first < block_.used_lanes();
         first += width) {
      for (int i = 0; i < count; ++i) {
        for (float* row : gaussians_[i]) {
          Float same;
          load(row + first - block_.noise_period(), same);
          store(same, row + first);
        }
      }
    }
  }

  template <int... Sizes>
  STICTION_INLINE void fill_filters(Indices<Sizes...> /*sizes*/, [[maybe_unused]] u32 counter,
                                    [[maybe_unused]] int count) {
    [[maybe_unused]] const u64* key = block_.launch().keys + 1 + Model::draws;
    [[maybe_unused]] int component = Model::noises;
    ((fill_from<Sizes>(Stream<Float>(*key++), component, counter, count), component += Sizes), ...);
  }

  template <int Count>
  STICTION_INLINE void fill_from(const Stream<Float>& stream, int first_component,
                                 u32 first_counter, int count) {
    const int counters =
        steps == steps_per_counter ? 1 : (count + steps_per_counter - 1) / steps_per_counter;
    Word random[steps];
    // An odd last counter is transformed together with words that nobody reads.
    if (together > steps_per_counter && counters % 2 != 0) {
      for (int i = 0; i < steps_per_counter; ++i) random[counters * steps_per_counter + i] = Word{};
    }
    for (int first = 0; first < drawn_lanes(); first += Owner::float_width) {
      Word low;
      Word high;
      block_.identity(first, low, high);
      STICTION_UNROLL_ON_GPU(Count <= 8 ? 8 : 1)
      for (int j = 0; j < Count; ++j) {
        STICTION_ROLLED_ON_CPU
        for (int c = 0; c < counters; ++c) {
          stream.words(low, high, first_counter + static_cast<u32>(c), static_cast<u32>(j),
                       random + c * steps_per_counter);
        }
        STICTION_ROLLED_ON_CPU
        for (int step = 0; step < counters * steps_per_counter; step += together) {
          Float made[together];
          Stream<Float>::template to_gaussians<together>(random + step, made);
          STICTION_UNROLLED
          for (int i = 0; i < together; ++i) {
            store(made[i], gaussians_[step + i][first_component + j] + first);
          }
        }
      }
    }
  }

  const Owner& block_;
  Stream<Float> stream_;
  alignas(Float) float gaussians_[steps][at_least_one<components>][Owner::lanes];
};

}  // namespace stiction::kernel
