// Finding short pulses whose edges lie between grid points. A grid holds each for a whole number of
// steps, and halving the step need not change that length, so finer grids do not show the error.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "host/expr/evaluate.hpp"
#include "host/model/grid.hpp"

namespace stiction::checks {

struct MistimedPulse {
  double start;
  double length;
};

// The first, if `finer` gets their total length wrong by over 2%. It looks at the first `steps`
// steps of `grid`, which `finer` refines. `function` is of time and parameters.
std::optional<MistimedPulse> find_mistimed_pulse(expr::Program& function,
                                                 std::span<const double> parameters,
                                                 const model::Grid& grid, const model::Grid& finer,
                                                 std::int64_t steps);

}  // namespace stiction::checks
