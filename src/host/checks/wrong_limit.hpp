// Telling the user when a scheme converges to another equation than the model's, which halving the
// step cannot show.
#pragma once

#include <optional>

#include "host/model/experiment.hpp"

namespace stiction::checks {

// Evaluates stepper.limit_gap along some paths of the model, and gives a warning unless it
// vanishes. The start alone would not do, as symmetry often makes the gap vanish just there.
std::optional<Diagnostic> find_wrong_limit(const model::Experiment& experiment,
                                           const model::Variant& variant,
                                           const model::Stepper& stepper, const Place& place);

}  // namespace stiction::checks
