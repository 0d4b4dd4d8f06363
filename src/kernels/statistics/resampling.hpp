// Huber and Kim's weighted ensemble: between two spans, each replica's particles are copied or
// dropped so that every bin of the score has as many. A particle's expected weight never changes.
//
// A backend ranks the particles. Then it calls choose_bins for each replica, choose_parents for
// each bin, and gather and scatter for each inherited value, finishing each of them before the
// next.
#pragma once

#include "kernels/statistics/tree.hpp"

namespace stiction::kernel {

inline constexpr u32 replica_particles = 1024;
inline constexpr u32 score_bins = 32;

// Lighter particles are dropped, since the squares of their weights would underflow.
inline constexpr double least_weight = 1e-140;

// What a replica adds up. The time that counts has two halves, and each has an arrived weight and a
// weighted time at risk.
namespace replica_cell {
inline constexpr int arrivals = 0;  // of the first half; the second's lie 2 further on
inline constexpr int exposure = 1;
inline constexpr int arrived = 4;    // at any time
inline constexpr int fallbacks = 5;  // of the arrivals, by weight
inline constexpr int failures = 6;
inline constexpr int failed_weight = 7;
inline constexpr int spans = 8;
// A pilot's: its next span's first step and length, and a weighted sum of the lengths' logarithms.
inline constexpr int span_begin = 9;
inline constexpr int span_length = 10;
inline constexpr int span_logarithms = 11;
inline constexpr int span_weights = 12;
inline constexpr int count = 13;
}  // namespace replica_cell

// The span that has just ended.
struct ResampledSpan {
  i64 begin;
  i64 end;
  i64 longest;  // that a pilot may choose; 0 for any other replica
  double begin_time;
  double least_floor;
  int half;  // of the time that counts: 0 or 1, or -1 before it
  bool restarts;
  u64 key;
};

// The particles of the ranks from `first_rank` on, which are to fill the slots from `first_slot`
// on. Each ends where the next begins.
struct ScoreBin {
  u32 first_rank;
  u32 first_slot;
};

// The particles that restart have a bin of their own, and one more ends the list.
inline constexpr u32 bins_of_replica = score_bins + 2;

// A double's bits are its logarithm to within 0.06, and are the same on every machine.
STICTION_INLINE double rough_logarithm(double positive) {
  constexpr double ln2 = 0.6931471805599453;
  return static_cast<double>(bit_cast<i64>(positive) - bit_cast<i64>(1.0)) * 0x1p-52 * ln2;
}

// Steele, Lea and Flood's SplitMix64, at the place `index` of the stream `key`.
STICTION_INLINE u64 split_mix(u64 key, u64 index) {
  u64 word = key + (index + 1) * 0x9E3779B97F4A7C15ULL;
  word = (word ^ (word >> 30U)) * 0xBF58476D1CE4E5B9ULL;
  word = (word ^ (word >> 27U)) * 0x94D049BB133111EBULL;
  return word ^ (word >> 31U);
}

// A batch of whole replicas, on its device.
struct Particles {
  double* carried;
  double* samples;
  u64 stride;
  u32 carried_columns;
  u32 replicas;
  u64 first_replica;

  [[nodiscard]] STICTION_INLINE u32 lanes() const { return replicas * replica_particles; }

  // What a copy takes from its parent: all that is carried, and the ancestor.
  [[nodiscard]] STICTION_INLINE u32 inherited_columns() const { return carried_columns + 1; }
};

struct Resampling {
  Particles particles;
  ResampledSpan span;

  // Working memory: by lane, by replica and bin, and by inherited column and lane. `ranked` holds
  // each replica's slots in the order of their keys, with ties by slot.
  u32* ranked;
  u32* parents;
  double* rarities;    // by rank: how far the logarithm of the weight above it has fallen
  double* cumulative;  // by rank: the weight of its bin up to it
  ScoreBin* bins;
  double* copies;

  // Those that run come first, by score, then those that restart, and then those that are gone.
  [[nodiscard]] STICTION_INLINE u64 key(u32 lane) const {
    if (!(at(particle_column::weight, lane) >= least_weight)) return no_key;
    if (has_failed(lane) || has_stopped(lane)) return span.restarts ? restart_key : no_key;
    return key_of(at(particle_column::score, lane));
  }

