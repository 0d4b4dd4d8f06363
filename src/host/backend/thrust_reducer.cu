// The reducer of the CUDA backend. Thrust's own reduce fixes no order, so the leaves and each
// storey of the tree are a for_each over the CPU's functions.
#include <thrust/binary_search.h>
#include <thrust/copy.h>
#include <thrust/count.h>
#include <thrust/device_free.h>
#include <thrust/device_malloc_allocator.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/sort.h>
#include <thrust/transform.h>

#include <numeric>
#include <string>

#include "host/backend/reducer.hpp"
#include "stiction/error.hpp"

namespace stiction::backend {
namespace {

using kernel::Bin;
using kernel::Moments;
using kernel::Samples;
using kernel::Statistic;
using kernel::u32;
using kernel::u64;

// Nodes lie by point, then leaf, then statistic.
struct Forest {
  Samples samples;
  u64 statistics;
  Moments* nodes;

  [[nodiscard]] STICTION_INLINE u32 leaf(u64 node) const {
    return static_cast<u32>(node / statistics % samples.leaves());
  }
  [[nodiscard]] STICTION_INLINE u32 point(u64 node) const {
    return static_cast<u32>(node / statistics / samples.leaves());
  }
};

struct SummariseLeaf {
  Forest forest;
  const Statistic* statistics;

  STICTION_INLINE void operator()(u64 node) const {
    forest.nodes[node] = forest.samples.leaf(forest.point(node), forest.leaf(node))
                             .summarise(statistics[node % forest.statistics], true);
  }
};

struct MergeHalves {
  Forest forest;
  u32 half;

  STICTION_INLINE void operator()(u64 node) const {
    if (!forest.samples.is_subtree(forest.leaf(node), 2 * half)) return;
    forest.nodes[node] =
        kernel::merge(forest.nodes[node], forest.nodes[node + half * forest.statistics]);
  }
};

struct PickRoot {
  Forest forest;
  const u32* roots;
  u64 root_count;

  STICTION_INLINE Moments operator()(u64 index) const {
    const u64 subtree = index / forest.statistics;
    const u64 leaf = subtree / root_count * forest.samples.leaves() + roots[subtree % root_count];
    return forest.nodes[leaf * forest.statistics + index % forest.statistics];
  }
};

struct KeyOfPath {
  const double* failures;
  const double* values;

  STICTION_INLINE u64 operator()(u64 path) const {
    return kernel::sample_key(failures[path], values[path]);
  }
};

struct StartsBin {
  const u64* keys;
  unsigned shift;

  STICTION_INLINE bool operator()(u64 index) const {
    return index == 0 || keys[index] >> shift != keys[index - 1] >> shift;
  }
};

struct MakeBin {
  const u64* keys;
  u64 key_count;
  const u64* starts;
  u64 bin_count;

  STICTION_INLINE Bin operator()(u64 bin) const {
    const u64 end = bin + 1 < bin_count ? starts[bin + 1] : key_count;
    return {end - starts[bin], keys[starts[bin]], keys[end - 1]};
  }
};

// After a kernel's fault every call to the GPU fails. Thrust's own allocator would then throw from
// a destructor, and end the program before the fault could be reported.
template <class Value>
struct QuietAllocator : thrust::device_malloc_allocator<Value> {
  template <class Other>
  struct rebind {
    using other = QuietAllocator<Other>;
  };

