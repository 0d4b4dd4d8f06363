#include "host/commands/converge/converge.hpp"

#include "host/commands/converge/analysis.hpp"
#include "host/commands/converge/settings.hpp"
#include "host/commands/shared/jobs.hpp"
#include "host/commands/shared/study_as_run.hpp"

namespace stiction::commands {
namespace {

std::size_t converge_size(const model::Variant& variant) {
  const LadderLayout layout = ladder_layout(variant.coupled_grids());
  return 10 * (layout.levels + 2) * layout.quantities();
}

std::vector<backend::Job> plan_converge(const study::Study& study) {
  return plan_variants(study, converge_size, [&](const model::Variant& variant) {
    return plan_coupled_grids(study, variant, variant.coupled_grids());
  });
}

result::Entries drive_converge(const Task& task) { return run_entries(task, analyse_convergence); }

void fill_converge_defaults(const study::Study& study, result::Json& filled) {
  fill_in(filled["converge"], "levels", study.variants[0].coupled_grids().levels);
  fill_in(filled["converge"], "p", 2);
}

}  // namespace

Definition define_converge() {
  return {"converge",
          {.reading = {.pools_need_one_grid = true,
                       .why_not_matched = why_coupled_grids_need_gaussians,
                       .couple_grids = read_convergence},
           .section = {"converge", {"levels", "reference", "exact", "on", "p"}},
           .plan = plan_converge,
           .run = drive_converge,
           .fill_defaults = fill_converge_defaults},
          converge_views()};
}

}  // namespace stiction::commands
