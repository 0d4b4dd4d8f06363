#include "host/commands/temperature/temperature.hpp"

#include <fmt/core.h>

#include <cmath>

#include "host/commands/run/analysis.hpp"
#include "host/commands/run/run.hpp"
#include "host/commands/temperature/analysis.hpp"
#include "host/commands/temperature/observables.hpp"
#include "host/result/json_writer.hpp"
#include "host/support/text.hpp"

namespace stiction::commands {
namespace {

constexpr std::uint64_t fewest_paths_for_verdict = 16;
constexpr double widest_telling_error = 0.1 / 3;  // of the target

std::unique_ptr<result::Entry> temperature_entry(const Ensemble& ensemble) {
  auto entry = std::make_unique<TemperatureEntry>();
  entry->temperature = analyse_temperatures(ensemble);
  analyse_observables(ensemble, *entry);
  return entry;
}

const Temperatures& temperatures_at(const result::Entries& entries, std::size_t point) {
  return dynamic_cast<const TemperatureEntry&>(*entries[point]).temperature;
}

std::optional<Diagnostic> imprecise_verdict(const result::Entries& entries) {
  for (std::size_t point = 0; point < entries.size(); ++point) {
    const Temperatures& found = temperatures_at(entries, point);
    if (found.verdict == "holds" &&
        found.judged().standard_error > widest_telling_error * found.target) {
      return Diagnostic{"imprecise-verdict",
                        "a verdict of \"holds\" rests on an error bar that would hide a miss of "
                        "10%. Use more paths, or a later end.",
                        point};
    }
  }
  return std::nullopt;
}

// The verdict is on the mean over all coordinates, which can hide one that is far off. There may be
// many, so chance is given more room than in the verdict.
std::optional<Diagnostic> stray_coordinate(const model::Sweep& sweep,
                                           const result::Entries& entries) {
  for (std::size_t point = 0; point < entries.size(); ++point) {
    const Temperatures& found = temperatures_at(entries, point);
    if (found.verdict != "holds" || found.at_baths) continue;
    for (const auto& [name, own] : found.by_coordinate) {
      const double miss = own.value - found.target;
      if (!(std::abs(miss) > 0.05 * found.target && std::abs(miss) > 5 * own.standard_error))
        continue;
      const result::Json where = result::point_json(result::coordinates_of(sweep), point);
      return Diagnostic{
          "stray-coordinate",
          fmt::format("the temperature holds on the whole{}, but {} misses the target by {:+.2g}%. "
                      "Read by_coordinate, and take smaller steps or a longer burn-in.",
                      where.empty() ? "" : " at " + printable(where.dump(), 200), quote(name),
                      100 * miss / found.target),
          point};
    }
  }
  return std::nullopt;
}

result::Entries drive_temperature(const Task& task) {
  result::Entries entries =
      run_audited(task, temperature_entry, {temperature_measures, store_temperature_biases});
  if (!task.study.variants[0].model.is_random()) return entries;
  if (task.study.paths < fewest_paths_for_verdict) {
    task.diagnostics.warn(
        "few-paths",
        fmt::format("the error bars come from the spread between paths, and with fewer than {} "
                    "neither they nor the verdict can be trusted. Use more paths.",
                    fewest_paths_for_verdict));
  } else if (const auto imprecise = imprecise_verdict(entries)) {
    task.diagnostics.add(*imprecise);
  } else if (const auto stray = stray_coordinate(task.study.sweep, entries)) {
    task.diagnostics.add(*stray);
  }
  return entries;
}

}  // namespace

Definition define_temperature() {
  return {"temperature",
          {.reading = {.observes_state_by_default = false,
                       .pools_need_one_grid = true,
                       .add_observables = add_temperature_observables},
           .plan = plan_run,
           .run = drive_temperature,
           .later_kernels = audit_kernels,
           .require_table = require_run_table},
          temperature_views()};
}

}  // namespace stiction::commands
