// The result of "temperature" as text and as CSV.
#include "host/commands/run/tables.hpp"

#include "host/commands/temperature/entry.hpp"
#include "host/commands/temperature/figures.hpp"
#include "host/commands/temperature/temperature.hpp"
#include "host/support/text.hpp"

namespace stiction::commands {
namespace {

using result::AddRow;
using result::rounded;
using result::Row;
using result::ShownPoints;
using result::with_error;

std::string bias_of(const Temperature& temperature) {
  return bias_text(temperature.bias.value_or(stats::Estimate()));
}

std::string by_coordinate_text(const ShownPoints& points) {
  constexpr std::size_t most_rows = 64;
  std::vector<Row> rows{points.headings({"coordinate", "kinetic", "bias"})};
  bool is_out_of_equilibrium = false;
  for (std::size_t point = 0; point < points.size(); ++point) {
    const Temperatures& found = points.at<TemperatureEntry>(point).temperature;
    is_out_of_equilibrium = is_out_of_equilibrium || found.at_baths;
    for (const auto& [name, estimate] : found.by_coordinate)
      rows.push_back(
          points.cells(point, {printable(name, 256), with_error(estimate), bias_of(estimate)}));
  }
  const bool is_of_interest =
      rows.size() > points.size() + 1 && (points.size() == 1 || is_out_of_equilibrium);
  return is_of_interest && rows.size() <= most_rows + 1 ? '\n' + result::aligned(rows) : "";
}

std::string temperature_text(const result::Result& result) {
  const ShownPoints points(result);
  std::vector<Row> rows{points.headings({"target", "kinetic", "bias", "at the baths",
                                         "configurational", "bias", "drift", "verdict", "failed"})};
  for (std::size_t point = 0; point < points.size(); ++point) {
    const auto& entry = points.at<TemperatureEntry>(point);
    const Temperatures& found = entry.temperature;
    rows.push_back(points.cells(
        point, {rounded(found.target), with_error(found.kinetic), bias_of(found.kinetic),
                found.at_baths ? with_error(*found.at_baths) : "",
                with_error(found.configurational), bias_of(found.configurational),
                with_error(found.drift), found.verdict.empty() ? "-" : printable(found.verdict),
                result::unless_zero(entry.failed)}));
  }
  const auto& first = points.at<RunEntry>(0);
  return result::aligned(rows) + by_coordinate_text(points) +
         (first.observables.empty() && first.curves.empty() ? ""
                                                            : '\n' + observables_text(points)) +
         points.closing_lines();
}

void temperature_rows(const TemperatureEntry& entry, const AddRow& add_row) {
  const Temperatures& found = entry.temperature;
  const auto add = [&](const std::string& name, const Temperature& estimate) {
    const stats::Estimate bias = estimate.bias.value_or(stats::Estimate());
    add_row(with_paths(entry, {{"observable", name},
                               {"mean", estimate.value},
                               {"stderr", estimate.standard_error},
                               {"bias", bias.value},
                               {"bias_stderr", bias.standard_error},
                               {"target", found.target},
                               {"verdict", found.verdict}}));
  };
  add("kinetic", found.kinetic);
  add("configurational", found.configurational);
  add("drift", {found.drift});
  if (found.at_baths) add("at_baths", *found.at_baths);
  for (const auto& [name, estimate] : found.by_coordinate) add("kinetic." + name, estimate);
  summary_rows(entry, add_row);
}

void temperature_series_rows(const TemperatureEntry& entry, const AddRow& add_row) {
  if (entry.temperature.series) rows_of_series("kinetic", *entry.temperature.series, add_row);
  series_rows(entry, add_row);
}

result::CsvTable temperature_table(const result::Result& result, Table table) {
  RunContents contents = contents_of(result);
  for (std::size_t point = 0; point < result.entries.size(); ++point) {
    contents.has_series =
        contents.has_series || result.at<TemperatureEntry>(point).temperature.series;
  }
  contents.require(table);
  std::vector<std::string> headings = run_headings(result, table);
  if (table == Table::Series) return result::csv_table(headings, temperature_series_rows);
  if (table == Table::Histogram) return result::csv_table(headings, histogram_rows);
  if (table == Table::Curve) return result::csv_table(headings, curve_rows);
  std::erase(headings, "verdict");
  headings.insert(headings.begin() + 3, {"target", "verdict"});
  return result::csv_table(headings, temperature_rows);
}

}  // namespace

Views temperature_views() {
  return {new_entry<TemperatureEntry>, temperature_text, run_views().tables, temperature_table,
          temperature_figures};
}

}  // namespace stiction::commands
