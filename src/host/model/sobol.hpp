// What a kernel needs to take its random values and the knots of its paths from Sobol points.
#pragma once

#include <cstdint>
#include <vector>

#include "host/model/experiment.hpp"

namespace stiction::model {

// The most bisections that the model's dimensions allow.
int knot_depth(const Model& model);

// The grid points that are knots, from the first to the last. There are none without noise.
std::vector<std::int64_t> knots_of(const Model& model, const Grid& grid);

// As kernel::sobol_table.
std::vector<kernel::u64> sobol_table(const Experiment& experiment, const Model& model,
                                     const Grid& grid);

}  // namespace stiction::model
