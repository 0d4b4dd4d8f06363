// Warnings about a study that is valid, but probably not what was meant.
#pragma once

#include "host/model/scope.hpp"
#include "host/model/sweep.hpp"

namespace stiction::model {

// Judges the step by the Jacobian of an "sde" model's drift at the start.
void warn_of_coarse_step_at_start(Model& model, const Field& time);

// A velocity with sign(v) in its drift, and no noise, chatters about 0.
void warn_of_friction_in_drift(Scope& scope);

// `condition` ends a path or gives a first time, and `place` holds it.
void warn_of_odd_condition(Scope& scope, Expr condition, const Field& place);

// Before the names that nothing uses are worked out.
void warn_of_idle_sweep(Scope& scope, const Sweep& sweep);

// Warns if `is_amiss` holds at the start, and if any `schemes` are listed, only under those.
void warn_at_start(Model& model, Expr is_amiss, std::string place, std::string rule, Expr shown,
                   std::vector<std::string> schemes = {});

}  // namespace stiction::model
