// The result of "identify" as text and as CSV.
#include <fmt/core.h>

#include "host/commands/identify/entry.hpp"
#include "host/commands/identify/figures.hpp"
#include "host/commands/identify/identify.hpp"
#include "host/result/text_table.hpp"

namespace stiction::commands {
namespace {

using result::aligned;
using result::rounded;
using result::Row;

std::string identify_text(const result::Result& result) {
  const auto& entry = result.at<IdentifyEntry>(0);
  const FittedModel& model = entry.model;
  std::vector<Row> terms{
      {"term", "value"}, {"stiffness", rounded(model.stiffness)}, {"cubic", rounded(model.cubic)}};
  if (model.damping) terms.push_back({"damping", rounded(*model.damping)});
  std::vector<Row> elements{{"element", "stiffness", "threshold", "slips at"}};
  for (const FittedElement& element : model.elements) {
    elements.push_back({std::to_string(elements.size()), rounded(element.stiffness),
                        rounded(element.threshold), rounded(element.slip())});
  }
  const std::vector<Row> quality{
      {"r squared", "rms residual", "work measured", "work fitted", "samples fitted"},
      {rounded(entry.r_squared), rounded(entry.rms_residual, 3), rounded(entry.measured_work),
       rounded(entry.fitted_work), fmt::format("{} of {}", entry.samples_fitted, entry.samples)}};
  std::string extremes;
  if (entry.strength && entry.largest_residual) {
    extremes = aligned({{"largest residual", "strength measured", "strength fitted"},
                        {rounded(*entry.largest_residual, 3), rounded(entry.strength->measured),
                         rounded(entry.strength->fitted)}}) +
               '\n';
  }
  return fmt::format(
      "{}\n{}\n{}\n{}For the model as a study takes it, add `json` or `save=result.json`.\n",
      aligned(terms), elements.size() > 1 ? aligned(elements) : "No element was found.\n",
      aligned(quality), extremes);
}

void identify_rows(const IdentifyEntry& entry, const result::AddRow& add_row) {
  const auto add = [&](const char* quantity, auto value, const std::string& element = "") {
    add_row({{"quantity", quantity}, {"element", element}, {"value", value}});
  };
  const FittedModel& model = entry.model;
  add("stiffness", model.stiffness);
  add("cubic", model.cubic);
  if (model.damping) add("damping", *model.damping);
  for (std::size_t i = 0; i < model.elements.size(); ++i) {
    add("stiffness", model.elements[i].stiffness, std::to_string(i + 1));
    add("threshold", model.elements[i].threshold, std::to_string(i + 1));
  }
  add("r_squared", entry.r_squared);
  add("rms_residual", entry.rms_residual);
  add("force_offset", entry.force_offset);
  add("samples", entry.samples);
  add("samples_fitted", entry.samples_fitted);
  add("work_measured", entry.measured_work);
  add("work_fitted", entry.fitted_work);
  if (!entry.strength || !entry.largest_residual) return;
  add("largest_residual", *entry.largest_residual);
  add("strength_measured", entry.strength->measured);
  add("strength_fitted", entry.strength->fitted);
}

result::CsvTable identify_table(const result::Result& /*result*/, Table /*table*/) {
  return result::csv_table({"quantity", "element", "value"}, identify_rows);
}

}  // namespace

Views identify_views() {
  return {
      new_entry<IdentifyEntry>, identify_text, {Table::Summary}, identify_table, identify_figures};
}

}  // namespace stiction::commands
