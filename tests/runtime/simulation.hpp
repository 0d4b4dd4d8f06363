// The scheduler at work on ranks that exist only as speeds. The benchmarks use it too.
#pragma once

#include <functional>
#include <queue>
#include <vector>

#include "host/runtime/rank_scheduler.hpp"

namespace stiction::test {

struct Simulation {
  double efficiency = 0;  // the least possible time over the time taken
  std::vector<std::vector<runtime::LeafRange>> ranges = {};  // by rank
  std::size_t chunks = 0;
};

// Speeds are in path-steps a second. The leader takes `answer_seconds` over each request in turn,
// and its answer arrives `delay_seconds` later.
inline Simulation simulate(std::span<const backend::Job> jobs, const std::vector<double>& speeds,
                           std::uint64_t filling_lanes = 64, double answer_seconds = 0,
                           double delay_seconds = 0) {
  runtime::RankScheduler scheduler(jobs, speeds.size());
  const std::vector<runtime::LeafRange> all = runtime::work_left({}, jobs, {});
  scheduler.reset(all);
  using Request = std::pair<double, std::size_t>;
  std::priority_queue<Request, std::vector<Request>, std::greater<>> requests;
  double total_speed = 0;
  for (std::size_t rank = 0; rank < speeds.size(); ++rank) {
    requests.emplace(0, rank);
    total_speed += speeds[rank];
  }
  Simulation found;
  found.ranges.resize(speeds.size());
  std::vector<double> done(speeds.size());
  double now = 0;
  for (; !requests.empty(); requests.pop()) {
    const auto [asked_at, rank] = requests.top();
    now = std::max(now, asked_at) + answer_seconds;
    const auto chunk = scheduler.assign(rank, {1, filling_lanes, done[rank]}, now);
    if (chunk.empty()) continue;
    ++found.chunks;
    found.ranges[rank].insert(found.ranges[rank].end(), chunk.begin(), chunk.end());
    const double cost = runtime::path_steps(chunk, jobs);
    done[rank] += cost;
    requests.emplace(now + delay_seconds + cost / speeds[rank], rank);
  }
  found.efficiency = runtime::path_steps(all, jobs) / total_speed / now;
  return found;
}

// The largest subtrees that make up these leaves of one point.
inline std::vector<backend::Subtree> subtrees_of(const runtime::LeafRange& range) {
  std::vector<backend::Subtree> subtrees;
  for (std::uint64_t leaf = range.begin; leaf < range.end; leaf = subtrees.back().end()) {
    std::uint64_t size = 1;
    while (leaf % (2 * size) == 0 && leaf + 2 * size <= range.end) size *= 2;
    subtrees.push_back({leaf, size, true});
  }
  return subtrees;
}

}  // namespace stiction::test
