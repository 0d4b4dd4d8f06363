#include "host/commands/shared/pool_merger.hpp"

#include <algorithm>
#include <functional>
#include <utility>

namespace stiction::commands {
namespace {

std::vector<Member> in_order(std::vector<Member> members) {
  std::sort(members.begin(), members.end(),
            [](const Member& a, const Member& b) { return a.point < b.point; });
  return members;
}

}  // namespace

std::vector<Member> PoolMerger::add(Member member) {
  const std::size_t entry = sweep_.entry_of(member.point);
  const std::scoped_lock lock(mutex_);
  std::vector<Member>& members = open_[entry];
  members.push_back(std::move(member));
  if (members.size() < sweep_.members()) return {};
  return in_order(std::move(open_.extract(entry).mapped()));
}

stats::PointSummary pooled(const std::vector<Member>& members) {
  stats::PointSummary all = members[0].summary;
  for (std::size_t i = 1; i < members.size(); ++i) {
    const stats::PointSummary& next = members[i].summary;
    all.paths += next.paths;
    for (std::size_t k = 0; k < all.moments.size(); ++k)
      all.moments[k] = kernel::merge(all.moments[k], next.moments[k]);
    for (std::size_t tally = 0; tally < all.counts.size(); ++tally) {
      std::vector<std::uint64_t>& histogram = all.counts[tally].histogram;
      std::transform(histogram.begin(), histogram.end(), next.counts[tally].histogram.begin(),
                     histogram.begin(), std::plus{});
      all.counts[tally].sketch.add(next.counts[tally].sketch.bins());
    }
  }
  return all;
}

}  // namespace stiction::commands
