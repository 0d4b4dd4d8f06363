// The "time" of a study.
#pragma once

#include "host/model/grid.hpp"
#include "host/model/scope.hpp"

namespace stiction::model {

struct Timing {
  Grid grid;
  double burn_in = 0;
  Outputs outputs;
  Outputs saved_outputs;  // as `outputs`, had the size of the sweep not switched the series off
};

// A sweep's "steps" or "step", which takes the place of the study's own.
struct SweptStep {
  Field field;
  bool is_count;
  double value;
};

Timing read_timing(Scope& scope, const Field& time, const std::optional<SweptStep>& swept,
                   std::size_t sweep_points);

// A time from the grid's start to its end.
double read_time_within(Scope& scope, const Field& field, const Grid& grid,
                        const Locals& locals = {});

// Refuses a grid whose times double precision cannot tell apart.
void require_distinct_times(const Grid& grid, const Field& place);

}  // namespace stiction::model
