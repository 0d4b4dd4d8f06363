// From what a pilot has measured to an observable's bias and verdict.
#pragma once

#include <optional>

#include "host/commands/run/entry.hpp"
#include "host/commands/shared/coupled_runs.hpp"
#include "host/stats/trust.hpp"

namespace stiction::commands {

// How one statistic changes on the way from the run to the limit of small steps.
struct Refinement {
  stats::Estimate precision;  // single precision less double, on the run's grid
  stats::Halvings halvings;

  [[nodiscard]] stats::Estimate bias() const;

  // Never HeavyTailed. A bias within `tolerance` does not matter.
  [[nodiscard]] Verdict verdict(double tolerance) const;

  // Of a figure that has no verdict of this kind. It is NaN where that would be Unconverged.
  [[nodiscard]] stats::Estimate bias_of(stats::Estimate figure) const;
};

// A pilot's findings on one observable.
struct Evidence {
  Refinement mean = {};
  std::optional<Refinement> variance = {};
  std::optional<Refinement> probability = {};
  stats::Estimate rate = {};
  double usual_size = 0;  // of the mean, along the run
  double rounding = 0;
  double pilot_variance = stats::none;
  double pilot_paths = 0;
  double failed_share = 0;
  bool is_random = true;
};

// Why a verdict was given.
struct Finding {
  Verdict verdict = Verdict::Unchecked;
  Measure::Kind measure = Measure::Kind::Mean;
  double value = stats::none;  // as the run gives it
  double tolerance = stats::none;
  Refinement refinement = {};
  double largest_share = 0;  // of the variance, that one path holds
  std::size_t place = 0;     // among a curve's points
};

// Each sets the observable's `audit`, and gives the reason.
Finding judge(const RunEntry& entry, const Evidence& evidence, Observed& observed);
Finding judge_tail(const RunEntry& entry, Observed& observed, double rounding);

// A curve has the verdict of its worst point.
Finding judge_curve(const std::vector<Refinement>& points, bool is_random, ObservedCurve& curve);

// `statistics` are those that it uses. Its bias is what theirs make, to first order.
Finding judge_derived(const std::vector<std::optional<Refinement>>& statistics, double rounding,
                      bool is_random, Derived& derived);

// The paths that survive are not a fair sample.
bool has_many_failures(const RunEntry& entry, double failed_share_of_pilot);

}  // namespace stiction::commands