  STICTION_INLINE void choose_bins(u32 replica) const {
    const u32 first = replica * replica_particles;
    double* cells = &at(particle_column::cells, first);
    add_up(first, cells);
    u32 kept = replica_particles;
    while (kept > 0 && key_at_rank(first, kept - 1) == no_key) --kept;
    u32 running = kept;
    while (running > 0 && key_at_rank(first, running - 1) == restart_key) --running;
    // Without the floor, the bins would chase a score that can rise without arriving.
    const double floor = cells[replica_cell::arrived] / cells[replica_cell::spans];
    find_rarities(first, running, floor > span.least_floor ? floor : span.least_floor);
    if (span.longest > 0) adapt_span(first, running, cells);
    cut_bins(first, running, kept, bins + u64{replica} * bins_of_replica);
  }

  // Systematically, so that a particle has as many copies as it is due, to within one.
  STICTION_INLINE void choose_parents(u32 replica, u32 bin) const {
    const u32 first = replica * replica_particles;
    const ScoreBin own = bins[u64{replica} * bins_of_replica + bin];
    const ScoreBin next = bins[u64{replica} * bins_of_replica + bin + 1];
    if (next.first_rank == 0 && bin == 0) leave_empty(first);
    if (next.first_rank == own.first_rank) return;
    const u32 slots = next.first_slot - own.first_slot;
    const u32 last = first + next.first_rank - 1;
    const double weight = cumulative[last] / slots;
    const double uniform = static_cast<double>(random(replica, bin) >> 11U) * 0x1p-53;
    u32 rank = first + own.first_rank;
    // One loop with no branch in it, as a processor could not foresee which particles are copied.
    for (u32 filled = 0; filled < slots;) {
      const u32 lane = first + own.first_slot + filled;
      parents[lane] = rank;
      const bool is_taken = (cumulative[rank] > (uniform + filled) * weight) | (rank == last);
      filled += is_taken ? 1 : 0;
      rank += is_taken ? 0 : 1;
    }
    for (u32 lane = first + own.first_slot; lane < first + next.first_slot; ++lane) {
      const double rarity = rarities[parents[lane]];
      parents[lane] = first + ranked[parents[lane]];
      at(particle_column::weight, lane) = weight;
      at(particle_column::rarity, lane) = rarity;
      at(particle_column::restarts, lane) = rarity < 0 ? 1 : 0;
    }
  }

  STICTION_INLINE void gather(u32 column, u32 lane) const {
    double& copy = copies[u64{column} * particles.lanes() + lane];
    copy = inherited(column)[parents[lane]];
    if (column < particles.carried_columns || at(particle_column::restarts, lane) == 0) return;
    const u32 slot = lane % replica_particles;
    copy = static_cast<double>(random(lane / replica_particles, replica_particles + slot) >> 32U);
  }

  STICTION_INLINE void scatter(u32 column, u32 lane) const {
    inherited(column)[lane] = copies[u64{column} * particles.lanes() + lane];
  }

 private:
  static constexpr u64 restart_key = no_key - 1;

  [[nodiscard]] STICTION_INLINE double& at(int column, u32 lane) const {
    return particles.samples[static_cast<u64>(column) * particles.stride + lane];
  }

  [[nodiscard]] STICTION_INLINE double* inherited(u32 column) const {
    return column < particles.carried_columns ? particles.carried + column * particles.stride
                                              : &at(particle_column::ancestor, 0);
  }

  [[nodiscard]] STICTION_INLINE bool has_failed(u32 lane) const {
    return at(column::failure, lane) < STICTION_INFINITY;
  }
  [[nodiscard]] STICTION_INLINE bool has_stopped(u32 lane) const {
    return at(column::stopped, lane) < STICTION_INFINITY;
  }

  [[nodiscard]] STICTION_INLINE u64 key_at_rank(u32 first, u32 rank) const {
    return key(first + ranked[first + rank]);
  }
  [[nodiscard]] STICTION_INLINE double at_rank(int column, u32 first, u32 rank) const {
    return at(column, first + ranked[first + rank]);
  }

  [[nodiscard]] STICTION_INLINE u64 random(u32 replica, u32 index) const {
    return split_mix(span.key, (particles.first_replica + replica) * 2 * replica_particles + index);
  }

