// From a checked study to jobs.
#pragma once

#include "host/backend/job.hpp"
#include "host/ensemble/layout.hpp"
#include "host/model/study.hpp"

namespace stiction::ensemble {

RunLayout run_layout(const model::Variant& variant);
LadderLayout ladder_layout(const model::Convergence& convergence);

// One job for each variant, not yet compiled; for "estimate", its first two levels. Throws
// InputError for a study past the limits on size.
std::vector<backend::Job> plan(const model::Study& study, model::Purpose purpose);

// A job whose samples are `observables` at `outputs`, with no statistics.
backend::Job plan_sampling(const model::Study& study, const model::Variant& variant,
                           std::span<const model::Observable> observables,
                           const model::Outputs& outputs,
                           std::span<const model::Sensitivity> sensitivities = {});

// A level of "estimate": the variant with each step cut into `refinement`, or the difference
// between half as many and that. There the model's covariances follow the layout's statistics, each
// for the differences and then for the finer grid.
backend::Job plan_level(const model::Study& study, const model::Variant& variant,
                        std::int64_t refinement, bool is_difference);

}  // namespace stiction::ensemble
