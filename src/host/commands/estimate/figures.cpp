#include "host/commands/estimate/figures.hpp"

#include <cmath>

#include "host/commands/estimate/entry.hpp"
#include "host/plot/sweep_figures.hpp"

namespace stiction::commands {
namespace {

using plotting::Figure;
using plotting::Figures;
using plotting::missing;
using plotting::named;
using plotting::Panel;
using plotting::Points;
using plotting::Style;
using plotting::Trace;

struct MultilevelQuantity : plotting::Quantity {
  bool has_levels = false;  // it is an observable's mean, and has its name
};

std::vector<MultilevelQuantity> multilevel_quantities(const result::Result& result) {
  std::vector<MultilevelQuantity> all;
  for (const MultilevelMean& first : result.at<EstimateEntry>(0).observables) {
    const std::string& name = first.name;
    const auto at = [&result, &name](std::size_t point) -> const MultilevelMean& {
      return named(result.at<EstimateEntry>(point).observables, name);
    };
    const auto mean = [at](std::size_t point) { return at(point).mean; };
    const auto bias = [at](std::size_t point) { return stats::Estimate{at(point).bias}; };
    const auto probability = [at](std::size_t point) {
      return at(point).probability.value_or(stats::Estimate());
    };
    all.push_back({{name, name, mean}, true});
    all.push_back({{name + ".bias", "bias of " + name, bias, false}});
    if (first.probability) {
      all.push_back({{name + ".probability", "share of paths with " + name, probability}});
    }
  }
  return all;
}

// Each level's correction, its variance and its paths.
Figure multilevel_figure(const result::Result& result, const Points& points,
                         std::vector<MultilevelQuantity> means) {
  Figure figure{"The levels: the first is the plain value, and the others are corrections",
                plotting::errors_note};
  std::erase_if(means, [](const MultilevelQuantity& quantity) { return !quantity.has_levels; });
  Panel sizes{"", {"steps", true}, {"|mean| of the level", true}};
  Panel variances{"", {"steps", true}, {"variance of the level", true}};
  Panel paths{"", {"steps", true}, {"paths", true}};
  for (const plotting::Curve& curve : curves_of(points, names_of(means), figure)) {
    Trace size{curve.label, sizes.traces.size(), Style::MarkedLine};
    Trace variance = size;
    Trace count = size;
    for (const LevelWork& level : result.at<EstimateEntry>(curve.point).levels) {
      const auto steps = static_cast<double>(level.steps);
      const Correction& correction = named(level.observables, means[curve.quantity].name);
      size.samples.push_back({steps, std::abs(correction.mean.value),
                              plotting::errors_shown * correction.mean.standard_error});
      variance.samples.push_back({steps, correction.variance});
      count.samples.push_back({steps, static_cast<double>(level.paths)});
      // The plain value is not on the corrections' line.
      if (count.samples.size() > 1) continue;
      for (Trace* trace : {&size, &variance}) trace->samples.push_back({missing, missing});
    }
    sizes.traces.push_back(std::move(size));
    variances.traces.push_back(std::move(variance));
    paths.traces.push_back(std::move(count));
  }
  if (!means.empty()) figure.panels = {sizes, variances, paths};
  return figure;
}

}  // namespace

Figures estimate_figures(const result::Result& result, const PlotAxes& axes) {
  const Points points(result);
  const std::vector<MultilevelQuantity> all = multilevel_quantities(result);
  if (auto figure = along_keys(points, plain(all), axes, {"steps"})) return {std::move(*figure)};
  const std::vector<MultilevelQuantity> chosen = choose_quantities(all, axes.y);
  const Figure levels = multilevel_figure(result, points, chosen);
  if (points.size() == 1 || !axes.x.empty()) return {levels};
  return {sweep_figure(points, plain(chosen)), levels};
}

}  // namespace stiction::commands
