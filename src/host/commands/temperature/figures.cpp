#include "host/commands/temperature/figures.hpp"

#include <algorithm>

#include "host/commands/run/curve_figures.hpp"
#include "host/commands/run/figures.hpp"
#include "host/commands/temperature/entry.hpp"
#include "host/plot/sweep_figures.hpp"

namespace stiction::commands {
namespace {

using plotting::Figure;
using plotting::Figures;
using plotting::Panel;
using plotting::Points;
using plotting::Style;
using plotting::Trace;

const Temperatures& temperatures_at(const result::Result& result, std::size_t point) {
  return result.at<TemperatureEntry>(point).temperature;
}

EnsembleQuantities temperature_quantities(const result::Result& result) {
  const auto of_point = [&](auto Temperatures::*member) {
    return [&result, member](std::size_t point) { return temperatures_at(result, point).*member; };
  };
  const auto target = of_point(&Temperatures::target);
  EnsembleQuantities all{
      {{"kinetic", "kinetic temperature", of_point(&Temperatures::kinetic), true, target},
       [&result](std::size_t point) { return temperatures_at(result, point).series.get(); }},
      {{"configurational", "configurational temperature", of_point(&Temperatures::configurational),
        true, target}},
      {{"drift", "drift of the kinetic temperature", of_point(&Temperatures::drift), false}}};
  for (const auto& [place, member] :
       {std::pair(0U, &Temperatures::kinetic), std::pair(1U, &Temperatures::configurational)}) {
    all.push_back({{all[place].name + ".bias", "bias of the " + all[place].label,
                    [own = of_point(member)](std::size_t point) {
                      return own(point).bias.value_or(stats::Estimate());
                    },
                    false}});
  }
  add_observed_quantities(result, all);
  return all;
}

// It has no panel unless there are several coordinates.
Figure profile_figure(const result::Result& result, const Points& points) {
  Figure figure{"The temperature of each coordinate", plotting::errors_note};
  Panel panel{"", {"coordinate"}, {"kinetic temperature"}};
  std::vector<std::string>& names = panel.x.categories;
  std::vector<double> values;
  for (const std::size_t point : points.drawn_in(figure)) {
    Trace trace{points.label(point), panel.traces.size(), Style::MarkedLine};
    for (const auto& [name, estimate] : temperatures_at(result, point).by_coordinate) {
      const auto place = std::find(names.begin(), names.end(), name) - names.begin();
      if (static_cast<std::size_t>(place) == names.size()) names.push_back(name);
      values.push_back(estimate.value);
      trace.samples.push_back({static_cast<double>(place), estimate.value,
                               plotting::errors_shown * estimate.standard_error});
    }
    panel.traces.push_back(std::move(trace));
  }
  panel.y.is_log = plotting::spans_decades(values);
  if (names.size() > 1) figure.panels.push_back(std::move(panel));
  return figure;
}

bool is_temperature_scan(const result::Result& result) {
  for (std::size_t point = 0; point < result.entries.size(); ++point) {
    if (temperatures_at(result, point).target != temperatures_at(result, 0).target) return true;
  }
  return false;
}

}  // namespace

Figures temperature_figures(const result::Result& result, const PlotAxes& axes) {
  const Points points(result);
  if (auto figure = chosen_curves(result, points, axes)) return {std::move(*figure)};
  const EnsembleQuantities all = temperature_quantities(result);
  if (auto figure = along_keys(points, plain(all), axes, names_of(all, {"t", "coordinate"}))) {
    return {std::move(*figure)};
  }
  if (axes.x == "coordinate") {
    plotting::choose("y", axes.y, {"kinetic"}, "known for each coordinate");
    return {or_refuse(profile_figure(result, points), {.key = axes.x, .option = "x"},
                      "the model has only one. Try `x=t`.")};
  }
  if (!axes.x.empty()) return {across_ensemble(points, all, axes)};
  const EnsembleQuantities chosen = choose_quantities(all, axes.y);
  Figures figures{series_figure(points, chosen), histogram_figure(points, chosen)};
  if (axes.y.empty())
    figures.insert(figures.end(), {profile_figure(result, points), curve_figure(result, points)});
  // A scan is told by its sweep, and a comparison of schemes by its course in time.
  return with_sweep_figure(std::move(figures), points, chosen, is_temperature_scan(result));
}

}  // namespace stiction::commands
