#include <algorithm>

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

 private:
  std::vector<Moments> nodes_;
};

}  // namespace

std::unique_ptr<Reducer> make_cpu_reducer() { return std::make_unique<CpuReducer>(); }

}  // namespace stiction::backend
