#include <algorithm>
#include <array>
#include <numeric>
#include <span>

#include "host/backend/reducer.hpp"
#include "host/support/clones.hpp"

namespace stiction::backend {
namespace {

using kernel::Moments;
using kernel::u32;

STICTION_CLONED void summarise_leaf(const kernel::Leaf& leaf,
                                    const std::vector<kernel::Statistic>& statistics,
                                    Moments* moments) {
  const bool has_failures = leaf.has_failures();
  for (const kernel::Statistic& statistic : statistics) {
    if (statistic.replicates == 0) {
      *moments = leaf.summarise(statistic, has_failures);
    } else if (statistic.replicate == 0) {
      leaf.summarise_replicates<kernel::most_replicates>(statistic, moments);
    }
    ++moments;
  }
}

Distribution distribution_of(const double* failures, const double* values, u32 paths,
                             const Tally& tally) {
  Distribution distribution{std::vector<std::uint64_t>(tally.edges.size() + 1), {}};
  for (u32 path = 0; path < paths; ++path) {
    const kernel::u64 key = kernel::sample_key(failures[path], values[path]);
    if (key == kernel::no_key) continue;
    ++distribution.counts[static_cast<std::size_t>(
        std::upper_bound(tally.edges.begin(), tally.edges.end(), key) - tally.edges.begin())];
    if (tally.wants_bins) distribution.bins.bins.push_back({1, key, key});
  }
  return distribution;
}

// A radix sort by the keys' upper halves, which leaves few in doubt. The branches of a whole sort
// by comparisons would cost more than the steps do.
void rank_particles(const kernel::Resampling& replica) {
  constexpr u32 lanes = kernel::replica_particles;
  std::array<kernel::u64, lanes> keys{};
  kernel::u64 differing = 0;
  for (u32 lane = 0; lane < lanes; ++lane) {
    keys[lane] = replica.key(lane);
    differing |= keys[lane] ^ keys[0];
    replica.ranked[lane] = lane;
  }
  std::array<u32, lanes> sorted{};
  for (unsigned shift = 32; shift < 64; shift += 8) {
    if (((differing >> shift) & 0xFFU) == 0) continue;
    std::array<u32, 256> places{};
    for (const kernel::u64 key : keys) ++places[(key >> shift) & 0xFFU];
    std::exclusive_scan(places.begin(), places.end(), places.begin(), 0U);
    for (const u32 lane : std::span(replica.ranked, lanes))
      sorted[places[(keys[lane] >> shift) & 0xFFU]++] = lane;
    std::ranges::copy(sorted, replica.ranked);
  }
  const auto comes_before = [&](u32 a, u32 b) {
    return std::pair(keys[a], a) < std::pair(keys[b], b);
  };
  u32* const end = replica.ranked + lanes;
  for (u32* last = replica.ranked; (last = std::is_sorted_until(last, end, comes_before)) != end;) {
    const kernel::u64 half = keys[*last] >> 32U;
    u32* first = last;
    while (first != replica.ranked && keys[first[-1]] >> 32U == half) --first;
    while (last != end && keys[*last] >> 32U == half) ++last;
    std::sort(first, last, comes_before);
  }
}

class CpuReducer final : public Reducer {
 public:
  void contrast(double* samples, kernel::u64 stride, u32 lanes,
                const std::vector<kernel::Contrast>& contrasts) override {
    for (const kernel::Contrast& contrast : contrasts) {
      for (u32 lane = 0; lane < lanes; ++lane) contrast.work_out(samples + lane, stride);
    }
  }

  std::vector<Moments> reduce(const kernel::Samples& samples,
                              const std::vector<kernel::Statistic>& statistics,
                              const std::vector<u32>& roots) override {
    const std::size_t count = statistics.size();
    nodes_.resize(samples.leaves() * count);
    const auto node = [&](u32 leaf) { return nodes_.data() + leaf * count; };
    std::vector<Moments> kept;
    kept.reserve(samples.points * roots.size() * count);
    for (u32 point = 0; point < samples.points; ++point) {
      for (u32 leaf = 0; leaf < samples.leaves(); ++leaf) {
        summarise_leaf(samples.leaf(point, leaf), statistics, node(leaf));
      }
      for (u32 half = 1; 2 * half <= samples.full_leaves(); half *= 2) {
        for (u32 leaf = 0; leaf < samples.leaves(); ++leaf) {
          if (samples.is_subtree(leaf, 2 * half)) {
            std::transform(node(leaf), node(leaf + 1), node(leaf + half), node(leaf),
                           kernel::merge);
          }
        }
      }
      for (const u32 root : roots) kept.insert(kept.end(), node(root), node(root + 1));
    }
    return kept;
  }

  std::vector<Distribution> tally(const kernel::Samples& samples, u32 begin, u32 end,
                                  const std::vector<Tally>& tallies) override {
    std::vector<Distribution> found;
    for (u32 point = 0; point < samples.points; ++point) {
      for (const Tally& tally : tallies) {
        found.push_back(distribution_of(samples.column(point, kernel::column::failure) + begin,
                                        samples.column(point, tally.column) + begin, end - begin,
                                        tally));
      }
    }
    return found;
  }

  // One replica at a time, which stays in the cache.
  void resample(const kernel::Particles& particles, const kernel::ResampledSpan& span) override {
    constexpr u32 lanes = kernel::replica_particles;
    slots_.resize(std::size_t{2} * lanes);
    by_rank_.resize(std::size_t{2} * lanes);
    copies_.resize(std::size_t{particles.inherited_columns()} * lanes);
    std::array<kernel::ScoreBin, kernel::bins_of_replica> bins{};
    for (u32 replica = 0; replica < particles.replicas; ++replica) {
      const std::size_t first = std::size_t{replica} * lanes;
      const kernel::Resampling one{
          {particles.carried + first, particles.samples + first, particles.stride,
           particles.carried_columns, 1, particles.first_replica + replica},
          span,
          slots_.data(),
          slots_.data() + lanes,
          by_rank_.data(),
          by_rank_.data() + lanes,
          bins.data(),
          copies_.data()};
      rank_particles(one);
      one.choose_bins(0);
      for (u32 bin = 0; bin + 1 < kernel::bins_of_replica; ++bin) one.choose_parents(0, bin);
      for (u32 column = 0; column < particles.inherited_columns(); ++column) {
        for (u32 lane = 0; lane < lanes; ++lane) one.gather(column, lane);
        for (u32 lane = 0; lane < lanes; ++lane) one.scatter(column, lane);
      }
    }
  }

 private:
  std::vector<Moments> nodes_;
  std::vector<u32> slots_;
  std::vector<double> by_rank_;
  std::vector<double> copies_;
};

}  // namespace

std::unique_ptr<Reducer> make_cpu_reducer() { return std::make_unique<CpuReducer>(); }

}  // namespace stiction::backend
