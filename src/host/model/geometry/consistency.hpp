// Telling the user when a scheme converges to another equation than the model's, which halving the
// step cannot show.
#pragma once

#include "host/model/study.hpp"

namespace stiction::model {

// Evaluates stepper.limit_gap along some paths of the model, and gives a warning unless it
// vanishes. The start alone would not do, as symmetry often makes the gap vanish just there.
std::optional<std::string> check_consistency(const Study& study, const Variant& variant,
                                             const Stepper& stepper);

}  // namespace stiction::model
