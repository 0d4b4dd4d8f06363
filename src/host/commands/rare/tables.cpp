// The result of "rare" as text and as CSV.
#include <fmt/core.h>

#include <cmath>

#include "host/commands/rare/entry.hpp"
#include "host/commands/rare/figures.hpp"
#include "host/commands/rare/rare.hpp"
#include "host/result/text.hpp"

namespace stiction::commands {
namespace {

std::string bias_in_percent(const RareEntry& entry) {
  const auto [bias, error] = entry.audit.bias;
  if (std::isnan(bias)) return "";
  const double scale = 100 / entry.estimate.value;
  const int decimals = scale * error < 1 ? 1 : 0;
  return fmt::format("{:+.{}f} ± {:.{}f}%", scale * bias, decimals, scale * error, decimals);
}

std::string rare_text(const result::Result& result) {
  using result::rounded;
  const result::ShownPoints points(result);
  std::vector<result::Row> rows{points.headings(
      {std::string(points.at<RareEntry>(0).figure_name()) + " ± stderr", "mean time", "error",
       "bias", "verdict", "replicas", "effective", "work", "plain work", "failed"})};
  for (std::size_t point = 0; point < points.size(); ++point) {
    const auto& entry = points.at<RareEntry>(point);
    rows.push_back(
        points.cells(point, {result::with_error(entry.estimate),
                             entry.is_rate ? result::with_error(entry.mean_time) : "",
                             entry.reached ? "reached" : "NOT reached", bias_in_percent(entry),
                             name_of(entry.audit.verdict), std::to_string(entry.replicas),
                             rounded(std::round(entry.effective_replicas)), rounded(entry.work, 2),
                             rounded(entry.plain_work, 2), result::unless_zero(entry.failed)}));
  }
  return result::aligned(rows) + points.closing_lines();
}

void rare_rows(const RareEntry& entry, const result::AddRow& add_row) {
  add_row({{entry.figure_name(), entry.estimate.value},
           {entry.is_rate ? "rate_stderr" : "stderr", entry.estimate.standard_error},
           {"mean_time", entry.mean_time.value},
           {"mean_time_stderr", entry.mean_time.standard_error},
           {"reached", entry.reached ? "true" : "false"},
           {"bias", entry.audit.bias.value},
           {"bias_stderr", entry.audit.bias.standard_error},
           {"verdict", name_of(entry.audit.verdict)},
           {"work", entry.work},
           {"plain_work", entry.plain_work},
           {"replicas", entry.replicas},
           {"effective_replicas", entry.effective_replicas},
           {"failed", entry.failed}});
}

result::CsvTable rare_table(const result::Result& result, Table /*table*/) {
  std::vector<std::string> headings{"probability", "stderr"};
  if (result.at<RareEntry>(0).is_rate)
    headings = {"rate", "rate_stderr", "mean_time", "mean_time_stderr"};
  headings.insert(headings.end(), {"reached", "bias", "bias_stderr", "verdict", "work",
                                   "plain_work", "replicas", "effective_replicas", "failed"});
  return result::csv_table(std::move(headings), rare_rows);
}

}  // namespace

Views rare_views() {
  return {new_entry<RareEntry>, rare_text, {Table::Summary}, rare_table, rare_figures};
}

}  // namespace stiction::commands
