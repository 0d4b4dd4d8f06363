#include "host/commands/rare/figures.hpp"

#include <algorithm>
#include <cmath>

#include "host/commands/rare/entry.hpp"
#include "host/plot/sweep_figures.hpp"

namespace stiction::commands {
namespace {

plotting::Quantities rare_quantities(const result::Result& result) {
  const auto at = [&result](std::size_t point) -> const RareEntry& {
    return result.at<RareEntry>(point);
  };
  const auto fault = [at](std::size_t point) -> std::string {
    const Verdict verdict = at(point).audit.verdict;
    if (verdict > Verdict::Unchecked) return name_of(verdict);
    return at(point).reached ? "" : "not reached";
  };
  plotting::Quantities all{{.name = at(0).figure_name(),
                            .label = at(0).figure_name(),
                            .estimate = [at](std::size_t point) { return at(point).estimate; },
                            .bias = [at](std::size_t point) { return at(point).audit.bias; },
                            .fault = fault}};
  if (at(0).is_rate) {
    all.push_back({.name = "mean_time",
                   .label = "mean time",
                   .estimate = [at](std::size_t point) { return at(point).mean_time; },
                   .is_default = false,
                   .bias = [](std::size_t /*point*/) { return stats::Estimate(); },
                   .fault = fault});
  }
  return all;
}

plotting::Figure in_decades(plotting::Figure figure) {
  for (plotting::Panel& panel : figure.panels) {
    if (!panel.map) {
      panel.y.is_log = true;
      continue;
    }
    panel.map->label.insert(0, "log₁₀ ");
    for (double& value : panel.map->values) value = std::log10(value);
  }
  return figure;
}

// Nothing, unless it has curves over positive numbers.
std::optional<plotting::Figure> arrhenius_plot(plotting::Figure figure) {
  for (plotting::Panel& panel : figure.panels) {
    if (panel.map || !panel.x.categories.empty()) return std::nullopt;
    panel.x = {"1/" + panel.x.label};
    figure.caption = "Arrhenius plot, against " + panel.x.label;
    for (plotting::Trace& trace : panel.traces) {
      for (plotting::Sample& sample : trace.samples) {
        if (sample.x <= 0) return std::nullopt;
        sample.x = 1 / sample.x;
      }
    }
  }
  return figure;
}

// How far the logarithm of the first curve strays from its chord.
double bend_of(const plotting::Figure& figure) {
  const std::vector<plotting::Sample>& samples = figure.panels[0].traces[0].samples;
  const plotting::Sample& first = samples.front();
  const double slope = std::log(samples.back().y / first.y) / (samples.back().x - first.x);
  double bend = 0;
  for (const plotting::Sample& sample : samples)
    bend += std::abs(std::log(sample.y / first.y) - slope * (sample.x - first.x));
  return bend;
}

}  // namespace

plotting::Figures rare_figures(const result::Result& result, const PlotAxes& axes) {
  const plotting::Points points(result);
  const plotting::Quantities all = rare_quantities(result);
  PlotAxes direct = axes;
  const bool is_inverse = axes.x.starts_with("1/") && points.find(axes.x.substr(2)) != nullptr;
  if (is_inverse) direct.x.erase(0, 2);
  const std::optional<plotting::Figure> chosen = along_keys(points, all, direct, {});
  const plotting::Figure figure =
      in_decades(chosen ? *chosen : sweep_figure(points, choose_quantities(all, axes.y)));
  const std::optional<plotting::Figure> inverse = arrhenius_plot(figure);
  if (is_inverse) {
    return {or_refuse(inverse.value_or(plotting::Figure()), {.option = "x"},
                      "an Arrhenius plot needs curves over a key whose values are all positive.")};
  }
  if (chosen || !inverse || !result.at<RareEntry>(0).is_rate) return {figure};
  if (bend_of(*inverse) < bend_of(figure)) return {*inverse, figure};
  return {figure, *inverse};
}

}  // namespace stiction::commands
