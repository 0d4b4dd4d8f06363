// The stages of kernels/statistics/resampling.hpp, each for one thread of a GPU.
#pragma once

#include "kernels/statistics/resampling.hpp"

namespace stiction::backend::resampling {

using kernel::Resampling;
using kernel::u32;
using kernel::u64;

struct MakeKey {
  Resampling all;
  u64* keys;

  __device__ void operator()(u32 lane) const { keys[lane] = all.key(lane); }
};

// By counting. The threads of a warp read the same keys, and none waits for another.
struct Rank {
  Resampling all;
  const u64* keys;

  __device__ void operator()(u32 lane) const {
    const u32 slot = lane % kernel::replica_particles;
    const u64* others = keys + (lane - slot);
    const u64 own = others[slot];
    u32 rank = 0;
    for (u32 other = 0; other < kernel::replica_particles; ++other)
      rank += (other < slot ? others[other] <= own : others[other] < own) ? 1 : 0;
    all.ranked[lane - slot + rank] = slot;
  }
};

struct ChooseBins {
  Resampling all;

  __device__ void operator()(u32 replica) const { all.choose_bins(replica); }
};

struct ChooseParents {
  static constexpr u32 bins = kernel::bins_of_replica - 1;

  Resampling all;

  __device__ void operator()(u32 index) const { all.choose_parents(index / bins, index % bins); }
};

struct Gather {
  Resampling all;

  __device__ void operator()(u64 index) const {
    const u32 lanes = all.particles.lanes();
    all.gather(static_cast<u32>(index / lanes), static_cast<u32>(index % lanes));
  }
};

struct Scatter {
  Resampling all;

  __device__ void operator()(u64 index) const {
    const u32 lanes = all.particles.lanes();
    all.scatter(static_cast<u32>(index / lanes), static_cast<u32>(index % lanes));
  }
};

}  // namespace stiction::backend::resampling
