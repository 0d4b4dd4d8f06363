// From a checked study to jobs.
#pragma once

#include "host/backend/job.hpp"
#include "host/ensemble/layout.hpp"
#include "host/model/study.hpp"

namespace stiction::ensemble {

RunLayout run_layout(const model::Variant& variant);
LadderLayout ladder_layout(const model::Convergence& convergence);

// One job for each variant, not yet compiled. Throws InputError for a study past the limits on
// size.
std::vector<backend::Job> plan(const model::Study& study, model::Purpose purpose);

// A job whose samples are `observables` at `outputs`, with no statistics.
backend::Job plan_sampling(const model::Study& study, const model::Variant& variant,
                           std::span<const model::Observable> observables,
                           const model::Outputs& outputs);

}  // namespace stiction::ensemble
