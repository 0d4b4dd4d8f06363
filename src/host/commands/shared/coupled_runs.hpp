// Several plain runs of the same paths as one job, and differences between their statistics. The
// runs share their noise, so a difference is far more precise than either of its terms.
#pragma once

#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "host/backend/job.hpp"
#include "host/stats/accumulator.hpp"
#include "host/stats/estimate.hpp"

namespace stiction::commands {

// A statistic of an observable at the end, over the paths on which it has a value. The curves'
// cells count as further observables.
struct Measure {
  enum class Kind { Mean, Variance, Probability, Covariance };

  Kind kind = Kind::Mean;
  std::size_t observable = 0;
  bool may_be_missing = false;
  std::optional<std::size_t> divisor = {};  // for a ratio of two means
  std::size_t partner = 0;  // in a covariance, of observables that are never missing
};

// A weighted sum of one measure over the runs.
class RunDifference {
 public:
  // The error is by the delta method, and 0 for one path.
  [[nodiscard]] stats::Estimate estimate(const stats::PointSummary& summary) const;

  // Of the weighted sum of each path's own values, with their range.
  [[nodiscard]] const kernel::Moments& by_path(const stats::PointSummary& summary) const {
    return summary.moments[covariances_[0]];
  }

 private:
  friend class CoupledRuns;

  struct Term {
    double weight;
    std::size_t own;  // statistics
    std::size_t divisor;
  };

  [[nodiscard]] double measured(const Term& term, const stats::PointSummary& summary) const;
  [[nodiscard]] std::vector<double> gradient(const stats::PointSummary& summary) const;

  Measure measure_;
  std::vector<Term> terms_;
  // Between the contrasts of the value, then of its square and of its divisor, where it has them.
  // They are the rows of a lower triangle.
  std::vector<std::size_t> covariances_;
};

class CoupledRuns {
 public:
  // Each run has its outputs, and no columns yet. The first has the most steps, and gives the
  // paths and the noise. A path that fails in one run is left out of all.
  CoupledRuns(std::vector<backend::Job> runs, std::size_t observables, std::size_t curve_cells = 0);

  using Weights = std::vector<std::pair<std::size_t, double>>;  // by run
  RunDifference add_difference(const Measure& measure, const Weights& weights);

  // These give the number of a statistic. The first run does not show what it carries.
  std::size_t add_output(std::size_t run, std::size_t observable, std::size_t output);
  std::size_t add_at_end(std::size_t run, std::size_t observable);
  std::size_t add_carried(std::size_t run, std::size_t column);

  backend::Job finish() { return std::move(job_); }

 private:
  [[nodiscard]] int column_of(std::size_t run, std::size_t observable, std::size_t output) const;
  int contrast(kernel::Contrast::Of of, std::size_t observable, const Weights& weights);
  int cross(const Measure& measure, const Weights& weights);
  std::size_t statistic(int column, int partner);

  backend::Job job_;
  std::size_t observables_;
  std::size_t curve_cells_;
  std::vector<std::size_t> first_columns_;
  std::vector<std::size_t> outputs_;
  std::map<std::tuple<kernel::Contrast::Of, std::size_t, Weights>, int> contrasts_;
  std::map<std::pair<int, int>, std::size_t> statistics_;
};

// The share of the paths that failed.
double failed_share(const stats::PointSummary& summary);

}  // namespace stiction::commands
