// The model's functions that kernel::Surface calls.
#pragma once

#include "host/model/geometry/frame.hpp"

namespace stiction::model {

// As kernel::Normal.
enum class Normal { Old, Nearest, Predicted };

// `scheme` is the place to blame for a system that is too large.
void add_projection(const Model& model, const Field& scheme, const Frame& frame, Normal normal,
                    Stepper& stepper);

// What kernel::constraint_shares needs, and all that a scheme without a projection does.
void add_constraint_shares(const Model& model, Stepper& stepper);

}  // namespace stiction::model
