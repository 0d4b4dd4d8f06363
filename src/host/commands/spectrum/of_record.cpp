#include "host/commands/spectrum/of_record.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "host/commands/spectrum/entry.hpp"
#include "host/commands/spectrum/periods.hpp"
#include "host/identify/smoothing.hpp"
#include "host/records/ductility.hpp"
#include "host/records/record.hpp"
#include "host/support/hash.hpp"
#include "host/support/limits.hpp"

namespace stiction::commands {
namespace {

constexpr double least_period = 1e-12;
constexpr double longest_period = 1e12;
constexpr double largest_ductility = 100;
constexpr double most_periods_in_a_sample = 10;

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
  for (const double ductility : settings.ductility) {
    if (ductility >= 1 && ductility <= largest_ductility) continue;
    throw InputError({.option = "ductility"},
                     fmt::format("{} is not a possible ductility. Give one from 1 to {}.",
                                 ductility, largest_ductility));
  }
  for (const double percent : settings.rotd) {
    if (percent >= 0 && percent <= 100) continue;
    throw InputError(
        {.option = "rotd"},
        fmt::format("{} is not a percentile. Give one from 0 to 100, such as 50.", percent));
  }
  const char* varied = settings.rotd.empty() ? "ductility" : "rotd";
  if (!settings.rotd.empty() && !settings.ductility.empty()) {
    throw InputError(
        {.option = varied},
        "a constant-ductility spectrum is of one component. Leave one of the two out.");
  }
  if (settings.rotd.size() + settings.ductility.size() > limits::spectra_of_record) {
    throw InputError({.option = varied}, fmt::format("there are more than the limit of {}. Give "
                                                     "fewer.",
                                                     limits::spectra_of_record));
  }
}

void require_components(std::size_t count, const SpectrumSettings& settings) {
  if (count == (settings.rotd.empty() ? 1 : 2)) return;
  throw InputError(
      {.option = "rotd"},
      settings.rotd.empty()
          ? "several components make one spectrum only by RotD. Add `rotd=50`, or give one."
          : "this needs two horizontal components. Give two files, or two of one file's "
            "channels or columns, as in `channel=1,3`.");
}

double spacing_of(const records::Record& record) {
  return (record.times.back() - record.times.front()) /
         static_cast<double>(record.times.size() - 1);
}

// The shorter is padded with zeros, which moves none of the peaks that it has reached.
void align_components(records::Record& first, records::Record& second) {
  const Place place{.option = "rotd"};
  if (!first.unit.empty() && !second.unit.empty() && first.unit != second.unit) {
    throw InputError(place, fmt::format("one component is in {} and the other in {}. Give both in "
                                        "one unit.",
                                        first.unit, second.unit));
  }
  const bool is_first_longer = first.times.size() >= second.times.size();
  const records::Record& longer = is_first_longer ? first : second;
  records::Record& shorter = is_first_longer ? second : first;
  for (std::size_t i = 0; i < shorter.times.size(); ++i) {
    if (std::abs(shorter.times[i] - longer.times[i]) <= 0.1 * spacing_of(longer)) continue;
    throw InputError(
        place, fmt::format("the components are not sampled at the same times: their spacings "
                           "are {:.6g} and {:.6g}, from t = {} and {}. Resample one of them.",
                           spacing_of(first), spacing_of(second), first.times[0], second.times[0]));
  }
  shorter.times = longer.times;
  shorter.values.resize(longer.values.size());
}

std::unique_ptr<SpectrumEntry> entry_of(const records::Oscillators& oscillators,
                                        const std::vector<double>& peaks, double peak_ground,
                                        double scale, std::size_t points) {
  auto entry = std::make_unique<SpectrumEntry>();
  entry->set_periods(oscillators.periods);
  for (std::size_t i = 0; i < peaks.size(); ++i) {
    const double omega = 2 * std::numbers::pi / oscillators.periods[i];
    entry->set_peak(i, {scale * peaks[i] / omega / omega});
  }
  entry->damping = oscillators.damping;
  entry->peak_ground = {scale * peak_ground};
  entry->points = static_cast<std::int64_t>(points);
  return entry;
}

result::Entries rotd_spectra(const std::vector<records::Record>& grounds,
                             const records::Oscillators& oscillators,
                             const SpectrumSettings& settings) {
  const std::vector<double>& times = grounds[0].times;
  const std::vector<records::RotatedPeaks> rotated = records::rotated_pseudo_accelerations(
      times, grounds[0].values, grounds[1].values, oscillators);
  records::RotatedPeaks ground;
  for (std::size_t i = 0; i < times.size(); ++i)
    ground.add(grounds[0].values[i], grounds[1].values[i]);
  result::Entries entries;
  for (const double percent : settings.rotd) {
    std::vector<double> peaks;
    for (const records::RotatedPeaks& own : rotated) peaks.push_back(own.percentile(percent));
    entries.push_back(entry_of(oscillators, peaks, ground.percentile(percent),
                               std::abs(settings.scale), times.size()));
  }
  return entries;
}

result::Entries own_spectra(const records::Record& ground, const records::Oscillators& oscillators,
                            const SpectrumSettings& settings) {
  const double shortest = spacing_of(ground) / most_periods_in_a_sample;
  if (!settings.ductility.empty() && std::ranges::min(oscillators.periods) < shortest) {
    throw InputError({.option = "periods"},
                     fmt::format("with `ductility`, this record takes periods from {:.3g}. Below "
                                 "that the strength is the peak ground acceleration. Give longer "
                                 "ones.",
                                 shortest));
  }
  const double scale = std::abs(settings.scale);
  const std::vector<double> peaks = pseudo_accelerations(ground.times, ground.values, oscillators);
  const std::vector<std::vector<double>> strengths =
      settings.ductility.empty()
          ? std::vector<std::vector<double>>(1)
          : yield_accelerations(ground.times, ground.values, oscillators, settings.ductility);
  const records::Measures measures = records::measures_of(ground.times, ground.values, scale);
  result::Entries entries;
  for (const std::vector<double>& own : strengths) {
    auto entry = entry_of(oscillators, peaks, identification::largest_size(ground.values), scale,
                          ground.values.size());
    entry->measures = measures;
    for (std::size_t i = 0; i < own.size(); ++i) {
      const double omega = 2 * std::numbers::pi / oscillators.periods[i];
      entry->yield_acceleration.push_back(scale * own[i]);
      entry->inelastic_displacement.push_back(settings.ductility[entries.size()] * scale * own[i] /
                                              omega / omega);
    }
    entries.push_back(std::move(entry));
  }
  return entries;
}

result::Result spectrum_of(RecordTask& task, std::vector<records::Record> grounds,
                           const std::filesystem::path& second, const SpectrumSettings& settings) {
  const bool is_rotated = grounds.size() == 2;
  if (is_rotated) align_components(grounds[0], grounds[1]);
  if (is_rotated && std::ranges::any_of(grounds, &records::Record::is_vertical)) {
    task.diagnostics().warn("record-vertical",
                            "one of the channels is vertical, and RotD is of two horizontal ones. "
                            "Choose others by `channel`.");
  }
  task.finish_reading();
  const records::Oscillators oscillators{
      settings.periods.empty() ? default_periods() : settings.periods, settings.damping,
      settings.between_samples || !settings.ductility.empty(), task.poll()};
  const records::Record& ground = grounds[0];
  result::Json used{{"hash", ground.hash},
                    {"periods", oscillators.periods},
                    {"damping", settings.damping},
                    {"scale", settings.scale},
                    {"spacing", spacing_of(ground)}};
  if (!ground.unit.empty()) used["unit"] = ground.unit;
  if (!settings.column.empty()) used["column"] = settings.column;
  if (!settings.channels.empty()) used["channels"] = settings.channels;
  if (!second.empty()) used["second_file"] = second.string();
  if (is_rotated) used["second_hash"] = grounds[1].hash;
  if (oscillators.looks_between_samples) used["between_samples"] = true;
  result::Result result = task.finish("spectrum", used,
                                      is_rotated ? rotd_spectra(grounds, oscillators, settings)
                                                 : own_spectra(ground, oscillators, settings));
  const char* key = is_rotated ? "rotd" : "ductility";
  const std::vector<double>& varied = is_rotated ? settings.rotd : settings.ductility;
  if (!varied.empty()) result.coordinates.push_back({key, key, {varied.begin(), varied.end()}});
  return result;
}

// One for each component. One channel or column serves for both files.
std::vector<records::Selection> selections_of(const SpectrumSettings& settings, std::size_t files) {
  std::vector<std::string> columns{settings.column};
  if (const std::size_t comma = settings.column.find(',');
      !settings.rotd.empty() && comma != std::string::npos)
    columns = {settings.column.substr(0, comma), settings.column.substr(comma + 1)};
  const std::vector<std::size_t>& channels = settings.channels;
  if (std::ranges::count(channels, 0) > 0)
    throw InputError({.option = "channel"}, "channels count from 1. Give 1 or more.");
  std::vector<records::Selection> all(std::max({files, columns.size(), channels.size()}));
  require_components(all.size(), settings);
  for (std::size_t i = 0; i < all.size(); ++i) {
    all[i] = {columns[i % columns.size()], channels.empty() ? 0 : channels[i % channels.size()],
              settings.dt};
  }
  return all;
}

}  // namespace

