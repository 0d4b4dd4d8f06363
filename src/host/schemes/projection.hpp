// The model's functions that kernel::Surface calls.
#pragma once

#include "host/model/constraint_frame.hpp"

namespace stiction::schemes {

// As kernel::Normal.
enum class Normal { Old, Nearest, Predicted };

// `place` is blamed for a system that is too large.
void add_projection(const model::Model& model, const Place& place,
                    const model::ConstraintFrame& frame, Normal normal, model::Stepper& stepper);

}  // namespace stiction::schemes
