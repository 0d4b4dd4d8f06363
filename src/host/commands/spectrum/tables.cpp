// The result of "spectrum" as text and as CSV.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "host/commands/spectrum/entry.hpp"
#include "host/commands/spectrum/figures.hpp"
#include "host/commands/spectrum/periods.hpp"
#include "host/commands/spectrum/spectrum.hpp"
#include "host/result/text.hpp"

namespace stiction::commands {
namespace {

using result::AddRow;
using result::rounded;
using result::Row;
using result::ShownPoints;
using result::with_error;

constexpr std::size_t most_spectra_shown = 20;

stats::Estimate ordinate_at(const SpectrumEntry& entry, std::size_t ordinate, std::size_t period) {
  const auto& [values, errors] = entry.ordinates.at(ordinate);
  return {values[period], entry.is_ensemble ? errors[period] : stats::none};
}

std::string notes_on_record(const result::Result& result) {
  const auto setting = [&](const char* key) {
    return result::number(result.record.value(key, result::Json()));
  };
  std::string notes;
  const std::map<std::string, const char*> factors{{"g", "9.81"},
                                                   {"cm/s^2", "0.01"},
                                                   {"mm/s^2", "0.001"},
                                                   {"in/s^2", "0.0254"},
                                                   {"ft/s^2", "0.3048"}};
  const auto unit = factors.find(result::plain_text(result.record.value("unit", result::Json())));
  if (unit != factors.end() && setting("scale") == 1) {
    notes += fmt::format(
        "\nThe record is in {}, {}and the Arias intensity needs m/s². For metres, add `scale={}`.",
        unit->first, unit->first == "g" ? "so displacements are in g s², " : "", unit->second);
  }
  const double resolved = steps_to_resolve_a_period * setting("spacing");
  const std::vector<double>& periods = result.at<SpectrumEntry>(0).periods;
  if (!result.record.contains("between_samples") &&
      std::ranges::any_of(periods, [&](double period) { return period < resolved; })) {
    notes += fmt::format(
        "\nPeaks are taken at the samples, so below a period of {:.3g} they can be over 5% too "
        "low. For the true ones, add `between_samples`.",
        resolved);
  }
  return notes.empty() ? notes : notes + '\n';
}

std::string spectrum_text(const result::Result& result) {
  const ShownPoints points(result, most_spectra_shown);
  std::vector<Row> spectra{
      points.headings({"period", "displacement", "pseudo-velocity", "pseudo-acceleration",
                       "yield acceleration", "inelastic displacement"})};
  std::vector<Row> grounds{points.headings({"damping", "peak ground", "points", "failed",
                                            "peak velocity", "CAV", "duration 5-95%", "Arias"})};
  for (std::size_t point = 0; point < points.size(); ++point) {
    const auto& entry = points.at<SpectrumEntry>(point);
    const auto shown = [&](stats::Estimate figure) {
      return entry.is_ensemble ? with_error(figure) : rounded(figure.value);
    };
    for (std::size_t period = 0; period < entry.periods.size(); ++period) {
      spectra.push_back(points.cells(point, {rounded(entry.periods[period])}));
      for (std::size_t i = 0; i < ordinate_names.size(); ++i)
        spectra.back().push_back(shown(ordinate_at(entry, i, period)));
      for (const auto* own : {&entry.yield_acceleration, &entry.inelastic_displacement})
        spectra.back().push_back(own->empty() ? "" : rounded((*own)[period]));
    }
    grounds.push_back(points.cells(
        point, {rounded(entry.damping), shown(entry.peak_ground), result::unless_zero(entry.points),
                result::unless_zero(entry.failed)}));
    const auto [peak_velocity, cav, duration, arias] = entry.measures.value_or(records::Measures());
    for (const double measure : {peak_velocity, cav, duration, arias})
      grounds.back().push_back(entry.measures ? rounded(measure) : "");
  }
  return result::aligned(spectra) + '\n' + result::aligned(grounds) +
         (result.record.is_null() ? points.closing_lines() : notes_on_record(result));
}

void spectrum_rows(const SpectrumEntry& entry, const AddRow& add_row) {
  for (std::size_t period = 0; period < entry.periods.size(); ++period) {
    result::Cells cells{{"period", entry.periods[period]},
                        {"damping", entry.damping},
                        {"paths", entry.paths},
                        {"failed", entry.failed}};
    const auto add = [&](const std::string& name, stats::Estimate figure) {
      cells.insert(cells.end(), {{name, figure.value}, {name + "_stderr", figure.standard_error}});
    };
    for (std::size_t i = 0; i < ordinate_names.size(); ++i)
      add(ordinate_names.at(i), ordinate_at(entry, i, period));
    add("peak_ground", entry.peak_ground);
    if (!entry.yield_acceleration.empty()) {
      cells.insert(cells.end(), {{"yield_acceleration", entry.yield_acceleration[period]},
                                 {"inelastic_displacement", entry.inelastic_displacement[period]}});
    }
    add_row(cells);
  }
}

result::CsvTable spectrum_table(const result::Result& result, Table /*table*/) {
  const bool is_ensemble = result.at<SpectrumEntry>(0).is_ensemble;
  std::vector<std::string> headings{"period"};
  const auto add = [&](const std::string& name) {
    headings.push_back(name);
    if (is_ensemble) headings.push_back(name + "_stderr");
  };
  for (const char* name : ordinate_names) add(name);
  add("peak_ground");
  headings.emplace_back("damping");
  if (is_ensemble) headings.insert(headings.end(), {"paths", "failed"});
  if (!result.at<SpectrumEntry>(0).yield_acceleration.empty())
    headings.insert(headings.end(), {"yield_acceleration", "inelastic_displacement"});
  return result::csv_table(headings, spectrum_rows);
}

}  // namespace

Views spectrum_views() {
  return {
      new_entry<SpectrumEntry>, spectrum_text, {Table::Summary}, spectrum_table, spectrum_figures};
}

}  // namespace stiction::commands
