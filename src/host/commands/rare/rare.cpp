#include "host/commands/rare/rare.hpp"

#include "host/commands/rare/driver.hpp"
#include "host/commands/rare/settings.hpp"
#include "host/commands/shared/study_as_run.hpp"

namespace stiction::commands {
namespace {

void check_rare_settings(const study::Study& study) { read_rare_settings(study); }

void fill_rare_defaults(const study::Study& study, result::Json& filled) {
  const RareSettings settings = read_rare_settings(study);
  fill_in(filled["rare"], "relative_error", settings.relative_error);
  fill_in(filled["rare"], "restart", settings.restarts);
  fill_in(filled["rare"], "replicas", settings.first_replicas);
}

}  // namespace

Definition define_rare() {
  return {"rare",
          {.reading = {.has_series = false,
                       .observes_state_by_default = false,
                       .has_target = true,
                       .why_not_matched = "A rare event depends on the tails of the increments.",
                       .check_settings = check_rare_settings,
                       .add_observables = observe_particles},
           .section = {"rare",
                       {"target", "score", "relative_error", "max_work", "restart", "replicas"},
                       check_rare_values,
                       check_rare_expressions},
           .is_adaptive = true,
           .plan = plan_ensembles,
           .run = run_ensembles,
           .fill_defaults = fill_rare_defaults},
          rare_views()};
}

}  // namespace stiction::commands
