// Warnings about a study that is valid, but probably not what was meant.
#pragma once

#include "host/model/grid.hpp"
#include "host/model/scope.hpp"
#include "host/model/sweep.hpp"

namespace stiction::model {

// Judges the step by the Jacobian of an "sde" model's drift at the start.
void warn_of_coarse_step_at_start(Model& model, const Field& time);

// A velocity whose drift jumps with sign(v), and that has no noise or law, chatters about 0.
void warn_of_friction_in_drift(Scope& scope, const Grid& grid, const Sweep& sweep);

// `condition` ends a path or gives a first time, and `place` holds it.
void warn_of_odd_condition(Scope& scope, Expr condition, const Field& place);

// Warns if `is_amiss` holds at the start, and if any `schemes` are listed, only under those.
void warn_at_start(Model& model, Expr is_amiss, std::string place, std::string rule, Expr shown,
                   std::vector<std::string> schemes = {});

}  // namespace stiction::model
