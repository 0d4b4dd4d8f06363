// The reducer of the CUDA backend. Thrust's own reduce fixes no order, so each storey of the tree
// is a for_each over the CPU's merge. The host waits for the GPU only when it copies.
#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <thrust/system_error.h>

#include <algorithm>
#include <numeric>
#include <string>
#include <utility>

#include "host/backend/gpu_leaves.hpp"
#include "host/backend/gpu_resampling.hpp"
#include "host/backend/gpu_tallies.hpp"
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
using tallies::Table;
namespace cell = tallies::cell;

MachineError failure(const std::string& what) {
  return MachineError("the GPU failed while reducing samples: " + what +
                      ". `backend=cpu` avoids it.");
}

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  // Otherwise Thrust would later take this error for its own.
  static_cast<void>(cudaGetLastError());
  throw failure(cudaGetErrorString(status));
}

// Device memory that only grows. After a kernel's fault every call to the GPU fails, and Thrust's
// own vectors and temporaries would then throw from their destructors.
template <class Value>
class DeviceArray {
 public:
  DeviceArray() = default;
  DeviceArray(const DeviceArray&) = delete;
  DeviceArray& operator=(const DeviceArray&) = delete;
  ~DeviceArray() {
    if (values_ != nullptr) static_cast<void>(cudaFree(values_));
  }

  // What it held may be lost.
  Value* reserve(std::size_t count) {
    if (count <= capacity_) return values_;
    capacity_ = 0;
    if (values_ != nullptr) check(cudaFree(std::exchange(values_, nullptr)));
    Value* larger = nullptr;
    check(cudaMalloc(&larger, count * sizeof(Value)));
    capacity_ = count;
    return values_ = larger;
  }

  const Value* upload(const std::vector<Value>& values) {
    check(cudaMemcpyAsync(reserve(values.size()), values.data(), values.size() * sizeof(Value),
                          cudaMemcpyHostToDevice, cudaStreamPerThread));
    check(cudaStreamSynchronize(cudaStreamPerThread));
    return values_;
  }

  // It reports the errors of the work before it too.
  [[nodiscard]] std::vector<Value> download(std::size_t count) const {
    std::vector<Value> values(count);
    if (count == 0) return values;
    check(cudaMemcpyAsync(values.data(), values_, count * sizeof(Value), cudaMemcpyDeviceToHost,
                          cudaStreamPerThread));
    check(cudaStreamSynchronize(cudaStreamPerThread));
    return values;
  }

 private:
  Value* values_ = nullptr;
  std::size_t capacity_ = 0;
};

// For Thrust's sort and scan, each of which asks for one temporary. The stream keeps them apart.
class ScratchAllocator {
 public:
  using value_type = char;

  char* allocate(std::ptrdiff_t bytes) {
    if (is_lent_) throw failure("Thrust asked for two temporaries at once");
    char* memory = memory_.reserve(static_cast<std::size_t>(bytes));
    is_lent_ = true;
    return memory;
  }

  void deallocate(char* /*memory*/, std::size_t /*bytes*/) noexcept { is_lent_ = false; }

 private:
  DeviceArray<char> memory_;
  bool is_lent_ = false;
};

struct WorkOutContrast {
  const kernel::Contrast* contrasts;
  double* samples;
  u64 stride;
  u32 lanes;

  __device__ void operator()(u64 index) const {
    contrasts[index / lanes].work_out(samples + index % lanes, stride);
  }
};

// Merges the two halves of each subtree of one size. The first of a point begins at `first_leaf`.
struct MergeHalves {
  Forest forest;
  u32 half;
  u32 first_leaf;
  u32 subtrees;  // of each point

  __device__ void operator()(u64 index) const {
    const auto subtree = static_cast<u32>(index / forest.statistics);
    const u32 leaf = first_leaf + subtree % subtrees * 2 * half;
    Moments& left = forest.at(subtree / subtrees, leaf, index % forest.statistics);
    left = kernel::merge(left, (&left)[half * forest.statistics]);
  }
};

struct PickRoot {
  Forest forest;
  const u32* roots;
  u32 root_count;
  Moments* picked;

  __device__ void operator()(u64 index) const {
    const auto subtree = static_cast<u32>(index / forest.statistics);
    picked[index] =
        forest.at(subtree / root_count, roots[subtree % root_count], index % forest.statistics);
  }
};

