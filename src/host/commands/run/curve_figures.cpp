#include "host/commands/run/curve_figures.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "host/commands/run/entry.hpp"
#include "host/plot/quantity.hpp"
#include "host/support/text.hpp"

namespace stiction::commands {
namespace {

using plotting::Figure;
using plotting::Panel;
using plotting::Points;
using Kind = ObservedCurve::Kind;

const ObservedCurve& curve_at(const result::Result& result, std::size_t point,
                              const std::string& name) {
  return plotting::named(result.at<RunEntry>(point).curves, name);
}

std::string remarks(Verdict verdict, double outside) {
  std::string fault = verdict > Verdict::Unchecked ? name_of(verdict) : "";
  if (!(outside >= 1e-3)) return fault;
  return fmt::format("{}{}{:.3g}% outside the range", fault, fault.empty() ? "" : "; ",
                     100 * outside);
}

Panel line_panel(const result::Result& result, const Points& points, const ObservedCurve& first,
                 Figure& figure) {
  constexpr std::size_t most_marks = 24;
  Panel panel{"", {first.x_label}, {first.name}};
  Verdict worst = Verdict::Sound;
  double outside = 0;
  std::vector<double> values;
  for (const std::size_t point : points.drawn_in(figure)) {
    const ObservedCurve& curve = curve_at(result, point, first.name);
    plotting::Trace trace{
        points.label(point), panel.traces.size(),
        curve.x.size() > most_marks ? plotting::Style::Band : plotting::Style::MarkedLine};
    for (std::size_t i = 0; i < curve.x.size(); ++i)
      trace.samples.push_back(
          {curve.x[i], curve.mean[i], plotting::errors_shown * curve.standard_error[i]});
    std::ranges::sort(trace.samples, {}, &plotting::Sample::x);
    panel.traces.push_back(std::move(trace));
    std::ranges::copy(curve.mean, std::back_inserter(values));
    worst = std::max(worst, curve.verdict);
    outside = std::max(outside, curve.outside.value_or(0));
  }
  panel.title = remarks(worst, outside);
  panel.x.is_log = first.kind != Kind::Density && std::ranges::is_sorted(first.x) &&
                   plotting::suits_log_axis(first.x);
  panel.y.is_log = first.kind == Kind::Psd && plotting::spans_decades(values);
  figure.note = plotting::errors_note;
  return panel;
}

Panel map_panel(const ObservedCurve& curve, const std::string& point) {
  plotting::HeatMap map{curve.name, curve.x, curve.y};
  for (std::size_t j = 0; j < curve.y.size(); ++j) {
    for (std::size_t i = 0; i < curve.x.size(); ++i)
      map.values.push_back(curve.mean[i * curve.y.size() + j]);
  }
  const std::string remark = remarks(curve.verdict, curve.outside.value_or(0));
  return {point + (point.empty() || remark.empty() ? "" : ": ") + remark,
          {curve.x_label},
          {curve.y_label},
          {},
          std::move(map)};
}

Figure figure_of(const result::Result& result, const Points& points,
                 const std::vector<std::string>& names) {
  Figure figure{"Curves"};
  std::vector<Panel> panels;
  for (const std::string& name : names) {
    const ObservedCurve& first = curve_at(result, 0, name);
    if (first.y.empty()) {
      panels.push_back(line_panel(result, points, first, figure));
      continue;
    }
    for (const std::size_t point : figure.pick(points.size(), plotting::most_panels, "heat maps")) {
      const ObservedCurve& own = curve_at(result, point, name);
      if (!own.y.empty()) panels.push_back(map_panel(own, points.label(point)));
    }
  }
  figure.panels = figure.fit(std::move(panels));
  return figure;
}

std::vector<std::string> curve_names(const result::Result& result) {
  std::vector<std::string> names;
  for (const ObservedCurve& curve : result.at<RunEntry>(0).curves) names.push_back(curve.name);
  return names;
}

}  // namespace

Figure curve_figure(const result::Result& result, const Points& points) {
  return figure_of(result, points, curve_names(result));
}

std::optional<Figure> chosen_curves(const result::Result& result, const Points& points,
                                    const PlotAxes& axes) {
  const std::vector<std::string> known = curve_names(result);
  const auto leads = [&](const std::string& name) {
    return axes.y == name || axes.y.starts_with(name + ',');
  };
  const bool has_only_curves =
      result.command == "run" && !known.empty() && result.at<RunEntry>(0).observables.empty();
  if (!has_only_curves && std::ranges::none_of(known, leads)) return std::nullopt;
  if (!axes.x.empty()) {
    throw InputError({.option = "x"}, fmt::format("a curve has its own axis. Leave this out, and "
                                                  "choose from {} with `y`.",
                                                  listed(known, "or")));
  }
  std::vector<std::string> names = axes.y.empty() ? known : std::vector<std::string>();
  for (const std::size_t i : plotting::choose("y", axes.y, known, "among the result's curves"))
    names.push_back(known[i]);
  return figure_of(result, points, names);
}

}  // namespace stiction::commands
