// Sobol points with Owen's scrambling, by a hash after Laine and Karras (2011). Path i is point
// i / R of replicate i mod R.
//
// A seed keeps its noise in every release, so nothing here may change by a bit.
#pragma once

#include "kernels/noise/stream.hpp"

namespace stiction::kernel {

// The table that the host appends to Launch::keys.
namespace sobol_table {
inline constexpr int key = 0;
inline constexpr int replicates = 1;
inline constexpr int index_bits = 2;
inline constexpr int depth = 3;  // there are 2^depth knots
inline constexpr int most_depth = 6;
// For each node of the bisection, the bits of two floats. Of an increment D, the left part is the
// low one times D plus the high one times a Gaussian. Node 0 gives the whole run's from nothing.
inline constexpr int nodes = 4;
// Then a row for each random draw, and for each node and noise: the number of its dimension, and
// its direction numbers with their bits reversed.
inline constexpr int header = nodes + (1 << most_depth);
}  // namespace sobol_table

template <class Word>
STICTION_INLINE Word reversed_bits(Word word) {
  word = ((word >> 1) & 0x55555555U) | ((word & 0x55555555U) << 1);
  word = ((word >> 2) & 0x33333333U) | ((word & 0x33333333U) << 2);
  word = ((word >> 4) & 0x0F0F0F0FU) | ((word & 0x0F0F0F0FU) << 4);
  word = ((word >> 8) & 0x00FF00FFU) | ((word & 0x00FF00FFU) << 8);
  return (word >> 16) | (word << 16);
}

// The Gaussian quantile of word / 2^32, to 2e-6. It inverts the nearer tail, where a float has its
// digits, by a rational fit in sqrt(-2 ln(2 u)).
template <class Float>
STICTION_INLINE Float gaussian_quantile(Bits<Float> word) {
  const Bits<Float> tail = ((word ^ (Bits<Float>{} - (word >> 31))) << 1) | 1U;
  Float square;
  squared_radii<1>(&tail, &square);
  const Float root = sqrt(square);
  Float above;
  Float below;
  polynomials<1>(&root, &above, 0.01681979F, 0.310545832F, 0.687555075F, 0.760382056F,
                 0.626559317F);
  polynomials<1>(&root, &below, 0.0168319885F, 0.310391098F, 0.766364217F, 1.3586961F, 1.211236F,
                 1.0F);
  return bit_cast<Float>(bit_cast<Bits<Float>>(square * above / below) ^ (~word & 0x80000000U));
}

// The points of one vector of paths.
template <class Float>
class SobolPoints {
 public:
  using Word = Bits<Float>;
  static constexpr int width = Lanes<Float>::width;

  // From the two words of each path's identity.
  STICTION_INLINE void identify(const u64* table, const u32* low, const u32* high) {
    u32 parts[3][width];
    const u64 replicates = table[sobol_table::replicates];
    STICTION_ROLLED_ON_CPU
    for (int l = 0; l < width; ++l) {
      const u64 identity = u64{high[l]} << 32 | low[l];
      const u64 path = identity & ((u64{1} << path_bits) - 1);
      // Exact, as the quotient is below 2^32, and far quicker than a division of integers.
      const auto index = static_cast<i64>(static_cast<double>(static_cast<i64>(path)) /
                                          static_cast<double>(replicates));
      parts[0][l] = static_cast<u32>(index);
      parts[1][l] = static_cast<u32>(path - static_cast<u64>(index) * replicates);
      parts[2][l] = static_cast<u32>(identity >> path_bits);
    }
    load(parts[0], index_);
    load(parts[1], replicate_);
    load(parts[2], sweep_point_);
  }

  // Whether the two have the same scrambling in each lane.
  [[nodiscard]] STICTION_INLINE bool scrambles_as(const SobolPoints& other) const {
    return !any(either(replicate_ != other.replicate_, sweep_point_ != other.sweep_point_));
  }

  // Four words. `scrambler` has the table's key.
  STICTION_INLINE void scrambling(const u64* table, const Stream<Float>& scrambler, int row,
                                  Word* keys) const {
    scrambler.words(replicate_, sweep_point_, static_cast<u32>(*row_at(table, row)), 0, keys);
  }

  // In units of 2^-32.
  [[nodiscard]] STICTION_INLINE Word coordinate(const u64* table, int row, const Word* keys) const {
    const u64* directions = row_at(table, row) + 1;
    Word y{};
    Word index = index_;
    STICTION_ROLLED
    for (u64 bit = 0; bit < table[sobol_table::index_bits]; ++bit, index = index >> 1)
      y = y ^ ((Word{} - (index & 1U)) & static_cast<u32>(directions[bit]));
    // Each bit is flipped by a function of the lower ones alone, which are the leading digits. One
    // round would leave the replicates' means with heavy tails.
    for (int j = 0; j < 4; j += 2) {
      y = (y + keys[j]) * (keys[j + 1] | 1U);
      y = y ^ (y * 0x9E3779BAU);
    }
    return reversed_bits(y);
  }

  // Replaces one of the two numbers of Stream::draw. A rejection method needs them independent.
  STICTION_INLINE void draw(const u64* table, int row, bool is_gaussian, Float* parts) const {
    Word keys[4];
    scrambling(table, Stream<Float>(table[sobol_table::key]), row, keys);
    const Word word = coordinate(table, row, keys);
    if (is_gaussian) {
      parts[0] = gaussian_quantile<Float>(word);
    } else {
      uniform_parts(word, parts + 1);
    }
  }

 private:
  static STICTION_INLINE const u64* row_at(const u64* table, int row) {
    return table + sobol_table::header +
           static_cast<u64>(row) * (1 + table[sobol_table::index_bits]);
  }

  Word index_;
  Word replicate_;
  Word sweep_point_;
};

}  // namespace stiction::kernel
