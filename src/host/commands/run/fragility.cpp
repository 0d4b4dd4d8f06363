#include "host/commands/run/fragility.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "host/commands/run/audit/verdict.hpp"
#include "host/commands/run/entry.hpp"
#include "host/plot/quantity.hpp"
#include "host/result/text_table.hpp"
#include "host/stats/fragility.hpp"
#include "host/study/sweep.hpp"
#include "host/support/text.hpp"

namespace stiction::commands {
namespace {

const model::Axis& intensity_axis(const study::Study& study) {
  const study::Field field = study.source.at("fragility").at("intensity");
  const std::string key = study::plain_name(field.text());
  std::vector<std::string> known;
  for (const model::Axis& axis : study.sweep.axes()) {
    if (axis.kind != model::Axis::Kind::Parameter || axis.is_pooled) continue;
    if (axis.key == key) return axis;
    known.push_back(axis.key);
  }
  field.fail(
      fmt::format("{} is not a swept parameter. {}", quote(key),
                  known.empty() ? R"(Give its levels under "sweep".)" : suggestion(key, known)));
}

void require_condition(const model::Model& model, const study::Field& field) {
  std::vector<std::string> known;
  for (const model::Observable& observable : model.observation.observables) {
    if (observable.is_internal) continue;
    if (observable.name == field.text() && model.is_event(observable.value)) return;
    if (observable.name == field.text()) {
      field.fail(
          fmt::format(R"({} is not a condition. Observe one such as "{} > 0.1", and name it.)",
                      quote(observable.name), printable(observable.name)));
    }
    known.push_back(observable.name);
  }
  field.fail(fmt::format("{} is not an observable. {}", quote(field.text()),
                         suggestion(field.text(), known)));
}

// In a cloud analysis each level has a record of its own.
bool do_levels_share_paths(const study::Study& study) {
  const std::string& dimension = intensity_axis(study).dimension();
  const auto moves_with_level = [&](const model::Axis& axis) {
    return axis.kind == model::Axis::Kind::Record && axis.dimension() == dimension;
  };
  return study.sweep.is_pooled() ||
         (!study.independent_noise && std::ranges::none_of(study.sweep.axes(), moves_with_level));
}

// One for each setting of the other keys, with nothing fitted yet.
std::vector<result::FragilityCurve> curves_along(const result::Result& result,
                                                 const result::Coordinate& intensity) {
  std::vector<result::FragilityCurve> curves;
  const std::size_t levels = intensity.values.size();
  for (std::size_t first = 0; first < result.entries.size(); ++first) {
    if (first / intensity.stride % levels != 0) continue;
    result::FragilityCurve& curve = curves.emplace_back();
    for (const result::Coordinate& other : result.coordinates) {
      if (other.dimension != intensity.dimension) curve.point[other.key] = other.at(first);
    }
    for (std::size_t level = 0; level < levels; ++level)
      curve.entries.push_back(static_cast<std::int64_t>(first + level * intensity.stride));
  }
  return curves;
}

std::string why_no_fit(const study::Study& study, stats::FragilityFit::Outcome outcome) {
  if (outcome == stats::FragilityFit::Outcome::Falling)
    return "it does not grow more likely with the intensity. Observe the failure, not the "
           "survival.";
  const bool has_suite = std::ranges::any_of(study.sweep.axes(), [](const model::Axis& axis) {
    return axis.kind == model::Axis::Kind::Record && !axis.is_pooled;
  });
  return fmt::format("its failures and survivals do not overlap. {}",
                     has_suite ? R"(To fit the records together, add "pool".)"
                               : "Add levels where it begins to fail, or more paths or records.");
}

}  // namespace

void check_fragility(const study::Study& study) {
  const auto section = study.source.find("fragility");
  if (!section || section->keys().empty()) return;
  const model::Axis& axis = intensity_axis(study);
  if (const double least = std::ranges::min(axis.values); least < 0) {
    throw InputError(
        axis.place,
        fmt::format("a lognormal fragility has no intensity of {}. Sweep positive ones.", least));
  }
  for (const model::Variant& variant : study.variants)
    require_condition(variant.model, section->at("observable"));
}

void add_fragility(const Task& task, result::Result& result) {
  const study::Study& study = task.study;
  if (const auto section = study.source.find("fragility"); !section || section->keys().empty())
    return;
  const std::string& name = study.source.at("fragility").at("observable").text();
  const result::Coordinate& intensity =
      *std::ranges::find(result.coordinates, intensity_axis(study).key, &result::Coordinate::key);
  result.fragility = curves_along(result, intensity);
  bool has_warned = false;
  for (result::FragilityCurve& curve : result.fragility) {
    std::vector<stats::FragilityLevel> levels;
    bool has_lost_paths = false;
    for (const std::int64_t index : curve.entries) {
      const auto& entry = result.at<RunEntry>(static_cast<std::size_t>(index));
      const Observed& observed = plotting::named(entry.observables, name);
      const double level = result::number(intensity.at(static_cast<std::size_t>(index)));
      has_lost_paths = has_lost_paths || has_many_failures(entry, 0);
      if (level == 0 || std::isnan(observed.mean.value)) continue;
      levels.push_back({level, static_cast<double>(entry.paths - entry.failed), observed.mean.value,
                        observed.by_record});
    }
    if (has_lost_paths) levels.clear();
    const stats::FragilityFit fit =
        stats::fit_fragility(std::move(levels), do_levels_share_paths(study));
    curve.median = fit.of_paths.median;
    curve.dispersion = fit.of_paths.dispersion;
    if (study.sweep.members() > 1 && study.paths > 1) {
      curve.median_record_stderr = fit.of_records.median.standard_error;
      curve.dispersion_record_stderr = fit.of_records.dispersion.standard_error;
    }
    if (fit.outcome == stats::FragilityFit::Outcome::Found || std::exchange(has_warned, true))
      continue;
    task.diagnostics.add(
        {"no-fragility",
         fmt::format(
             "no fragility curve can be fitted to {}{}, because {}", quote(name),
             curve.point.empty() ? "" : " at " + printable(curve.point.dump(), 200),
             has_lost_paths
                 ? R"(paths failed, and the rest are no fair sample. End a collapsing path with "stop", before it overflows.)"
                 : why_no_fit(study, fit.outcome)),
         std::nullopt, name});
  }
}

std::string fragility_text(const result::Result& result) {
  constexpr std::size_t most_shown = 50;
  if (result.fragility.empty()) return "";
  std::vector<result::Row> rows(1);
  for (const auto& item : result.fragility[0].point.items())
    rows[0].push_back(printable(item.key()));
  rows[0].insert(rows[0].end(), {"fragility: median ± stderr", "dispersion ± stderr",
                                 "their stderr between records"});
  for (const result::FragilityCurve& curve : result.fragility) {
    if (rows.size() > most_shown) break;
    result::Row& row = rows.emplace_back();
    for (const result::Json& value : curve.point)
      row.push_back(printable(result::plain_text(value)));
    row.resize(rows[0].size() - 3);
    row.insert(row.end(), {result::with_error(curve.median), result::with_error(curve.dispersion),
                           curve.median_record_stderr && curve.dispersion_record_stderr
                               ? result::rounded(curve.median_record_stderr.value_or(0), 2) + ", " +
                                     result::rounded(curve.dispersion_record_stderr.value_or(0), 2)
                               : ""});
  }
  return '\n' + result::aligned(rows) +
         (result.fragility.size() > most_shown ? "For all of them, add `table=fragility`.\n" : "");
}

result::CsvTable fragility_table(const result::Result& result) {
  result::CsvTable table{{"median", "median_stderr", "dispersion", "dispersion_stderr",
                          "median_record_stderr", "dispersion_record_stderr"},
                         {}};
  for (const result::FragilityCurve& curve : result.fragility) {
    const std::array values{curve.median.value,
                            curve.median.standard_error,
                            curve.dispersion.value,
                            curve.dispersion.standard_error,
                            curve.median_record_stderr.value_or(stats::none),
                            curve.dispersion_record_stderr.value_or(stats::none)};
    result::Cells& cells = table.own_rows.emplace_back(curve.point, result::Cells()).second;
    for (std::size_t i = 0; i < values.size(); ++i)
      cells.emplace_back(table.headings[i], values.at(i));
  }
  return table;
}

}  // namespace stiction::commands
