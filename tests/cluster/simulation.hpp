// The dealer at work on ranks that exist only as speeds. The benchmarks use it too.
#pragma once

#include <functional>
#include <queue>
#include <vector>

#include "host/ensemble/dealer.hpp"

namespace stiction::test {

struct Simulation {
  double efficiency = 0;  // the least possible time over the time taken
  std::vector<std::vector<ensemble::Stretch>> stretches = {};  // by rank
  std::size_t hands = 0;
};

// Speeds are in path-steps a second. The leader takes `answer_seconds` over each request in turn,
// and its answer arrives `delay_seconds` later.
inline Simulation simulate(std::span<const backend::Job> jobs, const std::vector<double>& speeds,
                           std::uint64_t filling_lanes = 64, double answer_seconds = 0,
                           double delay_seconds = 0) {
  ensemble::Dealer dealer(jobs, speeds.size());
  const std::vector<ensemble::Stretch> all = ensemble::work_left({}, jobs, {});
  dealer.restock(all);
  using Request = std::pair<double, std::size_t>;
  std::priority_queue<Request, std::vector<Request>, std::greater<>> requests;
  double total_speed = 0;
  for (std::size_t rank = 0; rank < speeds.size(); ++rank) {
    requests.emplace(0, rank);
    total_speed += speeds[rank];
  }
  Simulation found;
  found.stretches.resize(speeds.size());
  std::vector<double> done(speeds.size());
  double now = 0;
  for (; !requests.empty(); requests.pop()) {
    const auto [asked_at, rank] = requests.top();
    now = std::max(now, asked_at) + answer_seconds;
    const auto hand = dealer.deal(rank, {1, filling_lanes, done[rank]}, now);
    if (hand.empty()) continue;
    ++found.hands;
    found.stretches[rank].insert(found.stretches[rank].end(), hand.begin(), hand.end());
    const double cost = ensemble::path_steps(hand, jobs);
    done[rank] += cost;
    requests.emplace(now + delay_seconds + cost / speeds[rank], rank);
  }
  found.efficiency = ensemble::path_steps(all, jobs) / total_speed / now;
  return found;
}

// The largest subtrees that make up these leaves of one point.
inline std::vector<backend::Subtree> subtrees_of(const ensemble::Stretch& stretch) {
  std::vector<backend::Subtree> subtrees;
  for (std::uint64_t leaf = stretch.begin; leaf < stretch.end; leaf = subtrees.back().end()) {
    std::uint64_t size = 1;
    while (leaf % (2 * size) == 0 && leaf + 2 * size <= stretch.end) size *= 2;
    subtrees.push_back({leaf, size, true});
  }
  return subtrees;
}

}  // namespace stiction::test
