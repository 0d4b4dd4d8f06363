// The "time" of a study.
#pragma once

#include "host/study/scope.hpp"

namespace stiction::study {

// A sweep's "steps" or "step", which takes the place of the study's own.
struct SweptStep {
  Field field;
  bool is_count;
  double value;
};

model::Timing read_timing(Scope& scope, const Field& time, const std::optional<SweptStep>& swept,
                          std::size_t sweep_points, const std::set<double>& cuts);

// A time from the grid's start to its end.
double read_time_within(Scope& scope, const Field& field, const model::Grid& grid,
                        const Locals& locals = {});

// Refuses a grid whose times double precision cannot tell apart.
void require_distinct_times(const model::Grid& grid, const Field& place);

}  // namespace stiction::study