  void deallocate(thrust::device_ptr<Value> memory, std::size_t /*count*/) noexcept {
    try {
      thrust::device_free(memory);
    } catch (const std::exception&) {
      return;
    }
  }
};

template <class Value>
using DeviceVector = thrust::device_vector<Value, QuietAllocator<Value>>;

thrust::counting_iterator<u64> counter(u64 value) { return thrust::counting_iterator<u64>(value); }

template <class Value>
Value* raw(DeviceVector<Value>& values) {
  return thrust::raw_pointer_cast(values.data());
}

template <class Value>
std::vector<Value> to_host(const DeviceVector<Value>& values) {
  std::vector<Value> copy(values.size());
  thrust::copy(values.begin(), values.end(), copy.data());
  return copy;
}

template <class Work>
auto guarded(const Work& work) {
  try {
    return work();
  } catch (const std::exception& error) {
    throw MachineError(std::string("the GPU failed while reducing samples: ") + error.what() +
                       ". --backend cpu avoids it.");
  }
}

class ThrustReducer final : public Reducer {
 public:
  std::vector<Moments> reduce(const Samples& samples, const std::vector<Statistic>& statistics,
                              const std::vector<u32>& roots) override {
    return guarded([&] {
      statistics_ = statistics;
      roots_ = roots;
      nodes_.resize(u64{samples.points} * samples.leaves() * statistics.size());
      const Forest forest{samples, statistics.size(), raw(nodes_)};
      thrust::for_each_n(thrust::device, counter(0), nodes_.size(),
                         SummariseLeaf{forest, raw(statistics_)});
      for (u32 half = 1; 2 * half <= samples.full_leaves(); half *= 2) {
        thrust::for_each_n(thrust::device, counter(0), nodes_.size(), MergeHalves{forest, half});
      }
      kept_.resize(samples.points * roots.size() * statistics.size());
      thrust::transform(thrust::device, counter(0), counter(kept_.size()), kept_.begin(),
                        PickRoot{forest, raw(roots_), roots.size()});
      return to_host(kept_);
    });
  }

  Distribution tally(const Samples& samples, u32 point, const Tally& tally) override {
    return guarded([&] {
      keys_.resize(samples.paths);
      thrust::transform(thrust::device, counter(0), counter(samples.paths), keys_.begin(),
                        KeyOfPath{samples.column(point, kernel::column::failure),
                                  samples.column(point, tally.column)});
      thrust::sort(keys_.begin(), keys_.end());

      std::vector<u64> edges = tally.edges;
      edges.push_back(kernel::no_key);
      edges_ = edges;
      positions_.resize(edges.size());
      thrust::lower_bound(keys_.begin(), keys_.end(), edges_.begin(), edges_.end(),
                          positions_.begin());
      const std::vector<u64> below = to_host(positions_);
      Distribution distribution{std::vector<std::uint64_t>(below.size()), {}};
      std::adjacent_difference(below.begin(), below.end(), distribution.counts.begin());
      if (tally.wants_bins && below.back() > 0) distribution.bins = narrowest_bins(below.back());
      return distribution;
    });
  }

 private:
  Bins narrowest_bins(u64 key_count) {
    const auto bins_at = [&](unsigned shift) {
      return static_cast<u64>(thrust::count_if(thrust::device, counter(0), counter(key_count),
                                               StartsBin{raw(keys_), shift}));
    };
    unsigned shift = 0;
    for (unsigned enough = key_count <= kernel::max_quantile_bins ? 0 : 63; shift < enough;) {
      const unsigned middle = (shift + enough) / 2;
      if (bins_at(middle) <= kernel::max_quantile_bins) {
        enough = middle;
      } else {
        shift = middle + 1;
      }
    }
    positions_.resize(bins_at(shift));
    thrust::copy_if(thrust::device, counter(0), counter(key_count), positions_.begin(),
                    StartsBin{raw(keys_), shift});
    bins_.resize(positions_.size());
    thrust::transform(thrust::device, counter(0), counter(bins_.size()), bins_.begin(),
                      MakeBin{raw(keys_), key_count, raw(positions_), bins_.size()});
    return {to_host(bins_), shift};
  }

  DeviceVector<Statistic> statistics_;
  DeviceVector<u32> roots_;
  // Not empty, so that making a reducer runs a kernel: a GPU that this build cannot serve fails at
  // once.
  DeviceVector<Moments> nodes_ = DeviceVector<Moments>(1);
  DeviceVector<Moments> kept_;
  DeviceVector<u64> keys_;
  DeviceVector<u64> edges_;
  DeviceVector<u64> positions_;
  DeviceVector<Bin> bins_;
};

}  // namespace

std::unique_ptr<Reducer> make_thrust_reducer() {
  return guarded([] { return std::make_unique<ThrustReducer>(); });
}

}  // namespace stiction::backend
