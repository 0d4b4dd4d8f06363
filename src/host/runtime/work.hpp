// The work on a list of jobs: what is done, and what is left. Both are counted in leaves, which is
// why any division of it gives the same bits.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "host/stats/accumulator.hpp"
#include "stiction/types.hpp"

namespace stiction::runtime {

// Given each point once all its paths are in, on any thread, and perhaps on several at once. A
// shard is given every point, with those of its paths that are the shard's, which may be none.
using OnPoint =
    std::function<void(std::size_t job, std::size_t point, const stats::PointSummary& summary)>;

// Consecutive leaves of a job, numbered on through its points, that have all reached `step`.
struct LeafRange {
  std::uint64_t job = 0;
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  std::int64_t step = 0;

  [[nodiscard]] std::uint64_t leaves() const { return end - begin; }
  [[nodiscard]] std::uint64_t lanes(std::span<const backend::Job> jobs) const;
};

// What is still to do in them.
double path_steps(std::span<const LeafRange> ranges, std::span<const backend::Job> jobs);

// A leaf in the middle of its paths.
struct PausedLeaf {
  std::int64_t step = 0;
  std::vector<double> values = {};  // by column of the batch's state, then by path
};

struct PointWork {
  stats::Accumulator done = {};
  std::map<std::uint64_t, PausedLeaf> paused = {};  // by leaf
};

// By job, and by the point's place in it.
using Work = std::map<std::pair<std::uint64_t, std::uint64_t>, PointWork>;

// The shard's leaves that are not done, the paused ones first. `work` must lie within the shard.
std::vector<LeafRange> work_left(const Work& work, std::span<const backend::Job> jobs, Shard shard);

// These throw Malformed, the first if the two overlap.
void add_work(PointWork& work, PointWork more);
void add_work(Work& work, Work more);
void write_work(const Work& work, ByteWriter& writer);
Work read_work(ByteReader& reader);

}  // namespace stiction::runtime
