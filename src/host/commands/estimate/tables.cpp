// The result of "estimate" as text and as CSV.
#include <fmt/core.h>

#include "host/commands/estimate/entry.hpp"
#include "host/commands/estimate/estimate.hpp"
#include "host/commands/estimate/figures.hpp"
#include "host/result/text.hpp"
#include "host/support/text.hpp"

namespace stiction::commands {
namespace {

using result::AddRow;
using result::rounded;
using result::Row;
using result::ShownPoints;
using result::with_error;

std::string corrections_text(const EstimateEntry& entry) {
  constexpr std::size_t most_columns = 4;
  const std::size_t shown = entry.observables.size() <= most_columns ? entry.observables.size() : 0;
  std::vector<Row> rows{{"level", "steps", "paths", "work"}};
  for (std::size_t i = 0; i < shown; ++i)
    rows[0].push_back("adds to " + printable(entry.observables[i].name));
  for (const LevelWork& level : entry.levels) {
    rows.push_back({std::to_string(rows.size() - 1), std::to_string(level.steps),
                    std::to_string(level.paths), rounded(level.work, 3)});
    for (std::size_t i = 0; i < shown; ++i)
      rows.back().push_back(with_error(level.observables[i].mean));
  }
  const double pilots = entry.pilot_work.value_or(0);
  return result::aligned(rows) +
         fmt::format("\n{:.3g} steps in all{}. A plain run of equal error takes {}.\n\n",
                     entry.work, pilots > 0 ? fmt::format(", after {:.3g} in pilots", pilots) : "",
                     rounded(entry.plain_work, 3));
}

std::string estimate_text(const result::Result& result) {
  const ShownPoints points(result);
  std::vector<Row> rows{points.headings({"observable", "mean ± stderr", "bias", "weak order",
                                         "probability", "saving", "tolerance", "failed"})};
  for (std::size_t point = 0; point < points.size(); ++point) {
    const auto& entry = points.at<EstimateEntry>(point);
    for (const MultilevelMean& observed : entry.observables) {
      rows.push_back(points.cells(
          point,
          {printable(observed.name), with_error(observed.mean), rounded(observed.bias, 2),
           with_error(observed.order), with_error(observed.probability), rounded(entry.saving, 3),
           entry.reached ? "reached" : "NOT reached", result::unless_zero(entry.failed)}));
    }
  }
  return (points.size() == 1 ? corrections_text(points.at<EstimateEntry>(0)) : "") +
         result::aligned(rows) + points.closing_lines();
}

void estimate_rows(const EstimateEntry& entry, const AddRow& add_row) {
  for (const MultilevelMean& observed : entry.observables) {
    const stats::Estimate probability = observed.probability.value_or(stats::Estimate());
    add_row({{"observable", observed.name},
             {"mean", observed.mean.value},
             {"stderr", observed.mean.standard_error},
             {"bias", observed.bias},
             {"order", observed.order.value},
             {"order_stderr", observed.order.standard_error},
             {"probability", probability.value},
             {"probability_stderr", probability.standard_error},
             {"reached", entry.reached ? "true" : "false"},
             {"work", entry.work},
             {"saving", entry.saving},
             {"paths", entry.paths},
             {"failed", entry.failed}});
  }
}

void correction_rows(const EstimateEntry& entry, const AddRow& add_row) {
  for (const LevelWork& level : entry.levels) {
    for (const auto& [name, mean, variance] : level.observables) {
      add_row({{"observable", name},
               {"steps", level.steps},
               {"paths", level.paths},
               {"work", level.work},
               {"mean", mean.value},
               {"stderr", mean.standard_error},
               {"variance", variance}});
    }
  }
}

result::CsvTable estimate_table(const result::Result& /*result*/, Table table) {
  if (table == Table::Levels) {
    return result::csv_table({"observable", "steps", "paths", "work", "mean", "stderr", "variance"},
                             correction_rows);
  }
  return result::csv_table(
      {"observable", "mean", "stderr", "bias", "order", "order_stderr", "probability",
       "probability_stderr", "reached", "work", "saving", "paths", "failed"},
      estimate_rows);
}

}  // namespace

Views estimate_views() {
  return {new_entry<EstimateEntry>,
          estimate_text,
          {Table::Summary, Table::Levels},
          estimate_table,
          estimate_figures};
}

}  // namespace stiction::commands
