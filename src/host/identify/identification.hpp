// From a measured loop to the Prandtl model that fits it, with no setting to choose.
#pragma once

#include <cstddef>
#include <functional>

#include "host/identify/loop_regression.hpp"
#include "stiction/types.hpp"

namespace stiction::identification {

inline constexpr std::size_t fewest_loop_samples = 16;

struct Identified {
  ForceLaw law;

  // The samples fitted, with x smoothed.
  Column x = {};
  Column force = {};
  Column fitted = {};

  std::size_t first_sample = 0;  // of the record's own, from 0
  std::size_t averaged = 1;      // how many of those make one here
  std::size_t x_reach = 0;       // of the smoothing
  std::size_t v_reach = 0;
  double largest_slip = 0;  // that was looked for

  double r_squared = 0;
  double rms_residual = 0;
  double measured_work = 0;
  double fitted_work = 0;
};

// x and the force must vary. `poll` is called now and then, and may throw.
Identified fit_loop(MeasuredLoop loop, const std::function<void()>& poll);

}  // namespace stiction::identification
