#include "host/commands/spectrum/spectrum.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <mutex>

#include "host/commands/shared/points.hpp"
#include "host/commands/shared/study_as_run.hpp"
#include "host/commands/spectrum/entry.hpp"
#include "host/commands/spectrum/oscillator.hpp"
#include "host/commands/spectrum/settings.hpp"

namespace stiction::commands {
namespace {

void check_spectrum_settings(const study::Study& study) {
  if (const auto pool = study.source.find("pool")) {
    pool->fail("a spectrum is given for each record, and they are not pooled. Remove \"pool\".");
  }
  read_periods(study);
}

std::size_t spectrum_size(const model::Variant& variant) {
  return 10 * periods_of(variant).values.size();
}

std::vector<backend::Job> plan_spectrum(const study::Study& study) {
  return plan_variants(study, spectrum_size, [&](const model::Variant& variant) {
    return plan_one_grid(study, variant, periods_of(variant));
  });
}

result::Entries empty_spectra(const study::Study& study) {
  const double damping = read_spectrum_damping(study.source);
  result::Entries entries(study.sweep.size());
  for (const model::Variant& variant : study.variants) {
    for (const std::size_t point : variant.points) {
      auto entry = std::make_unique<SpectrumEntry>();
      entry->is_ensemble = true;
      entry->points = variant.timing.grid.steps() + 1;
      entry->damping = damping;
      entry->set_periods(periods_of(variant).values);
      entries[point] = std::move(entry);
    }
  }
  return entries;
}

result::Entries drive_spectrum(const Task& task) {
  const study::Study& study = task.study;
  const std::vector<double>& periods = periods_of(study.variants[0]).values;
  result::Entries entries = empty_spectra(study);
  std::mutex mutex;
  const auto on_point = [&](std::size_t job, std::size_t point,
                            const stats::PointSummary& summary) {
    const auto peak = [&](std::size_t observable) {
      return stats::mean(summary.moments[run_layout(study.variants[job]).at_end(observable)]);
    };
    auto& entry = dynamic_cast<SpectrumEntry&>(*entries[point / periods.size()]);
    const std::size_t period = point % periods.size();
    const std::scoped_lock lock(mutex);
    entry.set_peak(period, peak(peak_displacement));
    entry.failed =
        std::max<std::int64_t>(entry.failed, std::llround(summary.moments[failures].count));
    if (period > 0) return;
    entry.paths = static_cast<std::int64_t>(summary.paths);
    entry.peak_ground = peak(peak_ground);
  };
  run_points(task, on_point, [&](std::size_t point) {
    const std::string swept = study.sweep.label(point / periods.size());
    return fmt::format("{}{}the period = {}", swept, swept.empty() ? "" : ", ",
                       periods[point % periods.size()]);
  });
  return task.engine.leads() ? std::move(entries) : result::Entries();
}

void fill_spectrum_defaults(const study::Study& study, result::Json& filled) {
  fill_in(filled["spectrum"], "periods", periods_of(study.variants[0]).values);
  fill_in(filled["spectrum"], "damping", read_spectrum_damping(study.source));
}

}  // namespace

Definition define_spectrum() {
  return {"spectrum",
          {.reading = {.has_series = false,
                       .needs_accelerations = true,
                       .why_not_matched = "A spectrum is made of peaks, and they have no tails.",
                       .check_settings = check_spectrum_settings,
                       .read_own_model = read_oscillator},
           .section = {"spectrum", {"periods", "damping", "scale", "input"}},
           .plan = plan_spectrum,
           .run = drive_spectrum,
           .fill_defaults = fill_spectrum_defaults},
          spectrum_views()};
}

}  // namespace stiction::commands