// From what the GPU has made of one tally at one point.
Distribution distribution_of(const u64* row, const Tally& tally, const Bin* first, const Bin* end) {
  Distribution distribution{std::vector<std::uint64_t>(tally.edges.size() + 1),
                            {{first, end}, static_cast<unsigned>(row[cell::shift])}};
  std::adjacent_difference(row + cell::below, row + cell::below + distribution.counts.size(),
                           distribution.counts.begin());
  u64 before = 0;
  for (Bin& bin : distribution.bins.bins) bin.count -= std::exchange(before, bin.count);
  return distribution;
}

class ThrustReducer final : public Reducer {
 public:
  // Loads a kernel, so that a GPU that this build cannot serve fails at once.
  ThrustReducer() {
    cudaFuncAttributes attributes{};
    check(cudaFuncGetAttributes(&attributes, summarise_leaves));
  }

  void contrast(double* samples, u64 stride, u32 lanes,
                const std::vector<kernel::Contrast>& contrasts) override try {
    for_each(u64{lanes} * contrasts.size(),
             WorkOutContrast{contrasts_.upload(contrasts), samples, stride, lanes});
  } catch (const thrust::system_error& error) {
    throw failure(error.what());
  }

  std::vector<Moments> reduce(const Samples& samples, const std::vector<Statistic>& statistics,
                              const std::vector<u32>& roots) override try {
    if (statistics.empty()) return {};
    Forest forest{samples, statistics.size(), nullptr};
    forest.nodes = nodes_.reserve(forest.size());
    const u64 kept = samples.points * roots.size() * statistics.size();
    const PickRoot pick{forest, roots_.upload(roots), static_cast<u32>(roots.size()),
                        kept_.reserve(kept)};
    const Statistic* wanted = statistics_.upload(statistics);

    const u64 threads = forest.size() * kernel::leaf_accumulators;
    const auto blocks = static_cast<unsigned>((threads - 1) / leaf_block_threads + 1);
    summarise_leaves<<<blocks, leaf_block_threads, 0, cudaStreamPerThread>>>(forest, wanted);
    check(cudaGetLastError());
    for (u32 size = 2;; size *= 2) {
      const auto first = static_cast<u32>((size - samples.first_leaf % size) % size);
      if (!samples.is_subtree(first, size)) break;
      const u32 subtrees = (samples.full_leaves() - first) / size;
      for_each(u64{samples.points} * subtrees * statistics.size(),
               MergeHalves{forest, size / 2, first, subtrees});
    }
    for_each(kept, pick);
    return kept_.download(kept);
  } catch (const thrust::system_error& error) {
    throw failure(error.what());
  }

