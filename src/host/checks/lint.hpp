// Warnings about likely mistakes: a study that is valid, but probably not what was meant.
#pragma once

#include "host/model/builder.hpp"
#include "host/model/sweep.hpp"

namespace stiction::checks {

// A velocity whose drift jumps with sign(v), and that has no noise or law, chatters about 0.
void warn_of_friction_in_drift(const model::Builder& builder, const model::Grid& grid,
                               const model::Sweep& sweep);

// `condition` ends a path or gives a first time.
void warn_of_odd_condition(const model::Builder& builder, expr::Expr condition,
                           const model::Builder::Subject& subject);

}  // namespace stiction::checks
