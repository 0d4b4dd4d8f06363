// A lognormal fragility curve, by binomial likelihood.
#pragma once

#include <span>
#include <vector>

#include "host/stats/estimate.hpp"

namespace stiction::stats {

struct FragilityLevel {
  double intensity;  // positive
  double paths;
  double share;                        // of them that fail
  std::vector<double> by_record = {};  // the same share
};

struct Fragility {
  Estimate median = {};
  Estimate dispersion = {};
};

struct FragilityFit {
  enum class Outcome { Found, NoOverlap, Falling };

  Outcome outcome = Outcome::NoOverlap;
  Fragility of_paths = {};
  Fragility of_records = {};  // with errors from the spread between the records, if there are any
};

// Where the levels `share_paths`, a path that fails is taken to fail at all higher ones.
FragilityFit fit_fragility(std::vector<FragilityLevel> levels, bool share_paths);

double normal_probability(double z);

}  // namespace stiction::stats
