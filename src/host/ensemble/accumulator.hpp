// Merging the summaries of one sweep point along the fixed tree, in whatever order they arrive.
#pragma once

#include <map>
#include <span>

#include "host/backend/job.hpp"
#include "host/ensemble/quantile_sketch.hpp"

namespace stiction::ensemble {

struct Counts {
  std::vector<std::uint64_t> histogram;
  QuantileSketch sketch;
};

struct PointSummary {
  std::uint64_t paths = 0;
  std::vector<kernel::Moments> moments;  // by statistic
  std::vector<Counts> counts;            // by tally
};

class Accumulator {
 public:
  // Takes the part of a batch's summary that belongs to its point number `point`.
  void add(const backend::Batch& batch, const backend::BatchSummary& summary, std::size_t point);

  [[nodiscard]] std::uint64_t paths() const { return paths_; }

  // The root of the tree, in which a missing node is the identity.
  PointSummary finish() &&;

 private:
  struct Node {
    backend::Subtree shape;
    std::vector<kernel::Moments> moments;
  };

  void insert(Node node);

  std::map<std::uint64_t, Node> nodes_;  // by first leaf; no two are siblings
  std::vector<Counts> counts_;
  std::uint64_t paths_ = 0;
};

}  // namespace stiction::ensemble
