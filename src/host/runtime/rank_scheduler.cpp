#include "host/runtime/rank_scheduler.hpp"

#include <algorithm>
#include <bit>

namespace stiction::runtime {
namespace {

// A shorter chunk would be mostly waiting for the next.
constexpr double shortest_chunk_seconds = 0.02;
constexpr double growth = 3;

}  // namespace

void RankScheduler::reset(const std::vector<LeafRange>& ranges) {
  unassigned_.assign(ranges.begin(), ranges.end());
  unassigned_path_steps_ = path_steps(ranges, jobs_);
  std::uint64_t leaves = 0;
  for (const LeafRange& range : ranges) leaves += range.leaves();
  even_share_ = (leaves + ranks_.size() - 1) / ranks_.size();
  for (RankState& state : ranks_) state.chunk = 0;
}

// From the first range, of which what lies before and after stays unassigned.
LeafRange RankScheduler::take(std::uint64_t skipped, std::uint64_t leaves) {
  const auto [job, begin, end, step] = unassigned_.front();
  const LeafRange taken{job, begin + skipped, std::min(begin + skipped + leaves, end), step};
  unassigned_.pop_front();
  if (taken.end < end) unassigned_.push_front({job, taken.end, end, step});
  if (skipped > 0) unassigned_.push_front({job, begin, taken.begin, step});
  return taken;
}

// Whole points, or else a whole subtree.
LeafRange RankScheduler::take_about(std::uint64_t leaves) {
  const LeafRange& first = unassigned_.front();
  const std::uint64_t per_point = jobs_[first.job].leaves();
  const std::uint64_t leaf = first.begin % per_point;
  if (leaves >= first.leaves()) return take(0, leaves);
  if (leaves >= per_point) return take(0, (leaf + leaves) / per_point * per_point - leaf);
  const std::uint64_t size = std::bit_floor(leaves);
  const std::uint64_t skipped = (size - leaf % size) % size;
  const std::uint64_t room = std::min(per_point - leaf, first.leaves());
  return skipped + size <= room ? take(skipped, size) : take(0, std::min(leaves, room));
}

std::vector<LeafRange> RankScheduler::assign(std::size_t rank, const WorkRequest& request,
                                             double time) {
  RankState& state = ranks_[rank];
  const double speed = request.path_steps_done / std::max(time, 1e-6);
  total_speed_ += speed - state.speed;
  const double share = speed > 0 ? unassigned_path_steps_ * speed / total_speed_ : 0;
  double wanted = std::max(std::min(growth * request.path_steps_done, share / 2),
                           speed * shortest_chunk_seconds);

  std::vector<LeafRange> chunk;
  while (!unassigned_.empty()) {
    const LeafRange first = unassigned_.front();
    const backend::Job& job = jobs_[first.job];
    const std::uint64_t leaf_lanes = job.largest_leaf();
    const double leaf_cost =
        static_cast<double>(leaf_lanes) * static_cast<double>(job.schedule.steps() - first.step);
    const auto leaves = static_cast<std::uint64_t>(
        std::clamp(wanted / leaf_cost, 0.0, static_cast<double>(first.leaves())));
    if (ranks_.size() == 1) {
      chunk.push_back(take(0, first.leaves()));
      continue;
    }
    if (!chunk.empty() && leaves < first.leaves()) break;
    const std::uint64_t filling =
        std::min(request.idle_workers * ((request.filling_lanes + leaf_lanes - 1) / leaf_lanes),
                 even_share_);
    chunk.push_back(std::bit_floor(leaves) < filling ? take(0, std::max(leaves, filling))
                                                     : take_about(leaves));
    wanted -= static_cast<double>(chunk.back().leaves()) * leaf_cost;
    if (chunk.back().leaves() < first.leaves()) break;
  }
  state = {speed, path_steps(chunk, jobs_), time};
  unassigned_path_steps_ =
      unassigned_.empty() ? 0 : std::max(unassigned_path_steps_ - state.chunk, 0.0);
  return chunk;
}

double RankScheduler::path_steps_left(double time) const {
  double left = unassigned_path_steps_;
  for (const RankState& state : std::span(ranks_).subspan(1)) {
    left += std::max(state.chunk - state.speed * (time - state.assigned_at), 0.0);
  }
  return left;
}

}  // namespace stiction::runtime
