// The work of one variant of a study, as plain numbers.
#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "host/backend/backend.hpp"
#include "host/backend/schedule.hpp"

namespace stiction::backend {

// A kernel, with its grid and its constants.
struct Leg {
  std::string source;
  std::shared_ptr<const Kernel> kernel;
  Schedule schedule;
  std::vector<double> point_table;  // as Launch::points
  std::vector<double> curve_settings;
};

// A further plain run of a job's paths, on the same noise. Its grid may have a half or a quarter of
// the job's steps. Both its samples and what it carries lie among the job's columns.
struct Companion : Leg {
  std::size_t first_column = 0;
  std::size_t first_carried = 0;
};

// A job of one point whose paths are resampled. Each of its leaves is a replica, and its statistics
// are of the replicas' cells.
struct WeightedEnsemble {
  std::int64_t span = 0;  // the steps between two resamplings; 0 for a pilot, which adapts them
  std::array<std::int64_t, 2> halves = {};  // the steps at which those of the counted time begin
  // The weight that arrived in a span of the pilot, on average. Where the target holds only late,
  // this keeps the bins from weights that are too small to matter.
  double least_floor = 0;
  bool restarts = false;
  std::size_t draws = 0;  // of random parameters, whose keys stay the same from span to span
  kernel::u64 key = 0;    // of the resampling's own random numbers
};

struct Job : Leg {
  std::vector<Companion> companions;
  std::optional<WeightedEnsemble> ensemble;
  std::vector<kernel::Contrast> contrasts;

  std::vector<kernel::u64> keys;
  double moment = 2;
  StepCost cost;

  std::vector<std::size_t> points;  // their numbers in the sweep
  std::uint64_t paths = 0;          // of each point

  std::size_t carried = 0;
  std::size_t columns = 0;
  std::vector<kernel::Statistic> statistics;
  std::vector<Tally> tallies;

  [[nodiscard]] std::uint64_t leaf_paths() const {
    return ensemble ? kernel::replica_particles : kernel::leaf_paths;
  }
  [[nodiscard]] std::uint64_t largest_leaf() const { return std::min(paths, leaf_paths()); }
  // Of each point.
  [[nodiscard]] std::uint64_t leaves() const { return (paths + leaf_paths() - 1) / leaf_paths(); }
  [[nodiscard]] std::size_t state_columns() const { return carried + columns; }
};

// The same paths of consecutive points of a job. To be summarised it must begin at a leaf, and end
// at one or at the last path.
struct Batch {
  const Job* job = nullptr;
  std::size_t first_point = 0;
  kernel::u32 points = 1;
  std::uint64_t first_path = 0;
  kernel::u32 paths = 1;

  [[nodiscard]] kernel::u32 lanes() const { return points * paths; }

  // Between two columns of its values.
  [[nodiscard]] std::size_t stride() const {
    return (std::size_t{lanes()} + kernel::lane_padding - 1) / kernel::lane_padding *
           kernel::lane_padding;
  }
};

// A batch in the middle of its paths. It is the same on every backend.
struct BatchState {
  std::int64_t step = 0;
  std::vector<double> values = {};  // the carried columns, then the samples' columns
};

// A node of the fixed tree. The last leaf of a point, if it is not full, stays apart.
struct Subtree {
  std::uint64_t first_leaf;
  std::uint64_t leaves;
  bool is_full;

  [[nodiscard]] std::uint64_t end() const { return first_leaf + leaves; }
};

struct BatchSummary {
  std::vector<Subtree> subtrees;
  std::vector<kernel::Moments> moments;  // by point, then subtree, then statistic
  // By point, then tally. A last leaf that is not full is apart, as more paths would replace it.
  std::vector<Distribution> of_full_leaves;
  std::vector<Distribution> of_short_leaf;
};

}  // namespace stiction::backend
