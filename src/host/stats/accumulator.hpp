// Merging the summaries of one sweep point along the fixed tree, in whatever order they arrive.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <vector>

#include "host/backend/job.hpp"
#include "host/stats/quantile_sketch.hpp"
#include "host/support/bytes.hpp"

namespace stiction::stats {

struct Counts {
  std::vector<std::uint64_t> histogram;
  QuantileSketch sketch;
};

struct PointSummary {
  std::uint64_t paths = 0;
  std::vector<kernel::Moments> moments;                    // by statistic
  std::vector<Counts> counts;                              // by tally
  std::vector<std::vector<kernel::Moments>> members = {};  // of a pool: each one's moments
};

// Adding a leaf that it already has throws Malformed.
class Accumulator {
 public:
  // Takes the part of a batch's summary that belongs to its point number `point`.
  void add(const backend::Batch& batch, const backend::BatchSummary& summary, std::size_t point);
  void add(Accumulator other);

  [[nodiscard]] std::uint64_t paths() const { return paths_; }

  // In rising order.
  [[nodiscard]] std::vector<backend::Subtree> subtrees() const;

  // Forgets a last leaf that is not full, so that more paths can follow.
  void drop_short_leaf(const backend::Job& job);

  // Whether it could come from `job`, had that `job_paths` paths.
  [[nodiscard]] bool fits(const backend::Job& job, std::uint64_t job_paths) const;

  // The root of the tree, in which a missing node is the identity.
  PointSummary finish(const backend::Job& job) &&;

  void write(ByteWriter& writer) const;
  static Accumulator read(ByteReader& reader);

 private:
  struct Node {
    backend::Subtree shape;
    std::vector<kernel::Moments> moments;
  };

  void insert(Node node);

  std::map<std::uint64_t, Node> nodes_;  // by first leaf; no two are siblings
  std::vector<Counts> full_counts_;
  std::vector<Counts> short_counts_;
  std::uint64_t paths_ = 0;
};

}  // namespace stiction::stats
