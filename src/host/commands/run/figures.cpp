#include "host/commands/run/figures.hpp"

#include <fmt/core.h>

#include "host/commands/run/curve_figures.hpp"
#include "host/commands/run/seismic_figures.hpp"
#include "host/plot/sweep_figures.hpp"
#include "host/support/text.hpp"

namespace stiction::commands {
namespace {

using plotting::Figure;
using plotting::Figures;
using plotting::named;
using plotting::Points;

void add_statistics_of(const result::Result& result, const Observed& first,
                       EnsembleQuantities& all) {
  const std::string& name = first.name;
  const auto of_point = [&](auto read) {
    return [&result, &name, read](std::size_t point) {
      return read(named(result.at<RunEntry>(point).observables, name));
    };
  };
  const auto add = [&](const std::string& suffix, const std::string& label, bool is_default,
                       auto read) -> EnsembleQuantity& {
    return all.emplace_back(EnsembleQuantity{{name + suffix, label, of_point(read), is_default}});
  };
  const auto add_plain = [&](const std::string& key,
                             double Observed::*member) -> EnsembleQuantity& {
    return add('.' + key, key + " of " + name, false,
               [member](const Observed& own) { return stats::Estimate{own.*member}; });
  };

  EnsembleQuantity& mean = add("", name, true, [](const Observed& own) { return own.mean; });
  mean.interval = of_point([](const Observed& own) { return own.interval; });
  mean.histogram = of_point([](const Observed& own) { return own.histogram.get(); });
  const auto bias = [](const Observed& own) { return own.audit.value_or(Audited()).bias; };
  mean.bias = of_point(bias);
  mean.fault = of_point([](const Observed& own) {
    const Verdict verdict = own.audit.value_or(Audited()).verdict;
    return verdict > Verdict::Unchecked ? name_of(verdict) : "";
  });
  const auto series = of_point([](const Observed& own) { return own.series.get(); });
  mean.series = series;
  EnsembleQuantity& variance = add_plain("variance", &Observed::variance);
  variance.series = series;
  variance.is_variance = true;
  add_plain("min", &Observed::min);
  add_plain("max", &Observed::max);
  if (first.audit) add(".bias", "bias of " + name, false, bias);
  if (first.rate) {
    add(".rate", "rate of " + name, false,
        [](const Observed& own) { return own.rate.value_or(stats::Estimate()); });
  }
  if (first.probability) {
    add(".probability", "share of paths with " + name, true,
        [](const Observed& own) { return own.probability.value_or(stats::Estimate()); });
  }
  for (std::size_t i = 0; i < first.quantiles.size(); ++i) {
    const double p = first.quantiles[i].p;
    add(fmt::format(".q{}", p), fmt::format("{:g}% quantile of {}", 100 * p, name), false,
        [i](const Observed& own) {
          return stats::Estimate{i < own.quantiles.size() ? own.quantiles[i].value : stats::none};
        });
  }
  for (const Derivative& sensitivity : first.sensitivities) {
    const std::string& parameter = sensitivity.name;
    add(".sensitivities." + parameter, fmt::format("∂ {} / ∂ {}", name, parameter), true,
        [&parameter](const Observed& own) { return named(own.sensitivities, parameter).estimate; });
  }
}

}  // namespace

void add_observed_quantities(const result::Result& result, EnsembleQuantities& all) {
  for (const Observed& first : result.at<RunEntry>(0).observables)
    add_statistics_of(result, first, all);
  for (const Derived& first : result.at<RunEntry>(0).derived) {
    const auto at = [&result, &first](std::size_t point) -> const Derived& {
      return named(result.at<RunEntry>(point).derived, first.name);
    };
    const bool is_taken = std::ranges::count(all, first.name, &EnsembleQuantity::name) > 0;
    EnsembleQuantity own{{(is_taken ? "derived." : "") + first.name, first.name,
                          [at](std::size_t point) { return at(point).estimate; }}};
    own.bias = [at](std::size_t point) { return at(point).audit.bias; };
    own.fault = [at](std::size_t point) {
      const Verdict verdict = at(point).audit.verdict;
      return verdict > Verdict::Unchecked ? name_of(verdict) : "";
    };
    all.push_back(std::move(own));
  }
}

Figure across_ensemble(const Points& points, const EnsembleQuantities& all, const PlotAxes& axes) {
  if (axes.x == "t") {
    return or_refuse(series_figure(points, choose_quantities(all, axes.y)),
                     {.key = "t", .option = "x"},
                     "the result has no series of that. Only means and variances have one, and "
                     "only if time.outputs is 1 or more.");
  }
  const EnsembleQuantity x = choose_quantities(all, axes.x).at(0);
  if (axes.y.empty() || axes.y == "density") {
    return or_refuse(
        histogram_figure(points, {x}), {.option = "x"},
        fmt::format(R"({} has no histogram. Add "histogram": {{"range": [a, b], "bins": n}} )"
                    "to the observable, or name another as `y`.",
                    quote(axes.x)));
  }
  if (points.size() == 1) {
    throw InputError(
        "`x` and `y`: one observable against another needs a sweep. For a phase portrait or a "
        "loop, run with `save_paths=1 paths.csv`, and plot that file.");
  }
  return one_against_another(points, x, plain(choose_quantities(all, axes.y)));
}

Figures with_sweep_figure(Figures figures, const Points& points, const EnsembleQuantities& chosen,
                          bool leads) {
  std::erase_if(figures, [](const Figure& figure) { return figure.panels.empty(); });
  if (points.size() == 1 && !figures.empty()) return figures;
  figures.insert(leads || points.size() > plotting::most_curves ? figures.begin() : figures.end(),
                 sweep_figure(points, plain(chosen)));
  return figures;
}

Figures run_figures(const result::Result& result, const PlotAxes& axes) {
  const Points points(result);
  if (auto figure = chosen_curves(result, points, axes)) return {std::move(*figure)};
  if (auto figure = chosen_ida_figure(result, points, axes)) return {std::move(*figure)};
  EnsembleQuantities all;
  add_observed_quantities(result, all);
  if (auto figure = along_keys(points, plain(all), axes, names_of(all, {"t"})))
    return {std::move(*figure)};
  if (!axes.x.empty()) return {across_ensemble(points, all, axes)};
  const EnsembleQuantities chosen = choose_quantities(all, axes.y);
  const Figure histograms = histogram_figure(points, chosen);
  const Figure curves = axes.y.empty() ? curve_figure(result, points) : Figure();
  Figures figures = with_sweep_figure({curves, histograms, series_figure(points, chosen)}, points,
                                      chosen, curves.panels.empty() && histograms.panels.empty());
  if (axes.y.empty() && !result.fragility.empty())
    figures.insert(figures.begin(), fragility_figure(result, points));
  return figures;
}

}  // namespace stiction::commands