  STICTION_INLINE void add_up(u32 first, double* cells) const {
    double arrived = 0;
    double exposure = 0;
    for (u32 lane = first; lane < first + replica_particles; ++lane) {
      const double weight = at(particle_column::weight, lane);
      if (weight == 0) continue;
      if (has_failed(lane)) {
        cells[replica_cell::failures] += 1;
        cells[replica_cell::failed_weight] += weight;
        continue;
      }
      if (span.restarts) exposure += weight * (at(particle_column::clock, lane) - span.begin_time);
      if (!has_stopped(lane) || at(particle_column::arrives, lane) == 0) continue;
      arrived += weight;
      cells[replica_cell::fallbacks] += weight * at(particle_column::fallbacks, lane);
    }
    cells[replica_cell::arrived] += arrived;
    cells[replica_cell::spans] += 1;
    if (span.half < 0) return;
    cells[replica_cell::arrivals + 2 * span.half] += arrived;
    cells[replica_cell::exposure + 2 * span.half] += exposure;
  }

  STICTION_INLINE void find_rarities(u32 first, u32 running, double floor) const {
    double* own = rarities + first;
    double above = floor;
    for (u32 rank = running; rank-- > 0;) {
      above += at_rank(particle_column::weight, first, rank);
      own[rank] = rough_logarithm(above);
    }
    for (u32 rank = 1; rank < running; ++rank) {
      if (at_rank(particle_column::score, first, rank) ==
          at_rank(particle_column::score, first, rank - 1))
        own[rank] = own[rank - 1];
    }
    const double whole = rough_logarithm(above);
    for (u32 rank = 0; rank < replica_particles; ++rank)
      own[rank] = rank < running ? whole - own[rank] : -1;
  }

  // A span should change a particle's rarity by a little less than 1. Times at which nothing moves,
  // as before an earthquake, have little say in the mean length.
  STICTION_INLINE void adapt_span(u32 first, u32 running, double* cells) const {
    double sum = 0;
    double count = 0;
    for (u32 rank = 0; rank < running; ++rank) {
      const double before = at_rank(particle_column::rarity, first, rank);
      if (before < 0) continue;
      sum += abs(rarities[first + rank] - before);
      count += 1;
    }
    const double change = count > 0 ? sum / count : 0;
    double& length = cells[replica_cell::span_length];
    const double say =
        (change < 1 ? change * change : 1) * static_cast<double>(span.end - span.begin);
    cells[replica_cell::span_logarithms] += say * rough_logarithm(length);
    cells[replica_cell::span_weights] += say;
    cells[replica_cell::span_begin] = static_cast<double>(span.end);
    if (change < 0.4 && 2 * length <= static_cast<double>(span.longest)) length *= 2;
    if (change > 0.9 && length > 1) length /= 2;
  }

  // Equal in the rarity. Those that are occupied share the slots evenly.
  STICTION_INLINE void cut_bins(u32 first, u32 running, u32 kept, ScoreBin* own) const {
    const double greatest = running > 0 ? rarities[first + running - 1] : 0;
    const double scale = greatest > 0 ? score_bins / greatest : 0;
    u32 occupied = 0;
    u32 current = 0;
    double weight = 0;
    for (u32 rank = 0; rank < kept; ++rank) {
      u32 bin = score_bins;
      if (rank < running) {
        bin = static_cast<u32>(rarities[first + rank] * scale);
        bin = bin < score_bins ? bin : score_bins - 1;
      }
      if (rank == 0 || bin != current) {
        own[occupied++].first_rank = rank;
        current = bin;
        weight = 0;
      }
      weight += at_rank(particle_column::weight, first, rank);
      cumulative[first + rank] = weight;
    }
    for (u32 bin = 0; bin < occupied; ++bin)
      own[bin].first_slot = bin * replica_particles / occupied;
    for (u32 bin = occupied; bin < bins_of_replica; ++bin) own[bin] = {kept, replica_particles};
  }

  // In a replica with no particle left.
  STICTION_INLINE void leave_empty(u32 first) const {
    for (u32 lane = first; lane < first + replica_particles; ++lane) {
      parents[lane] = lane;
      at(particle_column::weight, lane) = 0;
      at(particle_column::restarts, lane) = 0;
    }
  }
};

}  // namespace stiction::kernel
