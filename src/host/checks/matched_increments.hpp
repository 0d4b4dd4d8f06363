// Which observables matched increments spoil.
#pragma once

#include "host/model/builder.hpp"

namespace stiction::checks {

// Matched increments keep the means of what is smooth on the scale of one step's noise. This warns
// of all else: of what jumps, and of kinks that only a few steps' noise blurs.
void warn_of_matched_shape(model::Builder& builder, const Place& increments);

}  // namespace stiction::checks
