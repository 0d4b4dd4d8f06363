// The "estimate" of a study.
#pragma once

#include "host/model/convergence.hpp"
#include "host/model/sweep.hpp"

namespace stiction::model {

struct Tolerance {
  double error = 0;         // root-mean-square
  double most_work = 1e12;  // in steps of all paths
};

void check_estimate_keys(const Field& study);
Tolerance read_tolerance(const Field& study, std::size_t sweep_points);

// Turns the model's observables into its targets, and gives the comparison of one grid with the
// next.
Convergence prepare_levels(Scope& scope, const Grid& grid, const Sweep& sweep);

}  // namespace stiction::model
