// The result of "converge" as text and as CSV.
#include <fmt/core.h>

#include <map>
#include <set>

#include "host/commands/converge/converge.hpp"
#include "host/commands/converge/entry.hpp"
#include "host/commands/converge/figures.hpp"
#include "host/result/text.hpp"
#include "host/support/text.hpp"

namespace stiction::commands {
namespace {

using result::AddRow;
using result::rounded;
using result::Row;
using result::ShownPoints;
using result::with_error;

constexpr std::size_t most_weak_columns = 4;

struct VerdictAdvice {
  std::string_view brief;
  std::string_view remedy;
};

const std::map<std::string, VerdictAdvice>& advice() {
  static const std::map<std::string, VerdictAdvice> table{
      {"rounding",
       {"exact to rounding",
        "at some level the error is only rounding, so there is no order. Unless the scheme is "
        "exact here, use fewer steps or levels, in double precision."}},
      {"noise",
       {"lost in sampling noise",
        "at some level the error is within 3 standard errors of 0, so do not trust the order. Use "
        "more paths, or fewer steps or levels."}},
      {"curved",
       {"not on a line",
        "the order changes from level to level, so the fit is only an average. Start from more "
        "steps."}},
      {"not-converging",
       {"not converging",
        "the error does not fall with the step. Check any exact solution or reference, or start "
        "from more steps."}},
      {"damped",
       {"damped to rest",
        "the grids differ on the way, and agree at the end only because both have come to rest. "
        "The scheme alone may have done that. Use more steps, an earlier end, or another scheme."}},
      {"too-few-levels", {"too few levels", "a fit needs at least two."}},
  };
  return table;
}

std::string fits_text(const ConvergeEntry& entry, std::set<std::string>& verdicts) {
  const auto brief = [&](const std::string& verdict) {
    if (!advice().contains(verdict)) return std::string();
    verdicts.insert(verdict);
    return std::string(advice().at(verdict).brief);
  };
  std::vector<Row> rows{{"fit", "order", "slope", "log-corrected", "caution"}};
  for (std::size_t i = 0; i < strong_errors.size(); ++i) {
    const StrongFit& fit = entry.strong_fits.at(i);
    rows.push_back({strong_errors.at(i), with_error(fit.order), with_error(fit.slope),
                    with_error(fit.log_corrected), brief(fit.verdict)});
  }
  for (const WeakFit& fit : entry.weak_fits) {
    rows.push_back(
        {"weak " + printable(fit.name), with_error(fit.order), "", "", brief(fit.verdict)});
  }
  return result::aligned(rows);
}

std::string levels_text(const ConvergeEntry& entry) {
  std::vector<Row> strong{{"steps", "step", "sup", "nodes", "final"}};
  std::vector<Row> weak{{"steps"}};
  for (const WeakFit& fit : entry.weak_fits) weak[0].push_back("weak " + printable(fit.name));
  std::vector<Row> bias{{"steps"}};
  for (const WeakFit& fit : entry.weak_fits) bias[0].push_back("bias of " + printable(fit.name));
  bool has_bias = false;
  for (const LevelErrors& level : entry.levels) {
    strong.push_back({std::to_string(level.steps), rounded(level.step, 4)});
    for (const StrongError& error : level.strong) strong.back().push_back(with_error(error.mean));
    weak.push_back({std::to_string(level.steps)});
    bias.push_back(weak.back());
    for (const WeakError& error : level.weak) {
      weak.back().push_back(with_error(error.estimate));
      bias.back().push_back(with_error(error.bias));
      has_bias = has_bias || (error.bias && std::isfinite(error.bias->value));
    }
  }
  const bool shows_weak = !entry.weak_fits.empty() && entry.weak_fits.size() <= most_weak_columns;
  return result::aligned(strong) + (shows_weak ? "\n" + result::aligned(weak) : "") +
         (shows_weak && has_bias ? "\n" + result::aligned(bias) : "");
}

std::string point_title(const ShownPoints& points, std::size_t point) {
  const Row keys = points.headings({});
  const Row values = points.cells(point, {});
  std::string title;
  for (std::size_t i = 0; i < keys.size(); ++i)
    title += fmt::format("{}{} = {}", i == 0 ? "" : ", ", keys[i], values[i]);
  if (const std::int64_t failed = points.at<ConvergeEntry>(point).failed; failed != 0) {
    title += fmt::format("{}{} paths failed", title.empty() ? "" : "; ", failed);
  }
  return title.empty() ? "" : title + "\n\n";
}

result::Json converge_settings_of(const result::Result& result) {
  return result.study.contains("converge") ? result.study["converge"] : result::Json();
}

std::string converge_text(const result::Result& result) {
  const result::Json settings = converge_settings_of(result);
  const char* other = settings.contains("exact")       ? "the exact solution"
                      : settings.contains("reference") ? "the reference"
                                                       : "X at twice the steps";
  std::string text =
      fmt::format("E |X - {}|^{:g}, with its standard error\n", other, error_power(result));
  const ShownPoints points(result);
  std::set<std::string> verdicts;
  for (std::size_t point = 0; point < points.size(); ++point) {
    const auto& entry = points.at<ConvergeEntry>(point);
    text += fmt::format("\n{}{}\n{}", point_title(points, point), levels_text(entry),
                        fits_text(entry, verdicts));
  }
  text +=
      "\nsup also sees the gaps between grid points. The scheme's own order is that of nodes and "
      "final.\n";
  for (const std::string& verdict : verdicts) {
    text += fmt::format("{}: {}\n", advice().at(verdict).brief, advice().at(verdict).remedy);
  }
  return text + points.closing_lines();
}

void level_rows(const ConvergeEntry& entry, const AddRow& add_row) {
  for (const LevelErrors& level : entry.levels) {
    const auto add = [&](const std::string& name, const char* kind, const StrongError& error,
                         stats::Estimate bias = {}) {
      add_row({{"observable", name},
               {"kind", kind},
               {"steps", level.steps},
               {"step", level.step},
               {"mean", error.mean.value},
               {"stderr", error.mean.standard_error},
               {"error", error.error},
               {"bias", bias.value},
               {"bias_stderr", bias.standard_error}});
    };
    for (std::size_t i = 0; i < strong_errors.size(); ++i)
      add(strong_errors.at(i), "strong", level.strong.at(i));
    for (const auto& [name, error, bias] : level.weak)
      add(name, "weak", {error}, bias.value_or(stats::Estimate()));
  }
}

void fit_rows(const ConvergeEntry& entry, const AddRow& add_row) {
  const auto add = [&](const std::string& name, const char* kind, const StrongFit& fit) {
    add_row({{"observable", name},
             {"kind", kind},
             {"order", fit.order.value},
             {"order_stderr", fit.order.standard_error},
             {"slope", fit.slope.value},
             {"slope_stderr", fit.slope.standard_error},
             {"log_corrected", fit.log_corrected.value},
             {"log_corrected_stderr", fit.log_corrected.standard_error},
             {"verdict", fit.verdict},
             {"paths", entry.paths},
             {"failed", entry.failed}});
  };
  for (std::size_t i = 0; i < strong_errors.size(); ++i)
    add(strong_errors.at(i), "strong", entry.strong_fits.at(i));
  for (const WeakFit& fit : entry.weak_fits)
    add(fit.name, "weak", {.order = fit.order, .verdict = fit.verdict});
}

result::CsvTable converge_table(const result::Result& /*result*/, Table table) {
  if (table == Table::Levels) {
    return result::csv_table(
        {"observable", "kind", "steps", "step", "mean", "stderr", "error", "bias", "bias_stderr"},
        level_rows);
  }
  return result::csv_table({"observable", "kind", "order", "order_stderr", "slope", "slope_stderr",
                            "log_corrected", "log_corrected_stderr", "verdict", "paths", "failed"},
                           fit_rows);
}

}  // namespace

double error_power(const result::Result& result) {
  const result::Json settings = converge_settings_of(result);
  return settings.contains("p") ? result::number(settings["p"]) : 2;
}

Views converge_views() {
  return {new_entry<ConvergeEntry>,
          converge_text,
          {Table::Levels, Table::Summary},
          converge_table,
          converge_figures,
          "A level's sup, nodes and final are means of the p-th power of the error."};
}

}  // namespace stiction::commands
