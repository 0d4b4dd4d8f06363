#include "host/commands/run/tables.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "host/commands/run/figures.hpp"
#include "host/commands/run/fragility.hpp"
#include "host/result/csv.hpp"
#include "host/support/text.hpp"
#include "stiction/error.hpp"

namespace stiction::commands {
namespace {

using result::AddRow;
using result::Cells;
using result::rounded;
using result::Row;
using result::ShownPoints;
using result::with_error;

std::string quantile_heading(const Quantile& quantile) {
  return 'q' + result::csv_number(quantile.p);
}

std::string sensitivities_text(const ShownPoints& points) {
  std::vector<Row> rows{
      points.headings({"observable", "with respect to", "derivative ± stderr", "method"})};
  for (std::size_t point = 0; point < points.size(); ++point) {
    for (const Observed& observed : points.at<RunEntry>(point).observables) {
      for (const Derivative& own : observed.sensitivities) {
        rows.push_back(points.cells(point, {printable(observed.name), printable(own.name),
                                            with_error(own.estimate), own.method_name()}));
      }
    }
  }
  return rows.size() > 1 ? '\n' + result::aligned(rows) : "";
}

std::string derived_text(const ShownPoints& points) {
  std::vector<Row> rows{points.headings({"derived", "value ± stderr", "bias", "verdict"})};
  for (std::size_t point = 0; point < points.size(); ++point) {
    for (const Derived& own : points.at<RunEntry>(point).derived) {
      rows.push_back(points.cells(point, {printable(own.name), with_error(own.estimate),
                                          bias_text(own.audit.bias), name_of(own.audit.verdict)}));
    }
  }
  return rows.size() > 1 ? '\n' + result::aligned(rows) : "";
}

std::string curves_text(const ShownPoints& points) {
  constexpr std::size_t most_rows = 64;
  std::vector<Row> rows{points.headings({"curve", "at", "mean ± stderr", "bias"})};
  for (std::size_t point = 0; point < points.size(); ++point) {
    for (const ObservedCurve& curve : points.at<RunEntry>(point).curves) {
      if (!curve.y.empty() || rows.size() + curve.x.size() > most_rows + 1)
        return "\nFor the curves, add `table=curve`.\n";
      for (std::size_t i = 0; i < curve.x.size(); ++i) {
        rows.push_back(points.cells(
            point,
            {printable(curve.name), printable(curve.x_label) + " = " + rounded(curve.x[i]),
             with_error(curve.mean[i], curve.standard_error[i]), bias_text({curve.bias[i]})}));
      }
    }
  }
  return rows.size() > 1 ? '\n' + result::aligned(rows) : "";
}

Row curve_row(const RunEntry& entry, const ObservedCurve& curve) {
  Row row{
      printable(curve.name),
      fmt::format("{} at {}", ObservedCurve::kind_names.at(static_cast<std::size_t>(curve.kind)),
                  counted(curve.mean.size(), "point")),
      "", name_of(curve.verdict)};
  row.resize(11);
  row.insert(row.end(), {result::unless_zero(entry.stopped), result::unless_zero(entry.failed)});
  return row;
}

Row observed_row(const RunEntry& entry, const Observed& observed) {
  std::string quantiles;
  for (const Quantile& quantile : observed.quantiles) {
    quantiles += fmt::format("{}{:g}%: {}", quantiles.empty() ? "" : "  ", 100 * quantile.p,
                             rounded(quantile.value, 5));
  }
  const auto spread = [&](double value) { return entry.paths == 1 ? "" : rounded(value); };
  const auto& interval = observed.interval;
  const auto& audit = observed.audit;
  return {printable(observed.name),
          with_error(observed.mean),
          audit ? bias_text(audit->bias) : "",
          audit ? name_of(audit->verdict) : "",
          interval
              ? fmt::format("{} to {}", rounded(interval->lower, 3), rounded(interval->upper, 3))
              : "",
          spread(observed.variance),
          spread(observed.min),
          spread(observed.max),
          with_error(observed.probability),
          with_error(observed.rate),
          quantiles,
          result::unless_zero(entry.stopped),
          result::unless_zero(entry.failed)};
}

std::string run_text(const result::Result& result) {
  const ShownPoints points(result);
  return observables_text(points) + fragility_text(result) + points.closing_lines();
}

result::CsvTable run_table(const result::Result& result, Table table) {
  contents_of(result).require(table);
  if (table == Table::Fragility) return fragility_table(result);
  return result::csv_table(run_headings(result, table), table == Table::Series      ? series_rows
                                                        : table == Table::Histogram ? histogram_rows
                                                        : table == Table::Curve     ? curve_rows
                                                                                    : summary_rows);
}

}  // namespace

Views run_views() {
  return {new_entry<RunEntry>,
          run_text,
          {Table::Summary, Table::Series, Table::Histogram, Table::Curve, Table::Fragility},
          run_table,
          run_figures};
}

void RunContents::require(Table table) const {
  if (table == Table::Series && !has_series) {
    throw InputError({.option = "table"},
                     "this study has no series. Set time.outputs to 1 or more.");
  }
  if (table == Table::Fragility && !has_fragility) {
    throw InputError(
        {.option = "table"},
        R"(there is no fit. Add "fragility": {"observable": NAME, "intensity": KEY} to the study.)");
  }
  if (table == Table::Curve && !has_curve) {
    throw InputError(
        {.option = "table"},
        R"(this study has no curve. Observe a "correlation", a "psd", a "density" or a "response_spectrum".)");
  }
  if (table == Table::Histogram && !has_histogram) {
    throw InputError(
        {.option = "table"},
        R"(this study has no histogram. Add "histogram": {"range": [a, b], "bins": n} to an observable.)");
  }
}

RunContents contents_of(const result::Result& result) {
  RunContents contents;
  contents.has_fragility = !result.fragility.empty();
  for (std::size_t point = 0; point < result.entries.size(); ++point) {
    contents.has_curve = contents.has_curve || !result.at<RunEntry>(point).curves.empty();
    for (const Observed& observed : result.at<RunEntry>(point).observables) {
      contents.has_series = contents.has_series || observed.series;
      contents.has_histogram = contents.has_histogram || observed.histogram;
    }
  }
  return contents;
}

std::string bias_text(stats::Estimate bias) {
  if (std::isnan(bias.value)) return "";
  // Its own extrapolation is good to two digits at best.
  const bool is_sharp = !(100 * bias.standard_error > std::abs(bias.value));
  return is_sharp ? rounded(bias.value, 2) : with_error(bias);
}

std::string observables_text(const ShownPoints& points) {
  std::vector<Row> rows{
      points.headings({"observable", "mean ± stderr", "bias", "verdict", "95% interval", "variance",
                       "min", "max", "probability", "rate", "quantiles", "stopped", "failed"})};
  bool has_histogram = false;
  for (std::size_t point = 0; point < points.size(); ++point) {
    const auto& entry = points.at<RunEntry>(point);
    for (const Observed& observed : entry.observables) {
      rows.push_back(points.cells(point, observed_row(entry, observed)));
      has_histogram = has_histogram || observed.histogram;
    }
    for (const ObservedCurve& curve : entry.curves)
      rows.push_back(points.cells(point, curve_row(entry, curve)));
  }
  return result::aligned(rows) + sensitivities_text(points) + derived_text(points) +
         curves_text(points) +
         (has_histogram ? "\nFor the histograms, add `table=histogram`.\n" : "");
}

std::vector<std::string> run_headings(const result::Result& result, Table table) {
  if (table == Table::Series) return {"observable", "t", "mean", "stderr", "variance"};
  if (table == Table::Histogram) return {"observable", "lower", "upper", "count", "density"};
  if (table == Table::Curve) return {"observable", "x", "y", "mean", "stderr", "bias"};
  std::vector<std::string> headings{"observable", "mean",   "stderr",      "variance",
                                    "min",        "max",    "probability", "probability_stderr",
                                    "paths",      "failed", "stopped"};
  const std::vector<Observed>& first = result.at<RunEntry>(0).observables;
  if (std::any_of(first.begin(), first.end(),
                  [](const Observed& observed) { return observed.interval.has_value(); })) {
    headings.insert(headings.end(), {"lower", "upper"});
  }
  for (const Observed& observed : first) {
    for (const Quantile& quantile : observed.quantiles) {
      const std::string heading = quantile_heading(quantile);
      if (std::count(headings.begin(), headings.end(), heading) == 0) headings.push_back(heading);
    }
  }
  if (first.empty() || first[0].audit) {
    headings.insert(headings.end(),
                    {"bias", "bias_stderr", "verdict", "rate", "rate_stderr", "method"});
  }
  return headings;
}

Cells with_paths(const result::Entry& entry, Cells own) {
  own.insert(own.end(),
             {{"paths", entry.paths}, {"failed", entry.failed}, {"stopped", entry.stopped}});
  return own;
}

void summary_rows(const RunEntry& entry, const AddRow& add_row) {
  for (const Observed& observed : entry.observables) {
    Cells cells{{"observable", observed.name},
                {"mean", observed.mean.value},
                {"stderr", observed.mean.standard_error},
                {"variance", observed.variance},
                {"min", observed.min},
                {"max", observed.max}};
    if (const auto& probability = observed.probability) {
      cells.insert(cells.end(), {{"probability", probability->value},
                                 {"probability_stderr", probability->standard_error}});
    }
    if (const auto& interval = observed.interval) {
      cells.insert(cells.end(), {{"lower", interval->lower}, {"upper", interval->upper}});
    }
    if (const auto& audit = observed.audit) {
      cells.insert(cells.end(), {{"bias", audit->bias.value},
                                 {"bias_stderr", audit->bias.standard_error},
                                 {"verdict", name_of(audit->verdict)}});
    }
    if (const auto& rate = observed.rate)
      cells.insert(cells.end(), {{"rate", rate->value}, {"rate_stderr", rate->standard_error}});
    for (const Quantile& quantile : observed.quantiles)
      cells.emplace_back(quantile_heading(quantile), quantile.value);
    add_row(with_paths(entry, std::move(cells)));
    for (const Derivative& own : observed.sensitivities) {
      add_row(
          with_paths(entry, {{"observable", fmt::format("d({})/d({})", observed.name, own.name)},
                             {"mean", own.estimate.value},
                             {"stderr", own.estimate.standard_error},
                             {"method", own.method_name()}}));
    }
  }
  for (const ObservedCurve& curve : entry.curves)
    add_row(with_paths(entry, {{"observable", curve.name}, {"verdict", name_of(curve.verdict)}}));
  for (const Derived& own : entry.derived) {
    add_row(with_paths(entry, {{"observable", "derived." + own.name},
                               {"mean", own.estimate.value},
                               {"stderr", own.estimate.standard_error},
                               {"bias", own.audit.bias.value},
                               {"bias_stderr", own.audit.bias.standard_error},
                               {"verdict", name_of(own.audit.verdict)}}));
  }
}

void curve_rows(const RunEntry& entry, const AddRow& add_row) {
  for (const ObservedCurve& curve : entry.curves) {
    const std::size_t columns = std::max<std::size_t>(curve.y.size(), 1);
    for (std::size_t i = 0; i < curve.mean.size(); ++i) {
      add_row({{"observable", curve.name},
               {"x", curve.x[i / columns]},
               {"y", curve.y.empty() ? stats::none : curve.y[i % columns]},
               {"mean", curve.mean[i]},
               {"stderr", curve.standard_error[i]},
               {"bias", curve.bias[i]}});
    }
  }
}

// The paths below and above the range are rows with one edge empty.
void histogram_rows(const RunEntry& entry, const AddRow& add_row) {
  for (const Observed& observed : entry.observables) {
    if (!observed.histogram) continue;
    const auto& [edges, counts, below, above] = *observed.histogram;
    const std::vector<double> densities = observed.histogram->densities();
    const result::Cell name("observable", observed.name);
    add_row({name, {"upper", edges.front()}, {"count", below}});
    for (std::size_t i = 0; i < counts.size(); ++i) {
      add_row({name,
               {"lower", edges[i]},
               {"upper", edges[i + 1]},
               {"count", counts[i]},
               {"density", densities[i]}});
    }
    add_row({name, {"lower", edges.back()}, {"count", above}});
  }
}

void rows_of_series(const std::string& name, const Series& series, const AddRow& add_row) {
  for (std::size_t i = 0; i < series.t.size(); ++i) {
    add_row({{"observable", name},
             {"t", series.t[i]},
             {"mean", series.mean[i]},
             {"stderr", series.standard_error[i]},
             {"variance", series.variance[i]}});
  }
}

void series_rows(const RunEntry& entry, const AddRow& add_row) {
  for (const Observed& observed : entry.observables) {
    if (observed.series) rows_of_series(observed.name, *observed.series, add_row);
  }
}

}  // namespace stiction::commands
