// The leaves of the fixed tree on a GPU. Only nvcc compiles this.
//
// A leaf's eight strided accumulators are eight neighbouring threads, so each of their loads takes
// 64 consecutive bytes. The result has the bits of kernel::Leaf::summarise.
#pragma once

#include "kernels/statistics/tree.hpp"

namespace stiction::backend {

// Nodes lie by point, then leaf, then statistic.
struct Forest {
  kernel::Samples samples;
  kernel::u64 statistics;
  kernel::Moments* nodes;

  [[nodiscard]] STICTION_INLINE kernel::u64 size() const {
    return kernel::u64{samples.points} * samples.leaves() * statistics;
  }
  [[nodiscard]] STICTION_INLINE kernel::Moments& at(kernel::u64 point, kernel::u64 leaf,
                                                    kernel::u64 statistic) const {
    return nodes[(point * samples.leaves() + leaf) * statistics + statistic];
  }
};

// Joins the values of a leaf's threads in pairs, then fours, then all eight, as the CPU adds its
// accumulators. Every thread gets the result. `join` is given the other's value by `fetch`.
template <class Value, class Join>
__device__ Value join_accumulators(Value value, const Join& join) {
  constexpr int group = kernel::leaf_accumulators;
  const unsigned members = ((1U << group) - 1) << (threadIdx.x % warpSize / group * group);
  for (int distance = 1; distance < group; distance *= 2) {
    value = join(value, [&](auto own) { return __shfl_xor_sync(members, own, distance); });
  }
  return value;
}

template <class Number>
__device__ Number sum_of_accumulators(Number value) {
  return join_accumulators(value, [](Number own, auto fetch) { return own + fetch(own); });
}

// The least value, and among equals the earliest path's, since -0 equals 0. A CPU keeps that one.
struct Least {
  double value;
  int path;

  [[nodiscard]] __device__ Least with(Least other) const {
    const bool is_other = other.value < value || (other.value == value && other.path < path);
    return {kernel::select(is_other, other.value, value), is_other ? other.path : path};
  }

  [[nodiscard]] __device__ double of_accumulators() const {
    const auto join = [](Least own, auto fetch) {
      return own.with({fetch(own.value), fetch(own.path)});
    };
    return join_accumulators(*this, join).value;
  }
};

__device__ inline kernel::Moments summarise_together(const kernel::Leaf& leaf,
                                                     const kernel::Statistic& statistic,
                                                     int accumulator) {
  constexpr int group = kernel::leaf_accumulators;
  if (statistic.replicates > 0) {
    kernel::Moments own;
    if (accumulator == 0) leaf.summarise_replicates<1>(statistic, &own);
    return own;
  }
  int own_first = accumulator;
  while (own_first < leaf.paths() && !leaf.counts(statistic, own_first)) own_first += group;
  const int first =
      join_accumulators(own_first, [](int own, auto fetch) { return ::min(own, fetch(own)); });
  if (first >= leaf.paths()) return {};

  const double* failures = leaf.values(kernel::column::failure);
  const double* values = leaf.values(statistic.column);
  const double* partners = leaf.values(statistic.partner);
  const double origin = values[first];
  const double partner_origin = partners[first];
  int count = 0;
  double own_sum = 0;
  double partner_sum = 0;
  double product_sum = 0;
  Least least{origin, first};
  Least greatest{-origin, first};  // negated
#pragma unroll 4
  for (int i = accumulator; i < leaf.paths(); i += group) {
    const double value = values[i];
    const double partner = statistic.partner == statistic.column ? value : partners[i];
    if (!statistic.counts(failures[i], value, partner)) continue;
    const double d = value - origin;
    const double e = partner - partner_origin;
    ++count;
    own_sum += d;
    partner_sum += e;
    product_sum += d * e;
    if (statistic.needs_range) {
      least = least.with({value, i});
      greatest = greatest.with({-value, i});
    }
  }
  const kernel::Totals totals{static_cast<double>(sum_of_accumulators(count)),
                              sum_of_accumulators(own_sum), sum_of_accumulators(partner_sum),
                              sum_of_accumulators(product_sum)};
  kernel::Moments moments = totals.about(origin, partner_origin);
  if (statistic.needs_range) {
    moments.least = least.of_accumulators();
    moments.greatest = -greatest.of_accumulators();
  }
  return moments;
}

inline constexpr unsigned leaf_block_threads = 256;

// A warp has four statistics of one leaf, which share their loads of the failures.
static __global__ void __launch_bounds__(leaf_block_threads)
    summarise_leaves(Forest forest, const kernel::Statistic* statistics) {
  using kernel::u32;
  const kernel::u64 thread = kernel::u64{blockIdx.x} * blockDim.x + threadIdx.x;
  const kernel::u64 node = thread / kernel::leaf_accumulators;
  if (node >= forest.size()) return;
  const auto accumulator = static_cast<int>(thread % kernel::leaf_accumulators);
  const auto leaf = static_cast<u32>(node / forest.statistics);
  const u32 leaves = forest.samples.leaves();
  const kernel::Statistic statistic = statistics[node % forest.statistics];
  const kernel::Moments moments =
      summarise_together(forest.samples.leaf(leaf / leaves, leaf % leaves), statistic, accumulator);
  if (accumulator == 0) forest.nodes[node] = moments;
}

}  // namespace stiction::backend
