#include "host/commands/run/seismic_figures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "host/commands/run/entry.hpp"
#include "host/plot/quantity.hpp"
#include "host/stats/fragility.hpp"

namespace stiction::commands {
namespace {

using plotting::Style;

const Observed& observed_at(const result::Result& result, std::size_t point,
                            const std::string& name) {
  return plotting::named(result.at<RunEntry>(point).observables, name);
}

// A record whose path has failed counts as collapsed, beyond all the others.
double fractile(std::vector<double> values, double share) {
  const auto size = static_cast<double>(values.size());
  std::erase_if(values, [](double value) { return std::isnan(value); });
  std::ranges::sort(values);
  const double place = share * (size - 1);
  const auto above = static_cast<std::size_t>(std::ceil(place));
  if (above >= values.size()) return plotting::missing;
  return std::lerp(values[static_cast<std::size_t>(place)], values[above],
                   place - std::floor(place));
}

// Each of the points has one record, or a pool of them.
plotting::Panel ida_panel(const result::Result& result, const plotting::Key& intensity,
                          const std::vector<std::size_t>& points, const std::string& demand,
                          plotting::Figure& figure) {
  constexpr std::size_t most_records = 200;
  std::vector<std::vector<double>> by_level(intensity.numbers.size());
  bool shows_means = false;
  for (const std::size_t point : points) {
    const Observed& own = observed_at(result, point, demand);
    shows_means = shows_means || std::cmp_greater(result.at<RunEntry>(point).paths,
                                                  std::max<std::size_t>(own.by_record.size(), 1));
    std::vector<double>& level = by_level[intensity.places[point]];
    level.insert(level.end(), own.by_record.begin(), own.by_record.end());
    if (own.by_record.empty()) level.push_back(own.mean.value);
  }
  plotting::Panel panel{
      "", {shows_means ? "each record's mean of " + demand : demand}, {intensity.name}};
  const auto add = [&](plotting::Trace trace, const auto& demand_of) {
    for (std::size_t level = 0; level < by_level.size(); ++level) {
      const double across = demand_of(by_level[level]);
      trace.samples.push_back(
          {across, std::isnan(across) ? plotting::missing : intensity.numbers[level]});
    }
    panel.traces.push_back(std::move(trace));
  };
  for (const std::size_t record : figure.pick(by_level[0].size(), most_records, "records")) {
    add({"", plotting::grey}, [&](const std::vector<double>& values) {
      return record < values.size() ? values[record] : plotting::missing;
    });
  }
  std::size_t colour = 0;
  for (const int percent : {16, 50, 84}) {
    add({fmt::format("{}%{}", percent, shows_means ? " of the records" : ""), colour++,
         Style::Broad},
        [&](const std::vector<double>& values) { return fractile(values, percent / 100.0); });
  }
  return panel;
}

bool is_suite(const result::Result& result, const std::string& key) {
  using Pointer = result::Json::json_pointer;
  return result.study.contains(Pointer("/model/inputs") / key.substr(0, key.find('.')));
}

// One for each setting of the keys that are neither the intensity nor a list of records.
void add_ida_panels(const result::Result& result, const plotting::Points& points,
                    const plotting::Key& intensity, const std::string& demand,
                    plotting::Figure& figure) {
  const auto suite = std::ranges::find_if(
      points.keys(), [&](const plotting::Key& key) { return is_suite(result, key.name); });
  const plotting::Key* records = suite == points.keys().end() ? nullptr : &*suite;
  for (const std::vector<std::size_t>& setting : points.groups(&intensity, records)) {
    figure.panels.push_back(ida_panel(result, intensity, setting, demand, figure));
    figure.panels.back().title = points.label(setting[0], &intensity, records);
    if (figure.panels.size() > plotting::most_panels) break;
  }
  figure.panels = figure.fit(std::move(figure.panels));
}

plotting::Panel fitted_panel(const result::Result& result, const plotting::Points& points,
                             const plotting::Key& intensity, const std::string& name,
                             plotting::Figure& figure) {
  constexpr int drawn_points = 100;
  plotting::Panel panel{"", {intensity.name}, {"probability of " + name}};
  std::size_t colour = 0;
  for (const std::size_t i : figure.pick(result.fragility.size(), plotting::most_curves, "fits")) {
    const result::FragilityCurve& curve = result.fragility[i];
    plotting::Trace shares{"", colour, Style::Marks};
    for (const std::int64_t entry : curve.entries) {
      const auto point = static_cast<std::size_t>(entry);
      shares.samples.push_back(
          {intensity.position(point), observed_at(result, point, name).mean.value});
    }
    const std::string setting =
        points.label(static_cast<std::size_t>(curve.entries[0]), &intensity);
    plotting::Trace fit{setting.empty() ? fmt::format("median {:.3g}, dispersion {:.2g}",
                                                      curve.median.value, curve.dispersion.value)
                                        : setting,
                        colour++};
    for (int k = 1; k <= drawn_points; ++k) {
      const double level = intensity.numbers.back() * k / drawn_points;
      fit.samples.push_back({level, stats::normal_probability(std::log(level / curve.median.value) /
                                                              curve.dispersion.value)});
    }
    panel.traces.push_back(std::move(shares));
    if (!std::isnan(curve.median.value)) panel.traces.push_back(std::move(fit));
  }
  return panel;
}

}  // namespace

plotting::Figure fragility_figure(const result::Result& result, const plotting::Points& points) {
  plotting::Figure figure{"Fragility"};
  const auto setting = [&](const char* key) {
    const auto place = result::Json::json_pointer("/fragility") / key;
    return result.study.contains(place) ? result::plain_text(result.study[place]) : "";
  };
  const plotting::Key* intensity = points.find(setting("intensity"));
  if (result.fragility.empty() || intensity == nullptr || intensity->numbers.empty()) return figure;
  figure.panels.push_back(fitted_panel(result, points, *intensity, setting("observable"), figure));
  // The demand is what the condition is written in, or else the first number.
  const auto condition = result::Json::json_pointer("/observe") / setting("observable");
  const std::string text = result.study.contains(condition) ? result.study[condition].dump() : "";
  const Observed* demand = nullptr;
  for (const Observed& own : result.at<RunEntry>(0).observables) {
    if (own.interval || own.by_record.empty()) continue;
    if (demand == nullptr || text.find(own.name) < text.find(demand->name)) demand = &own;
  }
  if (demand != nullptr) add_ida_panels(result, points, *intensity, demand->name, figure);
  return figure;
}

std::optional<plotting::Figure> chosen_ida_figure(const result::Result& result,
                                                  const plotting::Points& points,
                                                  const PlotAxes& axes) {
  const plotting::Key* intensity = points.find(axes.y);
  if (intensity == nullptr || intensity->numbers.empty() || axes.x.empty() ||
      points.find(axes.x) != nullptr || observed_at(result, 0, axes.x).name.empty() ||
      !observed_at(result, 0, axes.y).name.empty())
    return std::nullopt;
  const bool has_records = !observed_at(result, 0, axes.x).by_record.empty() ||
                           std::ranges::any_of(points.keys(), [&](const auto& key) {
                             return is_suite(result, key.name);
                           });
  if (!has_records) return std::nullopt;
  plotting::Figure figure{"Incremental dynamic analysis"};
  add_ida_panels(result, points, *intensity, axes.x, figure);
  return figure;
}

}  // namespace stiction::commands
