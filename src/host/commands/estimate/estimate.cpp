#include "host/commands/estimate/estimate.hpp"

#include "host/commands/estimate/driver.hpp"
#include "host/commands/estimate/settings.hpp"
#include "host/commands/shared/jobs.hpp"
#include "host/commands/shared/study_as_run.hpp"

namespace stiction::commands {
namespace {

void check_multilevel_settings(const study::Study& study) { read_multilevel_settings(study); }

void fill_estimate_defaults(const study::Study& study, result::Json& filled) {
  fill_in(filled["estimate"], "max_work", read_multilevel_settings(study).most_work);
}

}  // namespace

Definition define_estimate() {
  return {"estimate",
          {.reading = {.has_series = false,
                       .chooses_steps = true,
                       .why_not_matched = why_coupled_grids_need_gaussians,
                       .check_settings = check_multilevel_settings,
                       .couple_grids = prepare_levels},
           .section = {"estimate", {"tolerance", "max_work"}, check_multilevel_values},
           .is_adaptive = true,
           .can_be_sharded = false,
           .plan = plan_first_levels,
           .run = run_rounds,
           .fill_defaults = fill_estimate_defaults},
          estimate_views()};
}

}  // namespace stiction::commands
