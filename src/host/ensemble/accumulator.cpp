#include "host/ensemble/accumulator.hpp"

#include <algorithm>

namespace stiction::ensemble {
namespace {

using kernel::Moments;

void merge_into(std::vector<Moments>& left, const std::vector<Moments>& right) {
  std::transform(left.begin(), left.end(), right.begin(), left.begin(), kernel::merge);
}

}  // namespace

void Accumulator::insert(Node node) {
  while (node.shape.is_full) {
    const auto sibling = nodes_.find(node.shape.first_leaf ^ node.shape.leaves);
    if (sibling == nodes_.end() || sibling->second.shape.leaves != node.shape.leaves ||
        !sibling->second.shape.is_full) {
      break;
    }
    Node right = std::move(nodes_.extract(sibling).mapped());
    if (right.shape.first_leaf < node.shape.first_leaf) std::swap(node, right);
    merge_into(node.moments, right.moments);
    node.shape.leaves *= 2;
  }
  const std::uint64_t first_leaf = node.shape.first_leaf;
  nodes_.emplace(first_leaf, std::move(node));
}

void Accumulator::add(const backend::Batch& batch, const backend::BatchSummary& summary,
                      std::size_t point) {
  const std::size_t statistics = batch.job->statistics.size();
  const Moments* moments = summary.moments.data() + point * summary.subtrees.size() * statistics;
  for (const backend::Subtree& subtree : summary.subtrees) {
    insert({subtree, {moments, moments + statistics}});
    moments += statistics;
  }
  counts_.resize(batch.job->tallies.size());
  for (std::size_t tally = 0; tally < counts_.size(); ++tally) {
    const backend::Distribution& distribution =
        summary.distributions[point * counts_.size() + tally];
    std::vector<std::uint64_t>& histogram = counts_[tally].histogram;
    histogram.resize(distribution.counts.size());
    std::transform(histogram.begin(), histogram.end(), distribution.counts.begin(),
                   histogram.begin(), std::plus{});
    counts_[tally].sketch.add(distribution.bins);
  }
  paths_ += batch.paths;
}

// What is left are subtrees of falling size, which the tree joins from the right.
PointSummary Accumulator::finish() && {
  std::vector<Moments> root;
  for (auto node = nodes_.rbegin(); node != nodes_.rend(); ++node) {
    if (!root.empty()) merge_into(node->second.moments, root);
    root = std::move(node->second.moments);
  }
  return {paths_, std::move(root), std::move(counts_)};
}

}  // namespace stiction::ensemble
