// Deals the work that is left to the ranks, as they ask for it.
//
// A rank's hands start small and grow with what it has done, until its speed is known. Then each is
// half of its share of the rest, so that all ranks end together. Both take a number of hands that
// is logarithmic in the paths, and a hand is where possible one subtree, which is sent back as one
// node.
#pragma once

#include <deque>
#include <span>
#include <vector>

#include "host/ensemble/work.hpp"

namespace stiction::ensemble {

// How a rank stands when it asks.
struct Appetite {
  std::uint64_t idle_workers = 1;
  std::uint64_t filling_lanes = 1;  // of one worker
  double path_steps_done = 0;
};

// Times are in seconds since the ranks began.
class Dealer {
 public:
  Dealer(std::span<const backend::Job> jobs, std::size_t ranks) : jobs_(jobs), players_(ranks) {}

  // Replaces all that is left, in its own stock and in the ranks' hands.
  void restock(const std::vector<Stretch>& stretches);
  [[nodiscard]] bool empty() const { return stock_.empty(); }

  // Nothing, once it is empty.
  std::vector<Stretch> deal(std::size_t rank, const Appetite& appetite, double time);

  // What is not yet dealt, and an estimate of what the ranks after the first still hold.
  [[nodiscard]] double path_steps_left(double time) const;

 private:
  struct Player {
    double speed = 0;
    double hand = 0;  // in path-steps
    double dealt_at = 0;
  };

  Stretch take(std::uint64_t skipped, std::uint64_t leaves);
  Stretch take_about(std::uint64_t leaves);

  std::span<const backend::Job> jobs_;
  std::vector<Player> players_;
  std::deque<Stretch> stock_;
  double stock_path_steps_ = 0;
  double total_speed_ = 0;
  std::uint64_t even_share_ = 0;  // of the leaves
};

}  // namespace stiction::ensemble
