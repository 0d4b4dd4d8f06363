// Assigns the work that is left to the ranks, as they ask for it.
//
// A rank's chunks start small and grow with what it has done, until its speed is known. Then each
// is half of its share of the rest, so that all ranks end together. Both take a number of chunks
// that is logarithmic in the paths, and a chunk is where possible one subtree, which is sent back
// as one node.
#pragma once

#include <deque>
#include <span>
#include <vector>

#include "host/runtime/work.hpp"

namespace stiction::runtime {

// How a rank stands when it asks.
struct WorkRequest {
  std::uint64_t idle_workers = 1;
  std::uint64_t filling_lanes = 1;  // of one worker
  double path_steps_done = 0;
};

// Times are in seconds since the ranks began.
class RankScheduler {
 public:
  RankScheduler(std::span<const backend::Job> jobs, std::size_t ranks)
      : jobs_(jobs), ranks_(ranks) {}

  // Replaces all that is left, unassigned or in the ranks' chunks.
  void reset(const std::vector<LeafRange>& ranges);
  [[nodiscard]] bool empty() const { return unassigned_.empty(); }

  // Nothing, once it is empty.
  std::vector<LeafRange> assign(std::size_t rank, const WorkRequest& request, double time);

  // What is not yet assigned, and an estimate of what the ranks after the first still hold.
  [[nodiscard]] double path_steps_left(double time) const;

 private:
  struct RankState {
    double speed = 0;
    double chunk = 0;  // in path-steps
    double assigned_at = 0;
  };

  LeafRange take(std::uint64_t skipped, std::uint64_t leaves);
  LeafRange take_about(std::uint64_t leaves);

  std::span<const backend::Job> jobs_;
  std::vector<RankState> ranks_;
  std::deque<LeafRange> unassigned_;
  double unassigned_path_steps_ = 0;
  double total_speed_ = 0;
  std::uint64_t even_share_ = 0;  // of the leaves
};

}  // namespace stiction::runtime
