// A multilevel estimate: the mean on the coarsest grid, plus the mean difference between each grid
// and the one before (Giles, 2008).
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "host/commands/estimate/bias_fit.hpp"

namespace stiction::commands {

inline constexpr double enough_for_a_variance = 1000;  // paths

// One target's values on some paths. Where it may be missing they are 0, and `exists` is 0 too.
struct TargetSample {
  kernel::Moments value;
  std::optional<kernel::Moments> exists = {};
  kernel::Moments joint = {};
};

struct Level {
  std::int64_t steps = 0;
  double cost = 0;  // the steps of one path, on both grids
  std::uint64_t paths = 0;
  double failed = 0;
  double stopped = 0;
  // By target: what this level adds to the sum, and the value on its own grid.
  std::vector<TargetSample> added = {};
  std::vector<TargetSample> own = {};
  // As `added`, on many paths that are no part of the sum. Only the first levels have them.
  std::vector<TargetSample> pilot = {};
  bool has_failed_pilot = false;

  [[nodiscard]] double work() const { return cost * static_cast<double>(paths); }
  // Most of its paths have failed, or its values overflow.
  [[nodiscard]] bool is_broken() const;
  // Takes in more paths of the same level.
  void merge(const Level& more);
};

struct Term {
  Estimate mean;
  double paths = 0;
  double variance = stats::none;
  double cautious_variance =
      stats::none;  // where too few paths may have missed the rare differences

  double own_variance = stats::none;  // of the value on this level's grid
  double pilot_variance = stats::none;
};

struct LevelSum {
  std::vector<Term> terms;  // by level
  Estimate mean;
  std::optional<Estimate> probability;  // that the value exists
  double plain_variance = stats::none;  // of the value on one path
  double rounding = stats::none;        // what may have added up on the finest grid
  double worst_rounding = stats::none;  // if every step has rounded the same way
  // Of the first level's pilot. Above 0 if rare paths hold the variance: how many paths show it.
  double paths_to_see_rare = 0;
  BiasFit bias;
};

struct Arithmetic {
  Behaviour value;
  double epsilon;
  double tolerance;
};

// There are at least two levels.
LevelSum sum_levels(const std::vector<Level>& levels, std::size_t target, Arithmetic arithmetic);

// What the variance of a random `sample` would count for, as a term of `sum`.
double variance_within(const LevelSum& sum, const TargetSample& sample);

}  // namespace stiction::commands
