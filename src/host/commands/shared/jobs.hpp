// From a checked study to jobs.
#pragma once

#include "host/backend/job.hpp"
#include "host/commands/shared/layout.hpp"
#include "host/study/study.hpp"

namespace stiction::commands {

RunLayout run_layout(const model::Variant& variant);
LadderLayout ladder_layout(const model::Convergence& convergence);

// A parameter that a command gives several values at each sweep point, all on the same noise. The
// job's point number is then the sweep's, times their count, plus the value's place.
struct Scan {
  std::size_t parameter = 0;
  std::vector<double> values = {};
};

// The functions below throw InputError for a study past the limits on size.

// One job for each variant. `figures` is roughly how many numbers one point adds to the result.
std::vector<backend::Job> plan_variants(
    const study::Study& study, std::size_t (*figures)(const model::Variant&),
    const std::function<backend::Job(const model::Variant&)>& plan);

// The variant's observables, sensitivities, curves and products on its own grid, as RunLayout has
// them.
backend::Job plan_one_grid(const study::Study& study, const model::Variant& variant,
                           const Scan& scan = {});

inline constexpr std::string_view why_coupled_grids_need_gaussians =
    "This command takes one Brownian path on several grids, and two matched increments do not sum "
    "to a third.";

// The errors between coupled grids, as LadderLayout has them.
backend::Job plan_coupled_grids(const study::Study& study, const model::Variant& variant,
                                const model::Convergence& convergence);

// The job's point at `place` alone, with noise that only the same `stream` shares.
backend::Job job_of_point(const backend::Job& job, std::size_t place, const std::string& stream);

// A job whose samples are `observables` at `outputs`, with no statistics.
backend::Job plan_sampling(const study::Study& study, const model::Variant& variant,
                           std::span<const model::Observable> observables,
                           const model::Outputs& outputs);

}  // namespace stiction::commands
