// Gathering the sweep points that make one entry of the results.
#pragma once

#include <map>
#include <mutex>

#include "host/model/sweep.hpp"
#include "host/stats/accumulator.hpp"

namespace stiction::commands {

struct Member {
  std::size_t job;
  std::size_t point;
  stats::PointSummary summary;
};

class PoolMerger {
 public:
  explicit PoolMerger(const model::Sweep& sweep) : sweep_(sweep) {}

  // Gives the members of the entry that this one completes, in order, and otherwise none. It may be
  // called on several threads at once.
  std::vector<Member> add(Member member);

 private:
  const model::Sweep& sweep_;
  std::mutex mutex_;
  std::map<std::size_t, std::vector<Member>> open_;
};

// All their paths as one sample.
stats::PointSummary pooled(const std::vector<Member>& members);

}  // namespace stiction::commands
