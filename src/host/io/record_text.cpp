#include "host/io/record_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <vector>

#include "host/io/field_names.hpp"
#include "host/io/text_table.hpp"
#include "host/model/periods.hpp"
#include "host/support/text.hpp"

namespace stiction::io {
namespace {

constexpr std::size_t most_points_shown = 20;

std::string figure_text(const Json& entry, const std::string& key, std::size_t period = 0) {
  const double value = number(at_period(entry[key], period));
  return entry.contains(key + "_stderr")
             ? with_error(value, number(at_period(entry[key + "_stderr"], period)))
             : rounded(value);
}

std::string notes_on(const Json& record) {
  std::string notes;
  if (record.contains("unit") && record["scale"] == 1) {
    notes += "\nThe record is in g, so displacements are in g s². For metres, add --scale 9.81.";
  }
  const double resolved = model::steps_to_resolve_a_period * number(record["spacing"]);
  if (number(*std::min_element(record["periods"].begin(), record["periods"].end())) < resolved) {
    notes += fmt::format(
        "\nPeaks are taken at the samples, so below a period of {:.3g} they can be over 5% too "
        "low.",
        resolved);
  }
  return notes.empty() ? notes : notes + '\n';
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
      for (const char* key : ordinates) spectra.back().push_back(figure_text(entry, key, i));
    }
    const auto count = [&](const char* key) {
      return entry.value(key, Json(0)) == 0 ? "" : entry[key].dump();
    };
    grounds.push_back(sweep_cells(
        entry["point"], {entry.contains("damping") ? figure_text(entry, "damping") : "",
                         figure_text(entry, "peak_ground"), count("points"), count("failed")}));
  }
  return aligned(spectra) + '\n' + aligned(grounds) +
         note_of_omitted(entries.size(), most_points_shown) +
         (result.contains("record") ? notes_on(result["record"]) : "");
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

}  // namespace stiction::io
