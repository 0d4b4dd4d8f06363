#include "host/ensemble/dealer.hpp"

#include <algorithm>
#include <bit>

namespace stiction::ensemble {
namespace {

// A shorter hand would be mostly waiting for the next.
constexpr double shortest_hand_seconds = 0.02;
constexpr double growth = 3;

}  // namespace

void Dealer::restock(const std::vector<Stretch>& stretches) {
  stock_.assign(stretches.begin(), stretches.end());
  stock_path_steps_ = path_steps(stretches, jobs_);
  std::uint64_t leaves = 0;
  for (const Stretch& stretch : stretches) leaves += stretch.leaves();
  even_share_ = (leaves + players_.size() - 1) / players_.size();
  for (Player& player : players_) player.hand = 0;
}

// From the first stretch, of which what lies before and after stays in stock.
Stretch Dealer::take(std::uint64_t skipped, std::uint64_t leaves) {
  const auto [job, begin, end, step] = stock_.front();
  const Stretch taken{job, begin + skipped, std::min(begin + skipped + leaves, end), step};
  stock_.pop_front();
  if (taken.end < end) stock_.push_front({job, taken.end, end, step});
  if (skipped > 0) stock_.push_front({job, begin, taken.begin, step});
  return taken;
}

// Whole points, or else a whole subtree.
Stretch Dealer::take_about(std::uint64_t leaves) {
  const Stretch& first = stock_.front();
  const std::uint64_t per_point = jobs_[first.job].leaves();
  const std::uint64_t leaf = first.begin % per_point;
  if (leaves >= first.leaves()) return take(0, leaves);
  if (leaves >= per_point) return take(0, (leaf + leaves) / per_point * per_point - leaf);
  const std::uint64_t size = std::bit_floor(leaves);
  const std::uint64_t skipped = (size - leaf % size) % size;
  const std::uint64_t room = std::min(per_point - leaf, first.leaves());
  return skipped + size <= room ? take(skipped, size) : take(0, std::min(leaves, room));
}

std::vector<Stretch> Dealer::deal(std::size_t rank, const Appetite& appetite, double time) {
  Player& player = players_[rank];
  const double speed = appetite.path_steps_done / std::max(time, 1e-6);
  total_speed_ += speed - player.speed;
  const double share = speed > 0 ? stock_path_steps_ * speed / total_speed_ : 0;
  double wanted = std::max(std::min(growth * appetite.path_steps_done, share / 2),
                           speed * shortest_hand_seconds);

  std::vector<Stretch> hand;
  while (!stock_.empty()) {
    const Stretch first = stock_.front();
    const backend::Job& job = jobs_[first.job];
    const std::uint64_t leaf_lanes = std::min<std::uint64_t>(job.paths, kernel::leaf_paths);
    const double leaf_cost =
        static_cast<double>(leaf_lanes) * static_cast<double>(job.schedule.steps() - first.step);
    const auto leaves = static_cast<std::uint64_t>(
        std::clamp(wanted / leaf_cost, 0.0, static_cast<double>(first.leaves())));
    if (players_.size() == 1) {
      hand.push_back(take(0, first.leaves()));
      continue;
    }
    if (!hand.empty() && leaves < first.leaves()) break;
    const std::uint64_t filling =
        std::min(appetite.idle_workers * ((appetite.filling_lanes + leaf_lanes - 1) / leaf_lanes),
                 even_share_);
    hand.push_back(std::bit_floor(leaves) < filling ? take(0, std::max(leaves, filling))
                                                    : take_about(leaves));
    wanted -= static_cast<double>(hand.back().leaves()) * leaf_cost;
    if (hand.back().leaves() < first.leaves()) break;
  }
  player = {speed, path_steps(hand, jobs_), time};
  stock_path_steps_ = stock_.empty() ? 0 : std::max(stock_path_steps_ - player.hand, 0.0);
  return hand;
}

double Dealer::path_steps_left(double time) const {
  double left = stock_path_steps_;
  for (const Player& player : std::span(players_).subspan(1)) {
    left += std::max(player.hand - player.speed * (time - player.dealt_at), 0.0);
  }
  return left;
}

}  // namespace stiction::ensemble
