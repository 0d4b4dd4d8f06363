// The time loop: advances one block over one span of steps.
//
// A Job holds the block's paths and says what a step is. It has
//   start(v), finish(v)        at the two ends of the whole run, for each vector
//   transfer(v, visitor)       visits what a vector keeps between spans
//   renew(v)                   after a resampling, if the model `is_resampled`
//   prepare(v)                 before the first step of every span
//   leave()                    after the last step of every span
//   failed(v)
//   take(n, count, tile)       a tile's steps, from the span's step n on, for all vectors
//   skip(n, count)             true if it has dealt with these steps without noise
//   coarsens                   whether it heeds Launch::coarsening
// and, if it `unrolls_uniform_tiles`, take_uniform_tiles(n, steps, sampler).
#pragma once

#include "kernels/loop/knots.hpp"
#include "kernels/loop/sampler.hpp"

namespace stiction::kernel {

// Carried values are doubles in columns, whatever the precision and the number of lanes.
template <class Real, bool Saving>
struct Carrier {
  double* cursor;
  u64 stride;

  template <class Field>
  STICTION_INLINE void operator()(Field& field) {
    if constexpr (tangents<Field> != 0) {
      carry(field.value);
      for (auto& tangent : field.tangent) carry(tangent);
    } else {
      carry(field);
    }
  }

  template <class Field>
  STICTION_INLINE void carry(Field& field) {
    cursor += stride;
    if constexpr ((1 + tangents<Real>)*sizeof(Field) == sizeof(Wide<Real>)) {
      if constexpr (Saving) {
        store(field, cursor);
      } else {
        load(cursor, field);
      }
    } else if constexpr (Saving) {
      store(widen(field), cursor);
    } else {
      Wide<Field> wide;
      load(cursor, wide);
      field = narrow<Field>(wide);
    }
  }
};

template <class Job, class Model, class Real>
STICTION_INLINE void advance_block(const Launch& launch, u32 first_lane) {
  static_assert((1 + tangents<Real>)*Job::max_carried + 1 <= Model::carried,
                "the host must make room for all that is carried");
  using Noise = Tile<Model, Real>;
  const Block<Model, Real> block(launch, first_lane);
  Job job(block);
  STICTION_ROLLED_ON_CPU
  for (int v = 0; v < block.used(); ++v) {
    Carrier<Real, false> loader{block.carried(v), launch.stride};
    if constexpr (Model::is_resampled) {
      const Mask<Real> starts = block.starts(v);
      if (any(starts)) {
        job.start(v);
        auto load_others = [&](auto& field) STICTION_LAMBDA {
          const auto fresh = field;
          loader(field);
          field = select(starts, fresh, field);
        };
        job.transfer(v, load_others);
      } else {
        job.transfer(v, loader);
      }
      if (launch.follows_resampling) job.renew(v);
    } else if (launch.begin == 0) {
      job.start(v);
    } else {
      job.transfer(v, loader);
    }
    job.prepare(v);
  }

  const Sampler<Model, Real> sampler(block);
  Choice<Model::has_knots, Knots<Model, Real>, NoKnots> knots(block);
  const auto steps = static_cast<int>(launch.end - launch.begin);
  const int coarsening = Job::coarsens && Noise::components > 0 ? launch.coarsening : 0;
  const int tile_steps = Noise::steps >> coarsening;
  STICTION_ROLLED
  for (int n = 0; n < steps; n += tile_steps) {
    if constexpr (Job::unrolls_uniform_tiles) {
      if (coarsening == 0) n = job.take_uniform_tiles(n, steps, sampler);
      if (n == steps) break;
    }
    const int count = steps - n < tile_steps ? steps - n : tile_steps;
    if (job.skip(n, count)) continue;
    Noise tile;
    sampler.fill(coarsening == 0 ? sampler.counter_at(n) : sampler.counter_at(n, coarsening),
                 count << coarsening, tile);
    if (coarsening > 0) tile.coarsen(coarsening, count, block.used_lanes());
    if constexpr (Model::has_knots) knots.construct(n, count, tile);
    job.take(n, count, tile);
  }
  if constexpr (Model::has_knots) knots.save();
  job.leave();

  STICTION_ROLLED_ON_CPU
  for (int v = 0; v < block.used(); ++v) {
    store(widen(indicator<Real>(invert(job.failed(v)))), block.carried(v));
    Carrier<Real, true> saver{block.carried(v), launch.stride};
    job.transfer(v, saver);
    if (Model::is_resampled || launch.end == launch.steps) job.finish(v);
  }
}

}  // namespace stiction::kernel
