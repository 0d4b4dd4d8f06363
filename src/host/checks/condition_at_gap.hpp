// A body bounces within a step, so the grid sees few of its visits to a wall, however fine it is.
#pragma once

#include "host/model/builder.hpp"

namespace stiction::checks {

void warn_of_condition_at_gap(const model::Builder& builder, double start_time);

}  // namespace stiction::checks
