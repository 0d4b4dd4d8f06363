// From the summary of a temperature study to its temperatures and its verdict.
#pragma once

#include <optional>
#include <string_view>

#include "host/analysis/estimate.hpp"
#include "host/ensemble/accumulator.hpp"
#include "host/model/study.hpp"

namespace stiction::analysis {

struct Temperatures {
  double target = none;
  Estimate kinetic;
  std::vector<Estimate> by_coordinate;
  std::optional<Estimate> at_baths;  // out of equilibrium only
  Estimate configurational;
  Estimate drift;
  double span = 0;
};

Temperatures analyse_temperatures(const model::Study& study, const model::Variant& variant,
                                  const model::Thermometer& thermometer, std::size_t point,
                                  const ensemble::PointSummary& summary);

// "drifting" if the temperature changes over the span, else "hot" or "cold" if it misses the
// target, else "holds". A change or a miss counts if it exceeds both 2% of the target and three
// standard errors. Nothing, if there is no error bar, or no target and no drift.
std::optional<std::string_view> verdict_of(const Temperatures& temperatures);

}  // namespace stiction::analysis