  std::vector<Distribution> tally(const Samples& samples, u32 begin, u32 end,
                                  const std::vector<Tally>& wanted) override try {
    const std::vector<u64> cells = cells_.download(start_tallies(samples, begin, end, wanted));
    // Every bin is in use up to the end of the last tally that has any.
    std::vector<const u64*> rows;
    u64 bin_count = 0;
    const u64* row = cells.data();
    for (const Tally& tally : wanted) {
      for (u32 point = 0; point < samples.points; ++point, row += row_size(tally)) {
        rows.push_back(row);
        bin_count = std::max(bin_count, row[cell::bins_end]);
      }
    }
    const std::vector<Bin> bins = bins_.download(bin_count);

    std::vector<Distribution> found(rows.size());
    const Bin* first = bins.data();
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const std::size_t tally = i / samples.points;
      const Bin* last = wanted[tally].wants_bins ? bins.data() + rows[i][cell::bins_end] : first;
      found[i % samples.points * wanted.size() + tally] =
          distribution_of(rows[i], wanted[tally], std::exchange(first, last), last);
    }
    return found;
  } catch (const thrust::system_error& error) {
    throw failure(error.what());
  }

  void resample(const kernel::Particles& particles, const kernel::ResampledSpan& span) override
      try {
    const u32 lanes = particles.lanes();
    const u64 inherited = u64{particles.inherited_columns()} * lanes;
    u32* slots = ranks_.reserve(u64{2} * lanes);
    double* values = particle_values_.reserve(u64{2} * lanes + inherited);
    const kernel::Resampling all{
        particles,
        span,
        slots,
        slots + lanes,
        values,
        values + lanes,
        score_bins_.reserve(u64{particles.replicas} * kernel::bins_of_replica),
        values + u64{2} * lanes};
    u64* keys = cells_.reserve(lanes);
    for_each(lanes, resampling::MakeKey{all, keys});
    for_each(lanes, resampling::Rank{all, keys});
    for_each(particles.replicas, resampling::ChooseBins{all});
    for_each(particles.replicas * resampling::ChooseParents::bins, resampling::ChooseParents{all});
    for_each(inherited, resampling::Gather{all});
    for_each(inherited, resampling::Scatter{all});
  } catch (const thrust::system_error& error) {
    throw failure(error.what());
  }

 private:
  static u64 row_size(const Tally& tally) { return cell::below + tally.edges.size() + 1; }

  // Gives the number of cells, which lie by tally, then point.
  u64 start_tallies(const Samples& samples, u32 begin, u32 end, const std::vector<Tally>& wanted) {
    const u32 paths = end - begin;
    const u32 keys = samples.points * paths;
    std::vector<u64> all_edges;
    u64 cell_count = 0;
    u64 most_bins = 0;
    for (const Tally& tally : wanted) {
      all_edges.insert(all_edges.end(), tally.edges.begin(), tally.edges.end());
      all_edges.push_back(kernel::no_key);
      cell_count += samples.points * row_size(tally);
      if (tally.wants_bins)
        most_bins += samples.points * std::min(paths, kernel::max_quantile_bins);
    }
    const u64* edges = edges_.upload(all_edges);
    Bin* bins = bins_.reserve(most_bins);
    Table table{keys_.reserve(keys), ranks_.reserve(keys), cells_.reserve(cell_count), paths, 0};
    check(cudaMemsetAsync(table.cells, 0, cell_count * sizeof(u64), cudaStreamPerThread));

    const u64* earlier_bins = nullptr;
    for (const Tally& tally : wanted) {
      table.edges = static_cast<u32>(tally.edges.size() + 1);
      for_each(keys, tallies::MakeKey{table, samples, begin, tally.column});
      thrust::sort(thrust::cuda::par_nosync(scratch_).on(cudaStreamPerThread), table.keys,
                   table.keys + keys);
      for_each(u64{samples.points} * table.edges, tallies::CountBelowEdge{table, edges});
      if (tally.wants_bins) {
        rank_narrowest_bins(table, samples.points);
        for_each(keys, tallies::FillBin{table, bins, earlier_bins});
        earlier_bins = table.row(samples.points - 1) + cell::bins_end;
      }
      edges += table.edges;
      table.cells = table.row(samples.points);
    }
    return cell_count;
  }

  void rank_narrowest_bins(const Table& table, u32 points) {
    const auto rank = [&](u32 more_shift) {
      const auto flags = thrust::make_transform_iterator(thrust::counting_iterator<u32>(0),
                                                         tallies::BeginsBin{table, more_shift});
      thrust::inclusive_scan(thrust::cuda::par_nosync(scratch_).on(cudaStreamPerThread), flags,
                             flags + points * table.paths, table.ranks);
    };
    for (u32 step = table.paths > kernel::max_quantile_bins ? 32 : 0; step > 0; step /= 2) {
      rank(step - 1);
      for_each(points, tallies::RaiseShift{table, step});
    }
    rank(0);
  }

  template <class Index, class Step>
  static void for_each(Index count, const Step& step) {
    thrust::for_each_n(thrust::cuda::par_nosync.on(cudaStreamPerThread),
                       thrust::counting_iterator<Index>(0), count, step);
  }

  DeviceArray<kernel::Contrast> contrasts_;
  DeviceArray<Statistic> statistics_;
  DeviceArray<u32> roots_;
  DeviceArray<Moments> nodes_;
  DeviceArray<Moments> kept_;
  DeviceArray<tallies::Key> keys_;
  DeviceArray<u32> ranks_;
  DeviceArray<u64> edges_;
  DeviceArray<u64> cells_;
  DeviceArray<Bin> bins_;
  DeviceArray<double> particle_values_;
  DeviceArray<kernel::ScoreBin> score_bins_;
  ScratchAllocator scratch_;
};

}  // namespace

std::unique_ptr<Reducer> make_thrust_reducer() { return std::make_unique<ThrustReducer>(); }

}  // namespace stiction::backend
