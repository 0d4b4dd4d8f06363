#include "host/commands/spectrum/of_record.hpp"

#include <fmt/core.h>

#include <cmath>
#include <numbers>

#include "host/commands/spectrum/entry.hpp"
#include "host/commands/spectrum/periods.hpp"
#include "host/commands/spectrum/response_spectrum.hpp"
#include "host/identify/smoothing.hpp"
#include "host/records/record.hpp"
#include "host/support/hash.hpp"
#include "host/support/limits.hpp"

namespace stiction::commands {
namespace {

constexpr double least_period = 1e-12;
constexpr double longest_period = 1e12;

void require_possible(const SpectrumSettings& settings) {
  if (settings.periods.size() > limits::periods) {
    throw InputError({.option = "periods"},
                     fmt::format("{} periods are more than the limit of {}. Give fewer.",
                                 settings.periods.size(), limits::periods));
  }
  for (const double period : settings.periods) {
    if (period >= least_period && period <= longest_period) continue;
    throw InputError(
        {.option = "periods"},
        fmt::format("{} is not a possible period. Give positive ones, from {:g} to {:g}.{}", period,
                    least_period, longest_period,
                    period == 0 ? " The value at period 0 is the result's peak_ground." : ""));
  }
  if (!(settings.damping >= 0 && settings.damping < 1)) {
    throw InputError(
        {.option = "damping"},
        fmt::format("{} is not a possible damping ratio. Give one from 0 to below 1, such as 0.05 "
                    "for 5%.",
                    settings.damping));
  }
  if (!std::isfinite(settings.scale) || settings.scale == 0) {
    throw InputError(
        {.option = "scale"},
        fmt::format("{} is not a possible factor. Give a finite one other than 0, such as 9.81.",
                    settings.scale));
  }
}

result::Result spectrum_of(RecordTask& task, const records::Record& ground,
                           const SpectrumSettings& settings) {
  task.finish_reading();
  auto entry = std::make_unique<SpectrumEntry>();
  entry->set_periods(settings.periods.empty() ? default_periods() : settings.periods);
  const std::vector<double>& periods = entry->periods;
  const std::vector<double> peaks =
      pseudo_accelerations(ground.times, ground.values, periods, settings.damping, task.poll());
  const double scale = std::abs(settings.scale);
  for (std::size_t i = 0; i < periods.size(); ++i) {
    const double omega = 2 * std::numbers::pi / periods[i];
    entry->set_peak(i, {scale * peaks[i] / omega / omega});
  }
  entry->damping = settings.damping;
  entry->peak_ground = {scale * identification::largest_size(ground.values)};
  entry->points = static_cast<std::int64_t>(ground.values.size());

  result::Json used{{"hash", ground.hash},
                    {"periods", periods},
                    {"damping", settings.damping},
                    {"scale", settings.scale}};
  used["spacing"] =
      (ground.times.back() - ground.times.front()) / static_cast<double>(ground.times.size() - 1);
  if (ground.is_in_g) used["unit"] = "g";
  if (!settings.column.empty()) used["column"] = settings.column;
  return task.finish("spectrum", used, std::move(entry));
}

}  // namespace

result::Result spectrum_of_file(RecordTask task, const SpectrumSettings& settings) {
  require_possible(settings);
  const records::Record ground = records::read_record(task.file(), settings.column);
  records::require_acceleration(ground, task.file());
  task.diagnostics().add_all(ground.diagnostics);
  return spectrum_of(task, ground, settings);
}

result::Result spectrum_of_samples(RecordTask task, const TimeSeries& ground,
                                   const SpectrumSettings& settings) {
  require_possible(settings);
  if (!settings.column.empty())
    throw InputError({.option = "column"}, "samples in memory have no columns. Leave it empty.");
  records::require_sound_series(ground, {.option = "ground"});
  return spectrum_of(task,
                     {.times = ground.times,
                      .values = ground.values,
                      .hash = columns_hash({ground.times, ground.values}),
                      .diagnostics = {}},
                     settings);
}

}  // namespace stiction::commands
