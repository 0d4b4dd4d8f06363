#include "host/commands/converge/converge.hpp"

#include <fmt/core.h>

#include "host/commands/converge/analysis.hpp"
#include "host/commands/converge/entry.hpp"
#include "host/commands/converge/settings.hpp"
#include "host/commands/shared/jobs.hpp"
#include "host/commands/shared/study_as_run.hpp"
#include "host/stats/order_fit.hpp"
#include "host/support/text.hpp"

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

void warn_of_damping(const Task& task, const result::Entries& entries) {
  for (std::size_t point = 0; point < entries.size(); ++point) {
    const auto* entry = dynamic_cast<const ConvergeEntry*>(entries[point].get());
    if (entry == nullptr) continue;
    for (const WeakFit& fit : entry->weak_fits) {
      if (fit.verdict != name_of(stats::Verdict::Damped)) continue;
      task.diagnostics.add(
          {"damped-to-zero",
           fmt::format("{} ends at 0 on grids that differ on the way, so their agreement shows "
                       "nothing: the scheme alone may have damped it. Use more steps, an earlier "
                       "end, or another scheme.",
                       quote(fit.name)),
           point, fit.name});
      return;
    }
  }
}

result::Entries drive_converge(const Task& task) {
  result::Entries entries = run_entries(task, analyse_convergence);
  warn_of_damping(task, entries);
  return entries;
}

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
