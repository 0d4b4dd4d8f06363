// Warnings about a step that is too coarse for the scheme.
#pragma once

#include "host/model/builder.hpp"

namespace stiction::checks {

// Judges the step by the Jacobian of an "sde" model's drift at the start.
void warn_of_coarse_step_at_start(model::Builder& builder, const Place& time);

// Judges it by a structure's highest squared angular frequency.
void warn_of_unresolved_vibration(model::Builder& builder, expr::Expr squared_frequency,
                                  const Place& place);

}  // namespace stiction::checks
