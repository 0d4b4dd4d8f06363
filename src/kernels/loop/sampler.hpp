// Fills a block's tiles from its streams.
#pragma once

#include "kernels/loop/tile.hpp"

namespace stiction::kernel {

template <class Model, class Real>
class Sampler {
 public:
  using Owner = Block<Model, Real>;
  using Noise = Tile<Model, Real>;

  STICTION_INLINE explicit Sampler(const Owner& block)
      : block_(block), stream_(block.launch().keys[0]) {}

  // That of the span's step `n`, which is a multiple of the source's steps_per_counter.
  [[nodiscard]] STICTION_INLINE u32 counter_at(int n) const {
    return static_cast<u32>(static_cast<u64>(block_.launch().begin) / per_counter) +
           static_cast<u32>(n) / per_counter;
  }

  // The same, where each step takes 2^coarsening variates.
  [[nodiscard]] STICTION_INLINE u32 counter_at(int n, int coarsening) const {
    return static_cast<u32>(static_cast<u64>((block_.launch().begin + n) << coarsening) /
                            per_counter);
  }

  // With `count` steps, from the counter's first on.
  STICTION_INLINE void fill(u32 counter, int count, Noise& tile) const {
    if constexpr (Model::noises > 0)
      fill_from<Chosen, Model::noises>(stream_, block_.launch().keys[0], 0, counter, count, tile);
    fill_filters(typename Model::FilterSizes{}, counter, count, tile);
    if constexpr (variates_of < Model >> 0) fill_variates(counter, count, tile);
    if constexpr (Owner::lanes > 1 && Noise::components > 0) repeat(count, tile);
  }

 private:
  using Float = typename Owner::Float;
  using Word = Bits<Float>;
  using Chosen = typename Noise::Source;
  static constexpr int per_counter = Chosen::steps_per_counter;
  static constexpr int width = Owner::float_width;

  [[nodiscard]] STICTION_INLINE int drawn_lanes() const {
    return block_.noise_period() < block_.used_lanes() ? block_.noise_period()
                                                       : block_.used_lanes();
  }

  // Copies the variates to the lanes that share them.
  STICTION_INLINE void repeat(int count, Noise& tile) const {
    for (int first = (drawn_lanes() + width - 1) / width * width; first < block_.used_lanes();
         first += width) {
      for (int i = 0; i < count; ++i) {
        for (float* row : tile.variates[i]) {
          Float same;
          load(row + first - block_.noise_period(), same);
          store(same, row + first);
        }
      }
    }
  }

  template <int... Sizes>
  STICTION_INLINE void fill_filters(Indices<Sizes...> /*sizes*/, [[maybe_unused]] u32 counter,
                                    [[maybe_unused]] int count,
                                    [[maybe_unused]] Noise& tile) const {
    [[maybe_unused]] const u64* key = block_.launch().keys + 1 + Model::draws;
    [[maybe_unused]] int component = Model::noises;
    ((fill_from<Chosen, Sizes>(Stream<Float>(*key), *key, component, counter, count, tile), ++key,
      component += Sizes),
     ...);
  }

  // One key serves the areas, one the signs, and one each excursion.
  STICTION_INLINE void fill_variates(u32 counter, int count, Noise& tile) const {
    const u64* keys = block_.launch().keys + 1 + Model::draws + Model::FilterSizes::count;
    constexpr int shift = Model::filter_states;
    if constexpr (Model::areas > 0) {
      fill_from<GaussianSource<Float>, Model::areas>(
          Stream<Float>(keys[0]), keys[0], shift + Model::first_area, counter, count, tile);
    }
    if constexpr (Model::signs > 0) {
      fill_from<SignSource<Float>, Model::signs>(Stream<Float>(keys[1]), keys[1],
                                                 shift + Model::first_sign, counter, count, tile);
    }
    STICTION_UNROLL_ON_GPU(Model::excursions <= 8 ? 8 : 1)
    for (int k = 0; k < Model::excursions; ++k) {
      fill_from<ExponentialSource<Float>, 1>(Stream<Float>(keys[2 + k]), keys[2 + k],
                                             Noise::components - Model::excursions + k, counter,
                                             count, tile);
    }
  }

  // `counter` is that of the chosen source.
  template <class Source, int Count>
  STICTION_INLINE void fill_from(const Stream<Float>& stream, u64 key, int first_component,
                                 u32 counter, int count, Noise& tile) const {
    constexpr int steps = Source::steps_per_counter;
    constexpr int most = Noise::steps / steps;
    constexpr int together = most < Source::counters_together ? most : Source::counters_together;
    const u32 first_counter = counter * (per_counter / steps);
    const int counters = most == 1 ? 1 : (count + steps - 1) / steps;
    if constexpr (Owner::lanes > 1 && most >= 4) {
      if (2 * block_.paths() <= (most < width ? most : width)) {
        Word low;
        Word high;
        block_.identity(0, low, high);
        return fill_along_time<Source>(key, low, high, block_.paths(), first_counter,
                                       first_component, Count, tile);
      }
    }
    Word random[4 * most];
    // An odd last counter is transformed together with words that nobody reads.
    if (together > 1 && counters % 2 != 0) {
      for (int i = 0; i < 4; ++i) random[4 * counters + i] = Word{};
    }
    for (int first = 0; first < drawn_lanes(); first += width) {
      Word low;
      Word high;
      block_.identity(first, low, high);
      STICTION_UNROLL_ON_GPU(Count <= 8 ? 8 : 1)
      for (int j = 0; j < Count; ++j) {
        STICTION_ROLLED_ON_CPU
        for (int c = 0; c < counters; ++c) {
          stream.words(low, high, first_counter + static_cast<u32>(c), static_cast<u32>(j),
                       random + 4 * c);
        }
        STICTION_ROLLED_ON_CPU
        for (int c = 0; c < counters; c += together) {
          Source::template transform<together>(
              random + 4 * c, [&](int i, Float variate) STICTION_LAMBDA {
                store(variate, tile.variates[c * steps + i][first_component + j] + first);
              });
        }
      }
    }
  }

  // So few paths would leave most lanes idle, so each lane takes a counter of one path. The last
  // path's noise fills the lanes that hold none.
  template <class Source>
  static STICTION_OUTLINE void fill_along_time(u64 key, Word low, Word high, int paths,
                                               u32 first_counter, int first_component,
                                               int components, Noise& tile) {
    constexpr int steps = Source::steps_per_counter;
    constexpr int most = Noise::steps / steps;
    const Stream<Float> stream(key);
    Word counters;
    for (int l = 0; l < width; ++l) counters[l] = first_counter + static_cast<u32>(l);
    for (int path = paths - 1; path >= 0; --path) {
      for (int j = 0; j < components; ++j) {
        STICTION_ROLLED
        for (int c = 0; c < most; c += width) {
          Word random[4];
          Float made[steps];
          stream.lane_words(Word{} + low[path], Word{} + high[path], counters + static_cast<u32>(c),
                            static_cast<u32>(j), random);
          Source::template transform<1>(
              random, [&](int i, Float variate) STICTION_LAMBDA { made[i] = variate; });
          STICTION_ROLLED
          for (int l = 0; l < width && c + l < most; ++l) {
            for (int i = 0; i < steps; ++i) {
              float* row = tile.variates[(c + l) * steps + i][first_component + j];
              if (path == paths - 1) {
                store(made[i][l] - Float{}, row);
              } else {
                row[path] = made[i][l];
              }
            }
          }
        }
      }
    }
  }

  const Owner& block_;
  Stream<Float> stream_;
};

}  // namespace stiction::kernel
