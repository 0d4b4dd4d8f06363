// The checks that need the finished models and the whole sweep.
#pragma once

#include "host/model/experiment.hpp"

namespace stiction::checks {

// `place` is that of the whole study. A command that chooses its own steps does not have them
// judged. Throws InputError.
void check_variants(const model::Experiment& experiment, const Place& place, bool judges_step,
                    const Diagnostics& diagnostics);

}  // namespace stiction::checks
