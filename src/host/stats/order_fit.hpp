// Orders of convergence: straight lines through log error against log step.
#pragma once

#include <string_view>
#include <vector>

#include "host/stats/estimate.hpp"

namespace stiction::stats {

// One quantity at every level, coarsest first.
struct ErrorSeries {
  std::vector<double> steps;
  std::vector<double> step_counts;
  std::vector<double> means;
  std::vector<std::vector<double>> covariances;  // of the means, which share their paths

  double power = 1;                // the means are errors to this power
  std::vector<double> magnitudes;  // of the differences themselves, to hold against rounding
  double rounding = 0;             // of one operation on the solution
};

enum class Verdict {
  Sound,
  TooFewLevels,
  Rounding,       // the errors are those of the arithmetic, not of the scheme
  Noise,          // a mean is within three standard errors of zero
  Curved,         // the order between two neighbouring levels is clearly not the fitted one
  NotConverging,  // the order is clearly below 0.1
  Damped,         // as Rounding, but only since both grids have come to rest; for callers to tell
};

std::string_view name_of(Verdict verdict);

struct OrderFit {
  Verdict verdict = Verdict::Sound;
  Estimate slope = {};
  Estimate order = {};

  // Bernardin's fixed point: the a for which mean / (-log step)^a has the slope a. For steps
  // below 1.
  Estimate log_corrected = {};
};

// Unweighted least squares. The standard errors come from the covariances by the delta method.
OrderFit fit_order(const ErrorSeries& series);

}  // namespace stiction::stats
