#include "host/commands/shared/pool_merger.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <utility>

namespace stiction::commands {
namespace {

struct Member {
  std::size_t job;
  std::size_t point;
  stats::PointSummary summary;
};

class PoolMerger {
 public:
  explicit PoolMerger(const model::Sweep& sweep) : sweep_(sweep) {}

  // Gives the members of the entry that this one completes, in order, and otherwise none.
  std::vector<Member> add(Member member) {
    const std::size_t entry = sweep_.entry_of(member.point);
    const std::scoped_lock lock(mutex_);
    std::vector<Member>& members = open_[entry];
    members.push_back(std::move(member));
    if (members.size() < sweep_.members()) return {};
    std::ranges::sort(members, {}, &Member::point);
    return std::move(open_.extract(entry).mapped());
  }

 private:
  const model::Sweep& sweep_;
  std::mutex mutex_;
  std::map<std::size_t, std::vector<Member>> open_;
};

// All their paths as one sample.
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
  for (const Member& member : members) all.members.push_back(member.summary.moments);
  return all;
}

}  // namespace

runtime::OnPoint by_entry(const model::Sweep& sweep, runtime::OnPoint on_entry) {
  if (sweep.members() == 1) return on_entry;
  return [merger = std::make_shared<PoolMerger>(sweep), on_entry = std::move(on_entry)](
             std::size_t job, std::size_t point, const stats::PointSummary& summary) {
    const std::vector<Member> members = merger->add({job, point, summary});
    if (!members.empty()) on_entry(members[0].job, members[0].point, pooled(members));
  };
}

}  // namespace stiction::commands
