// The result of "spectrum" as text and as CSV.
#include <fmt/core.h>

#include <algorithm>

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
  if (result.record.contains("unit") && setting("scale") == 1) {
    notes += "\nThe record is in g, so displacements are in g s². For metres, add `scale=9.81`.";
  }
  const double resolved = steps_to_resolve_a_period * setting("spacing");
  const std::vector<double>& periods = result.at<SpectrumEntry>(0).periods;
  if (std::any_of(periods.begin(), periods.end(),
                  [&](double period) { return period < resolved; })) {
    notes += fmt::format(
        "\nPeaks are taken at the samples, so below a period of {:.3g} they can be over 5% too "
        "low.",
        resolved);
  }
  return notes.empty() ? notes : notes + '\n';
}

std::string spectrum_text(const result::Result& result) {
  const ShownPoints points(result, most_spectra_shown);
  std::vector<Row> spectra{
      points.headings({"period", "displacement", "pseudo-velocity", "pseudo-acceleration"})};
  std::vector<Row> grounds{points.headings({"damping", "peak ground", "points", "failed"})};
  for (std::size_t point = 0; point < points.size(); ++point) {
    const auto& entry = points.at<SpectrumEntry>(point);
    const auto shown = [&](stats::Estimate figure) {
      return entry.is_ensemble ? with_error(figure) : rounded(figure.value);
    };
    for (std::size_t period = 0; period < entry.periods.size(); ++period) {
      spectra.push_back(points.cells(point, {rounded(entry.periods[period])}));
      for (std::size_t i = 0; i < ordinate_names.size(); ++i)
        spectra.back().push_back(shown(ordinate_at(entry, i, period)));
    }
    grounds.push_back(points.cells(
        point, {rounded(entry.damping), shown(entry.peak_ground), result::unless_zero(entry.points),
                result::unless_zero(entry.failed)}));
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
  return result::csv_table(headings, spectrum_rows);
}

}  // namespace

Views spectrum_views() {
  return {
      new_entry<SpectrumEntry>, spectrum_text, {Table::Summary}, spectrum_table, spectrum_figures};
}

}  // namespace stiction::commands
