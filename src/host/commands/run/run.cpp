#include "host/commands/run/run.hpp"

#include <fmt/core.h>

#include <cmath>

#include "host/commands/run/analysis.hpp"
#include "host/commands/run/audit/audit.hpp"
#include "host/commands/run/fragility.hpp"
#include "host/commands/run/tables.hpp"
#include "host/commands/shared/jobs.hpp"
#include "host/support/text.hpp"

namespace stiction::commands {
namespace {

std::size_t run_size(const model::Variant& variant) {
  constexpr std::size_t per_summary = 10;
  std::size_t figures = per_summary + 4 * variant.model.observation.curve_cells() +
                        5 * variant.model.observation.derivation.figures.size();
  for (const model::Observable& observable : variant.model.observation.observables) {
    figures += per_summary + 4 * static_cast<std::size_t>(variant.timing.outputs.intervals) +
               2 * observable.histogram_edges.size() +
               5 * (observable.quantiles.size() + variant.model.observation.sensitivities.size());
  }
  return figures;
}

std::unique_ptr<result::Entry> run_entry(const Ensemble& ensemble) {
  auto entry = std::make_unique<RunEntry>();
  analyse_observables(ensemble, *entry);
  return entry;
}

std::optional<Diagnostic> unsound_sensitivity(const result::Entries& entries) {
  for (std::size_t point = 0; point < entries.size(); ++point) {
    const auto& entry = dynamic_cast<const RunEntry&>(*entries[point]);
    if (entry.failed == entry.paths) continue;
    for (const Observed& observed : entry.observables) {
      for (const Derivative& derivative : observed.sensitivities) {
        if (std::isfinite(derivative.estimate.value) || std::isnan(observed.mean.value)) continue;
        return Diagnostic{"sensitivity-not-finite",
                          fmt::format("the derivative of {} for {} is not finite on some paths, as "
                                      "at a root of 0. Sweep the value instead.",
                                      quote(observed.name), quote(derivative.name)),
                          point, observed.name};
      }
    }
  }
  return std::nullopt;
}

result::Entries drive_run(const Task& task) {
  result::Entries entries = run_audited(task, run_entry);
  if (task.engine.runs_a_shard()) return entries;
  if (const auto diagnostic = unsound_sensitivity(entries)) task.diagnostics.add(*diagnostic);
  return entries;
}

}  // namespace

std::vector<backend::Job> plan_run(const study::Study& study) {
  check_fragility(study);
  return plan_variants(study, run_size, [&](const model::Variant& variant) {
    return plan_one_grid(study, variant);
  });
}

void require_run_table(const study::Study& study, Table table) {
  RunContents contents;
  const auto fragility = study.source.find("fragility");
  contents.has_fragility = fragility && !fragility->keys().empty();
  for (const model::Variant& variant : study.variants) {
    contents.has_series = contents.has_series || variant.timing.outputs.intervals > 0;
    contents.has_curve = contents.has_curve || !variant.model.observation.curves.empty();
    for (const model::Observable& observable : variant.model.observation.observables) {
      contents.has_histogram = contents.has_histogram || !observable.histogram_edges.empty();
    }
  }
  contents.require(table);
}

Definition define_run() {
  return {"run",
          {.reading = {.sensitivities = study::Reading::Sensitivities::Given},
           .section = {"fragility", {"observable", "intensity"}},
           .plan = plan_run,
           .run = drive_run,
           .later_kernels = audit_kernels,
           .conclude = add_fragility,
           .require_table = require_run_table},
          run_views()};
}

}  // namespace stiction::commands
