// How a batch's samples become the complete subtrees of the fixed tree, and the bins of a quantile.
#pragma once

#include "kernels/statistics/moments.hpp"

namespace stiction::kernel {

// A batch's samples, on its device. Each of its points has the same run of paths.
struct Samples {
  const double* values;
  u64 stride;
  u32 points;
  u32 paths;
  u64 first_leaf;

  [[nodiscard]] STICTION_INLINE u32 leaves() const { return (paths + leaf_paths - 1) / leaf_paths; }
  [[nodiscard]] STICTION_INLINE u32 full_leaves() const { return paths / leaf_paths; }

  [[nodiscard]] STICTION_INLINE const double* column(u32 point, int index) const {
    return values + static_cast<u64>(index) * stride + u64{point} * paths;
  }

  [[nodiscard]] STICTION_INLINE Leaf leaf(u32 point, u32 index) const {
    const u32 first = index * leaf_paths;
    return {column(point, 0) + first, stride, (first_leaf + index) * leaf_paths,
            static_cast<int>(paths - first < leaf_paths ? paths - first : leaf_paths)};
  }

  // Whether the `size` leaves from `index` on are a whole subtree of full leaves. `size` is a power
  // of 2.
  [[nodiscard]] STICTION_INLINE bool is_subtree(u32 index, u32 size) const {
    return ((first_leaf + index) & (size - 1)) == 0 && index + size <= full_leaves();
  }
};

// Keys rise as the values do, so that bins can be cut by dropping low bits. Both zeros have one
// key.
inline constexpr u64 no_key = ~u64{0};
inline constexpr u64 key_sign = u64{1} << 63;

STICTION_INLINE u64 key_of(double value) {
  const auto bits = bit_cast<u64>(value);
  return bits >= key_sign ? u64{0} - bits : bits | key_sign;
}

STICTION_INLINE double value_of(u64 key) {
  return bit_cast<double>(key >= key_sign ? key ^ key_sign : u64{0} - key);
}

STICTION_INLINE u64 sample_key(double failure, double value) {
  return failure < STICTION_INFINITY || !is_finite(value) ? no_key : key_of(value);
}

// A sample has at most this many bins, as narrow as that allows.
inline constexpr u32 max_quantile_bins = 1U << 14;

struct Bin {
  u64 count;
  u64 least;
  u64 greatest;
};

}  // namespace stiction::kernel
