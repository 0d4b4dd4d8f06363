#include "host/io/result_records_tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <vector>

#include "host/io/csv.hpp"
#include "host/io/text_table.hpp"
#include "host/support/text.hpp"

namespace stiction::io {
namespace {

constexpr std::size_t most_points_shown = 20;

const std::array<std::string, 3> ordinates{"displacement", "pseudo_velocity",
                                           "pseudo_acceleration"};

// An entry's figure, or the one for a period if it has a list of them.
const Json& at_period(const Json& figures, std::size_t period) {
  return figures.is_array() ? figures[period] : figures;
}

std::string figure_text(const Json& entry, const std::string& key, std::size_t period = 0) {
  const double value = number(at_period(entry[key], period));
  return entry.contains(key + "_stderr")
             ? with_error(value, number(at_period(entry[key + "_stderr"], period)))
             : rounded(value);
}

Row joined(Row row, const Row& more) {
  row.insert(row.end(), more.begin(), more.end());
  return row;
}

}  // namespace

std::string spectrum_text(const Json& result) {
  const Json& entries = result["results"];
  const Json& keys = entries[0]["point"];
  std::vector<Row> spectra{
      sweep_headings(keys, {"period", "displacement", "pseudo-velocity", "pseudo-acceleration"})};
  std::vector<Row> grounds{sweep_headings(keys, {"damping", "peak ground", "points", "failed"})};
  for (std::size_t point = 0; point < std::min(entries.size(), most_points_shown); ++point) {
    const Json& entry = entries[point];
    for (std::size_t i = 0; i < entry["periods"].size(); ++i) {
      spectra.push_back(sweep_cells(entry["point"], {rounded(number(entry["periods"][i]))}));
      for (const std::string& key : ordinates) spectra.back().push_back(figure_text(entry, key, i));
    }
    const auto count = [&](const char* key) {
      return entry.value(key, Json(0)) == 0 ? "" : entry[key].dump();
    };
    grounds.push_back(sweep_cells(
        entry["point"], {entry.contains("damping") ? figure_text(entry, "damping") : "",
                         figure_text(entry, "peak_ground"), count("points"), count("failed")}));
  }
  std::string text = aligned(spectra) + '\n' + aligned(grounds);
  if (entries.size() > most_points_shown) {
    text += fmt::format("\nThese are the first {} points. For all of them, add -o result.csv.\n",
                        most_points_shown);
  }
  return text;
}

std::string spectrum_csv(const Json& result) {
  const Json& first = result["results"][0];
  std::vector<std::string> keys;
  for (const std::string& key : joined({ordinates.begin(), ordinates.end()},
                                       {"peak_ground", "damping", "paths", "failed"})) {
    for (const std::string& name : {key, key + "_stderr"}) {
      if (first.contains(name)) keys.push_back(name);
    }
  }
  const std::vector<std::string> headings = joined({"period"}, keys);
  std::string text;
  for (const auto& [key, value] : first["point"].items()) {
    text += csv_text(distinct_heading(key, headings, "sweep.")) + ',';
  }
  text += fmt::format("{}\n", fmt::join(headings, ","));
  for (const Json& entry : result["results"]) {
    for (std::size_t i = 0; i < entry["periods"].size(); ++i) {
      for (const Json& value : entry["point"]) text += csv_cell(value) + ',';
      text += csv_cell(entry["periods"][i]);
      for (const std::string& key : keys) text += ',' + csv_cell(at_period(entry[key], i));
      text += '\n';
    }
  }
  return text;
}

std::string identify_text(const Json& result) {
  const Json& entry = result["results"][0];
  const Json& model = entry["model"];
  std::vector<Row> terms{{"term", "value"}};
  for (const char* key : {"stiffness", "cubic", "damping"}) {
    if (model.contains(key)) terms.push_back({key, figure_text(model, key)});
  }
  std::vector<Row> elements{{"element", "stiffness", "threshold", "slips at"}};
  for (const Json& element : model["elements"]) {
    elements.push_back({std::to_string(elements.size()), figure_text(element, "stiffness"),
                        figure_text(element, "threshold"),
                        rounded(number(element["threshold"]) / number(element["stiffness"]))});
  }
  const std::vector<Row> quality{
      {"r squared", "rms residual", "work measured", "work fitted", "samples fitted"},
      {figure_text(entry, "r_squared"), rounded(number(entry["rms_residual"]), 3),
       figure_text(entry["work"], "measured"), figure_text(entry["work"], "fitted"),
       fmt::format("{} of {}", entry["samples_fitted"].dump(), entry["samples"].dump())}};
  return fmt::format(
      "{}\n{}\n{}\nFor the model as a study takes it, add --json or -o result.json.\n",
      aligned(terms), elements.size() > 1 ? aligned(elements) : "No element was found.\n",
      aligned(quality));
}

std::string identify_csv(const Json& result) {
  const Json& entry = result["results"][0];
  const Json& model = entry["model"];
  std::string text = "quantity,element,value\n";
  const auto add = [&](const std::string& quantity, const Json& value,
                       const std::string& element = "") {
    text += fmt::format("{},{},{}\n", quantity, element, csv_cell(value));
  };
  for (const char* key : {"stiffness", "cubic", "damping"}) {
    if (model.contains(key)) add(key, model[key]);
  }
  for (std::size_t i = 0; i < model["elements"].size(); ++i) {
    for (const auto& [key, value] : model["elements"][i].items()) {
      add(key, value, std::to_string(i + 1));
    }
  }
  for (const char* key :
       {"r_squared", "rms_residual", "force_offset", "samples", "samples_fitted"}) {
    add(key, entry[key]);
  }
  for (const auto& [key, value] : entry["work"].items()) add("work_" + key, value);
  return text;
}

}  // namespace stiction::io
