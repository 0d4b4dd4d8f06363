// A block's noise for a few steps. Making it in one loop and using it in another keeps each loop
// within the registers.
#pragma once

#include "kernels/loop/block.hpp"
#include "kernels/noise/source.hpp"

namespace stiction::kernel {

// It holds nothing else: a GPU keeps all of an object in memory if one index into it is not known.
template <class Model, class Real>
struct Tile {
  using Owner = Block<Model, Real>;
  using Float = typename Owner::Float;
  using Source = typename Model::template Noise<Float>;
  static_assert(NoiseSource<Source, Float>);

  static constexpr int components = Owner::components;
  // As long as the first-level cache allows, as each tile has a cost of its own.
  static constexpr int room =
      Owner::lanes == 1 ? 0 : 4096 / (Owner::lanes * at_least_one<components>);
  static constexpr int wanted_steps = room >= 64   ? 64
                                      : room >= 32 ? 32
                                      : room >= 16 ? 16
                                      : room >= 8  ? 8
                                                   : 4;
  static constexpr int counters = at_least_one<wanted_steps / Source::steps_per_counter>;
  static constexpr int steps = counters * Source::steps_per_counter;

  [[nodiscard]] STICTION_INLINE Real variate(int index, int vector, int component) const {
    Real value;
    load(variates[index][component] + vector * Owner::width, value);
    return value;
  }

  // The Brownian increments of the tile's step `index`, whose length is that of `row`. Where the
  // model's coefficients hold the step's root, they are left with variance 1.
  STICTION_INLINE void increments(int index, int vector, const double* row, Real* dw) const {
    variates_at(index, vector, dw);
    if constexpr (!Model::gathers_root_step) scale(Owner::root_step(row), dw);
  }

  // The same for a step of length 1.
  STICTION_INLINE void variates_at(int index, int vector, Real* dw) const {
    for (int j = 0; j < Model::noises + variates_of<Model>; ++j)
      dw[j] = variate(index, vector, j < Model::noises ? j : j + Model::filter_states);
  }

  static STICTION_INLINE void scale(Real factor, Real* dw) {
    for (int j = 0; j < Model::noises + scaled_variates_of<Model>; ++j) dw[j] = dw[j] * factor;
  }

  // Makes its first `count` steps from 2^coarsening of the present ones each, with variance 1.
  // Further variates are joined path by path, so with them only the filters' are made here.
  STICTION_INLINE void coarsen(int coarsening, int count, int used_lanes) {
    const Float factor = splat<Float>(coarsening == 1 ? 0.70710678118654752 : 0.5);
    STICTION_ROLLED
    for (int i = 0; i < count; ++i) {
      STICTION_ROLLED
      for (int j = variates_of < Model >> 0 ? Model::noises : 0;
           j < Model::noises + Model::filter_states; ++j) {
        STICTION_ROLLED
        for (int first = 0; first < used_lanes; first += Owner::float_width) {
          Float sum = pair_sum(i << coarsening, j, first);
          if (coarsening == 2) sum = sum + pair_sum(4 * i + 2, j, first);
          store(sum * factor, variates[i][j] + first);
        }
      }
    }
  }

  [[nodiscard]] STICTION_INLINE Float pair_sum(int index, int component, int first) const {
    Float earlier;
    Float later;
    load(variates[index][component] + first, earlier);
    load(variates[index + 1][component] + first, later);
    return earlier + later;
  }

  alignas(Float) float variates[steps][at_least_one<components>][Owner::lanes];
};

}  // namespace stiction::kernel