result::Result spectrum_of_files(RecordTask task, const std::filesystem::path& second,
                                 const SpectrumSettings& settings) {
  require_possible(settings);
  std::vector<records::Record> grounds;
  for (const records::Selection& selection : selections_of(settings, second.empty() ? 1 : 2)) {
    const std::filesystem::path file =
        grounds.empty() || second.empty() ? task.file() : second.string();
    grounds.push_back(records::read_record(file, selection));
    records::require_acceleration(grounds.back(), file);
    task.diagnostics().add_all(grounds.back().diagnostics);
  }
  return spectrum_of(task, std::move(grounds), second, settings);
}

result::Result spectrum_of_samples(RecordTask task, const std::vector<const TimeSeries*>& grounds,
                                   const SpectrumSettings& settings) {
  require_possible(settings);
  require_components(grounds.size(), settings);
  if (!settings.column.empty())
    throw InputError({.option = "column"}, "samples in memory have no columns. Leave it empty.");
  if (settings.dt != 0 || !settings.channels.empty()) {
    throw InputError({.option = settings.dt != 0 ? "dt" : "channel"},
                     "this is for a file, and the samples are in memory. Leave it out.");
  }
  std::vector<records::Record> all;
  for (const TimeSeries* ground : grounds) {
    records::require_sound_series(*ground, {.option = "ground"});
    all.push_back({.times = ground->times,
                   .values = ground->values,
                   .hash = columns_hash({ground->times, ground->values})});
  }
  return spectrum_of(task, std::move(all), {}, settings);
}

}  // namespace stiction::commands
