// Standard errors under Sobol points. The paths of one replicate are not independent, but the
// replicates are, so an error is the spread between them.
#pragma once

#include <functional>

#include "host/commands/shared/points.hpp"
#include "host/stats/proportion.hpp"

namespace stiction::commands {

// As a plain run's last statistics: each column's count and mean in each replicate.
void add_replicates(const study::Study& study, backend::Job& job);

// Each method gives an estimate of the ensemble, with the error that its sampling calls for.
class SamplingErrors {
 public:
  explicit SamplingErrors(const Ensemble& ensemble);

  // One replicate's moments of a column. Those of the `failures` count the paths that did not fail.
  using Replicate = std::function<const kernel::Moments&(std::size_t column)>;

  // `plain` has the error of independent paths. `influence` is what a replicate adds to the
  // estimate's error, to first order.
  [[nodiscard]] stats::Estimate of(stats::Estimate plain,
                                   const std::function<double(const Replicate&)>& influence) const;

  [[nodiscard]] stats::Estimate mean(std::size_t column) const;
  // The share of the paths that have a value.
  [[nodiscard]] stats::Estimate presence(std::size_t column) const;
  // These two are for the mean of a condition.
  [[nodiscard]] stats::Estimate probability(std::size_t column) const;
  [[nodiscard]] stats::Interval interval(std::size_t column) const;

 private:
  [[nodiscard]] stats::Estimate of_share(stats::Estimate found, double trials) const;

  const stats::PointSummary& summary_;
  std::size_t replicates_;
  std::size_t first_ = 0;  // of their statistics
};

}  // namespace stiction::commands
