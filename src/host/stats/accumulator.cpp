#include "host/stats/accumulator.hpp"

#include <algorithm>
#include <bit>
#include <functional>

#include "host/support/limits.hpp"

namespace stiction::stats {
namespace {

using backend::Distribution;
using kernel::Moments;

void merge_into(std::vector<Moments>& left, const std::vector<Moments>& right) {
  require_sound(left.size() == right.size());
  std::transform(left.begin(), left.end(), right.begin(), left.begin(), kernel::merge);
}

void count_into(Counts& counts, const std::vector<std::uint64_t>& histogram,
                const backend::Bins& bins) {
  if (counts.histogram.empty()) counts.histogram.resize(histogram.size());
  require_sound(counts.histogram.size() == histogram.size());
  std::transform(histogram.begin(), histogram.end(), counts.histogram.begin(),
                 counts.histogram.begin(), std::plus{});
  counts.sketch.add(bins);
}

void count_into(std::vector<Counts>& counts, const std::vector<Distribution>& by_point,
                std::size_t point, std::size_t tallies) {
  if (by_point.empty()) return;
  counts.resize(tallies);
  for (std::size_t tally = 0; tally < tallies; ++tally) {
    const Distribution& distribution = by_point[point * tallies + tally];
    count_into(counts[tally], distribution.counts, distribution.bins);
  }
}

void count_into(std::vector<Counts>& counts, std::vector<Counts> more) {
  if (counts.empty()) counts.swap(more);
  require_sound(more.empty() || more.size() == counts.size());
  for (std::size_t tally = 0; tally < more.size(); ++tally) {
    count_into(counts[tally], more[tally].histogram, more[tally].sketch.bins());
  }
}

void write_counts(const std::vector<Counts>& all, ByteWriter& writer) {
  writer.number(all.size());
  for (const Counts& counts : all) {
    const backend::Bins bins = counts.sketch.bins();
    writer.list(counts.histogram);
    writer.number(bins.shift);
    writer.list(bins.bins);
  }
}

std::vector<Counts> read_counts(ByteReader& reader) {
  std::vector<Counts> all;
  for (std::uint64_t left = reader.number(); left > 0; --left) {
    all.push_back({reader.list<std::uint64_t>(), {}});
    const std::uint64_t shift = reader.number();
    const backend::Bins bins{reader.list<kernel::Bin>(), static_cast<unsigned>(shift)};
    require_sound(shift < 64);
    for (const kernel::Bin& bin : bins.bins) {
      require_sound(bin.count > 0 && bin.count <= limits::paths);
    }
    all.back().sketch.add(bins);
  }
  return all;
}

}  // namespace

void Accumulator::insert(Node node) {
  const auto after = nodes_.lower_bound(node.shape.end());
  require_sound(after == nodes_.begin() ||
                std::prev(after)->second.shape.end() <= node.shape.first_leaf);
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
  count_into(full_counts_, summary.of_full_leaves, point, batch.job->tallies.size());
  count_into(short_counts_, summary.of_short_leaf, point, batch.job->tallies.size());
  paths_ += batch.paths;
}

void Accumulator::add(Accumulator other) {
  for (auto& entry : other.nodes_) insert(std::move(entry.second));
  count_into(full_counts_, std::move(other.full_counts_));
  count_into(short_counts_, std::move(other.short_counts_));
  paths_ += other.paths_;
}

std::vector<backend::Subtree> Accumulator::subtrees() const {
  std::vector<backend::Subtree> shapes;
  for (const auto& entry : nodes_) shapes.push_back(entry.second.shape);
  return shapes;
}

void Accumulator::drop_short_leaf(const backend::Job& job) {
  std::erase_if(nodes_, [](const auto& entry) { return !entry.second.shape.is_full; });
  short_counts_.clear();
  paths_ -= paths_ % job.leaf_paths();
}

bool Accumulator::fits(const backend::Job& job, std::uint64_t job_paths) const {
  const std::uint64_t leaf_paths = job.leaf_paths();
  std::uint64_t paths = 0;
  for (const auto& entry : nodes_) {
    const auto& [shape, moments] = entry.second;
    const std::uint64_t own = shape.is_full ? shape.leaves * leaf_paths : job_paths % leaf_paths;
    const std::uint64_t end = shape.first_leaf * leaf_paths + own;
    const bool is_within = shape.is_full ? end <= job_paths : own > 0 && end == job_paths;
    if (!is_within || moments.size() != job.statistics.size()) return false;
    paths += own;
  }
  const auto are_tallies = [&](const std::vector<Counts>& all, bool are_due) {
    return !are_due ? all.empty()
                    : std::equal(all.begin(), all.end(), job.tallies.begin(), job.tallies.end(),
                                 [](const Counts& counts, const backend::Tally& tally) {
                                   return counts.histogram.size() == tally.edges.size() + 1;
                                 });
  };
  return paths == paths_ && are_tallies(full_counts_, paths >= leaf_paths) &&
         are_tallies(short_counts_, paths % leaf_paths != 0);
}

// Of a whole point there are left subtrees of falling size, which the tree joins from the right.
PointSummary Accumulator::finish(const backend::Job& job) && {
  std::vector<Moments> root;
  for (auto node = nodes_.rbegin(); node != nodes_.rend(); ++node) {
    if (!root.empty()) merge_into(node->second.moments, root);
    root = std::move(node->second.moments);
  }
  count_into(full_counts_, std::move(short_counts_));
  // A shard may have no path of a point.
  root.resize(job.statistics.size());
  for (std::size_t tally = full_counts_.size(); tally < job.tallies.size(); ++tally) {
    full_counts_.push_back({std::vector<std::uint64_t>(job.tallies[tally].edges.size() + 1), {}});
  }
  return {paths_, std::move(root), std::move(full_counts_)};
}

void Accumulator::write(ByteWriter& writer) const {
  static_assert(sizeof(Moments) == 48 && sizeof(kernel::Bin) == 24, "these are in format 1");
  writer.number(paths_);
  writer.number(nodes_.size());
  for (const auto& [first_leaf, node] : nodes_) {
    writer.number(first_leaf);
    writer.number(node.shape.is_full ? node.shape.leaves : 0);
    writer.list(node.moments);
  }
  write_counts(full_counts_, writer);
  write_counts(short_counts_, writer);
}

Accumulator Accumulator::read(ByteReader& reader) {
  Accumulator found;
  found.paths_ = reader.number();
  for (std::uint64_t left = reader.number(); left > 0; --left) {
    const std::uint64_t first_leaf = reader.number();
    const std::uint64_t full_leaves = reader.number();
    const std::uint64_t leaves = std::max<std::uint64_t>(full_leaves, 1);
    require_sound(std::has_single_bit(leaves) && first_leaf % leaves == 0 &&
                  std::max(first_leaf, leaves) <= limits::paths);
    found.insert({{first_leaf, leaves, full_leaves > 0}, reader.list<Moments>()});
  }
  found.full_counts_ = read_counts(reader);
  found.short_counts_ = read_counts(reader);
  return found;
}

}  // namespace stiction::stats
