#include "host/io/result_json.hpp"

#include <algorithm>

#include "host/analysis/convergence.hpp"
#include "host/analysis/temperature.hpp"
#include "host/ensemble/plan.hpp"
#include "host/io/field_names.hpp"

namespace stiction::io {
namespace {

using analysis::Estimate;
using ensemble::LadderLayout;
using ensemble::PointSummary;
using kernel::Moments;
using model::Variant;

// An ordered object copies all its members each time that it grows, and a list in braces builds
// each as an array first. Either would be most of what a sweep's point costs on the host.
Json object_for(std::size_t members) {
  Json object = Json::object();
  object.get_ref<Json::object_t&>().reserve(members);
  return object;
}

Json series_json(const Variant& variant, const PointSummary& summary, std::size_t observable) {
  const ensemble::RunLayout layout = ensemble::run_layout(variant);
  Json series{{"t", Json::array()},
              {"mean", Json::array()},
              {"stderr", Json::array()},
              {"variance", Json::array()}};
  for (std::size_t output = 0; output < layout.outputs; ++output) {
    const Moments& moments = summary.moments[layout.at(observable, output)];
    series["t"].push_back(figure(
        variant.timing.grid.time(variant.timing.outputs.point(static_cast<std::int64_t>(output)))));
    series["mean"].push_back(figure(analysis::mean(moments).value));
    series["stderr"].push_back(figure(analysis::mean(moments).standard_error));
    series["variance"].push_back(figure(analysis::variance(moments)));
  }
  return series;
}

void add_distribution(const model::Observable& observable, const ensemble::Counts& counts,
                      Json& entry) {
  if (!observable.histogram_edges.empty()) {
    const std::vector<std::uint64_t>& all = counts.histogram;
    entry["histogram"] = {{"edges", observable.histogram_edges},
                          {"counts", std::vector(all.begin() + 1, all.end() - 1)},
                          {"below", all.front()},
                          {"above", all.back()}};
  }
  const std::vector<ensemble::Quantile> quantiles = counts.sketch.quantiles(observable.quantiles);
  for (std::size_t i = 0; i < quantiles.size(); ++i) {
    entry["quantiles"].push_back({{"p", observable.quantiles[i]},
                                  {"value", figure(quantiles[i].value)},
                                  {"resolution", figure(quantiles[i].resolution)}});
  }
}

// Wilson's 95% interval, which unlike the standard error has a width where no path or every path
// meets the condition.
Json interval_json(const Moments& moments) {
  constexpr double z = 1.959963984540054;
  const double p = moments.mean;
  const double prior = z * z / moments.count;
  const double reach = std::sqrt(prior * (p * (1 - p) + prior / 4));
  const auto bound = [&](double sign) {
    return std::clamp((p + prior / 2 + sign * reach) / (1 + prior), 0.0, 1.0);
  };
  // Rounding could leave a mean of 0 or 1 just outside.
  return {{"lower", figure(std::min(bound(-1), p))}, {"upper", figure(std::max(bound(1), p))}};
}

Json observables_json(const Variant& variant, const PointSummary& summary, double survivors) {
  const ensemble::RunLayout layout = ensemble::run_layout(variant);
  Json all = object_for(layout.observables);
  std::size_t tally = 0;
  for (std::size_t i = 0; i < layout.observables && !variant.model.observables[i].is_internal;
       ++i) {
    const model::Observable& observable = variant.model.observables[i];
    const Moments& moments = summary.moments[layout.at_end(i)];
    const Estimate mean = analysis::mean(moments);
    Json entry = object_for(6);
    entry["mean"] = figure(mean.value);
    entry["stderr"] = std::isfinite(mean.value) ? figure(mean.standard_error) : Json();
    entry["variance"] = figure(analysis::variance(moments));
    entry["min"] = moments.count > 0 ? figure(moments.least) : Json();
    entry["max"] = moments.count > 0 ? figure(moments.greatest) : Json();
    if (variant.model.is_event(observable.value) && moments.count > 1) {
      entry["interval"] = interval_json(moments);
    }
    if (observable.is_missing) {
      const double probability = moments.count / survivors;
      entry["probability"] = figure(probability);
      entry["probability_stderr"] =
          figure(std::sqrt(probability * (1 - probability) / (survivors - 1)));
    }
    if (observable.is_tallied()) add_distribution(observable, summary.counts[tally++], entry);
    for (std::size_t k = 0; k < layout.sensitivities; ++k) {
      entry["sensitivities"][variant.model.sensitivities[k].name] =
          estimate_json("mean", analysis::mean(summary.moments[layout.slope(i, k)]));
    }
    if (variant.timing.outputs.intervals > 0) entry["series"] = series_json(variant, summary, i);
    all[observable.name] = std::move(entry);
  }
  return all;
}

void add_convergence(const model::Study& study, const Variant& variant,
                     const model::Convergence& convergence, const PointSummary& summary,
                     Json& result) {
  const std::vector<analysis::Errors> all =
      analysis::analyse_convergence(study, variant, convergence, summary);
  const std::vector<model::Grid> grids = convergence.grids(variant.timing.grid);
  Json levels = Json::array();
  for (std::size_t level = 0; level + 1 < grids.size(); ++level) {
    levels.push_back({{"steps", grids[level].steps()}, {"step", grids[level].largest_step()}});
  }
  Json fits;
  for (std::size_t quantity = 0; quantity < LadderLayout::strong_errors; ++quantity) {
    const auto& [means, roots, fit] = all[quantity];
    const char* name = strong_errors.at(quantity);
    for (std::size_t level = 0; level < means.size(); ++level) {
      levels[level][name] = estimate_json("mean", means[level]);
      levels[level][name]["error"] = figure(roots[level]);
    }
    fits[name] = {{"slope", estimate_json("value", fit.slope)},
                  {"order", estimate_json("value", fit.order)},
                  {"log_corrected", estimate_json("value", fit.log_corrected)},
                  {"verdict", name_of(fit.verdict)}};
  }
  for (Json& level : levels) level["weak"] = Json::object();
  fits["weak"] = Json::object();
  for (std::size_t i = 0; i < convergence.observables.size(); ++i) {
    const analysis::Errors& errors = all[LadderLayout::strong_errors + i];
    if (convergence.observables[i].is_internal) continue;
    const std::string& name = convergence.observables[i].name;
    for (std::size_t level = 0; level < errors.means.size(); ++level) {
      levels[level]["weak"][name] = estimate_json("mean", errors.means[level]);
    }
    fits["weak"][name] = {{"order", estimate_json("value", errors.fit.order)},
                          {"verdict", name_of(errors.fit.verdict)}};
  }
  result["levels"] = std::move(levels);
  result["fits"] = std::move(fits);
}

// Over all surviving paths, and in a convergence study over all grids. There a level's count is
// known as its difference from the count that it is compared with.
std::int64_t count_fallbacks(const Variant& variant, const PointSummary& summary) {
  const auto total = [&](std::size_t statistic) {
    return std::llround(summary.moments[statistic].mean * summary.moments[statistic].count);
  };
  if (!variant.convergence) {
    return total(ensemble::run_layout(variant).at_end(variant.model.observables.size() - 1));
  }
  const LadderLayout layout = ensemble::ladder_layout(*variant.convergence);
  std::int64_t other = total(LadderLayout::finest(layout.observables - 1));
  std::int64_t sum = other;
  for (std::size_t level = layout.levels; level-- > 0;) {
    const std::int64_t own = other + total(layout.at(layout.quantities() - 1, level));
    if (variant.convergence->against == model::Convergence::Against::TwiceTheSteps) other = own;
    sum += own;
  }
  return sum;
}

Json temperature_json(const model::Study& study, const Variant& variant,
                      const model::Thermometer& thermometer, std::size_t point,
                      const PointSummary& summary) {
  const analysis::Temperatures found =
      analysis::analyse_temperatures(study, variant, thermometer, point, summary);
  Json kinetic = estimate_json("mean", found.kinetic);
  if (found.at_baths) kinetic["at_baths"] = estimate_json("mean", *found.at_baths);
  for (std::size_t i = 0; i < found.by_coordinate.size(); ++i) {
    kinetic["by_coordinate"][thermometer.coordinates[i]] =
        estimate_json("mean", found.by_coordinate[i]);
  }
  if (variant.timing.outputs.intervals > 0) {
    kinetic["series"] =
        series_json(variant, summary, thermometer.observable(model::Thermometer::Instantaneous));
  }
  const auto verdict = analysis::verdict_of(found);
  return {{"target", figure(found.target)},
          {"kinetic", std::move(kinetic)},
          {"configurational", estimate_json("mean", found.configurational)},
          {"drift", estimate_json("value", found.drift)},
          {"verdict", verdict ? Json(*verdict) : Json()}};
}

}  // namespace

Json estimate_json(const char* key, Estimate estimate) {
  return {{key, figure(estimate.value)},
          {"stderr", std::isfinite(estimate.value) ? figure(estimate.standard_error) : Json()}};
}

Json point_json(const model::Sweep& sweep, std::size_t point) {
  Json values = object_for(sweep.axes().size());
  for (const model::Axis& axis : sweep.axes()) {
    if (axis.is_joined) continue;
    if (!axis.choices.empty()) {
      values[axis.key] = axis.choices[axis.position(point)].json();
      if (!axis.scales.empty()) {
        values[axis.key + ".scale"] = axis.scales[axis.position(point)].json();
      }
    } else if (axis.key == "steps") {
      values[axis.key] = std::llround(axis.value(point));
    } else {
      values[axis.key] = figure(axis.value(point));
    }
  }
  return values;
}

Json point_result(const model::Study& study, model::Purpose purpose, const Variant& variant,
                  std::size_t point, const PointSummary& summary) {
  const double failed = summary.moments[ensemble::failures].count;
  Json result = object_for(7);
  result["point"] = point_json(study.sweep, point);
  result["paths"] = summary.paths;
  result["failed"] = std::llround(failed);
  result["stopped"] = std::llround(summary.moments[ensemble::stops].count);
  if (!variant.model.constraints.empty()) result["fallbacks"] = count_fallbacks(variant, summary);
  if (purpose == model::Purpose::Converge && variant.convergence) {
    add_convergence(study, variant, *variant.convergence, summary, result);
  } else {
    if (variant.thermometer) {
      result["temperature"] =
          temperature_json(study, variant, *variant.thermometer, point, summary);
    }
    result["observables"] =
        observables_json(variant, summary, static_cast<double>(summary.paths) - failed);
  }
  return result;
}

}  // namespace stiction::io
