// The "estimate" of a study, and what it reports.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host/study/reading.hpp"

namespace stiction::commands {

struct MultilevelSettings {
  double error = 0;         // root-mean-square
  double most_work = 1e12;  // in steps of all paths
};

// Throws InputError.
MultilevelSettings read_multilevel_settings(const study::Study& checked);
void check_multilevel_values(const study::Field& section);

// The mean of one observable, or where that may be missing, its ratio to the mean of another that
// says whether it exists.
struct Target {
  std::string name;
  std::size_t value;
  std::optional<std::size_t> exists = {};
  std::size_t covariance = 0;  // of the two, in Observation::covariances
  // Between two grids, rarely but then by much, as a hitting time does.
  bool jumps = false;
  // It hangs on a time between grid points, and so may stay the same over several halvings.
  bool stalls = false;
};

// Turns the model's observables into targets, and couples each grid with the next.
void prepare_levels(const study::Draft& draft);

const std::vector<Target>& targets_of(const model::Variant& variant);

}  // namespace stiction::commands
