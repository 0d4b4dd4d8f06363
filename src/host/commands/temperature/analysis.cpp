#include "host/commands/temperature/analysis.hpp"

#include <algorithm>
#include <array>

#include "host/commands/run/analysis.hpp"
#include "host/commands/shared/jobs.hpp"
#include "host/commands/shared/replicates.hpp"
#include "host/commands/temperature/observables.hpp"
#include "host/expr/evaluate.hpp"

namespace stiction::commands {
namespace {

using kernel::Moments;
using stats::Estimate;

constexpr double tolerated_miss = 0.02;
constexpr double significant = 3;
constexpr double diverged = 10;  // times the target

// By the delta method. A divisor that is not clearly positive gives no ratio.
Estimate ratio_of_means(const Ensemble& ensemble, std::size_t top, std::size_t bottom,
                        std::size_t covariance) {
  const SamplingErrors errors(ensemble);
  const Moments& above = ensemble.summary.moments[top];
  const Moments& below = ensemble.summary.moments[bottom];
  const Moments& both = ensemble.summary.moments[covariance];
  const Estimate divisor = errors.mean(bottom);
  if (!(divisor.value > 0) || divisor.value <= significant * divisor.standard_error) return {};
  const double ratio = above.mean / below.mean;
  const double spread = stats::variance(above) - 2 * ratio * stats::covariance(both) +
                        ratio * ratio * stats::variance(below);
  const Estimate plain{ratio, std::sqrt((spread < 0 ? 0 : spread) / above.count) / below.mean};
  return reported(errors.of(plain, [&](const SamplingErrors::Replicate& replicate) {
    return replicate(top).count / above.count *
           (replicate(top).mean - ratio * replicate(bottom).mean) / below.mean;
  }));
}

// Its bias is not known yet.
Temperature unaudited(Estimate estimate) { return {estimate, Estimate()}; }

}  // namespace

Temperatures analyse_temperatures(const Ensemble& ensemble) {
  const model::Variant& variant = ensemble.variant;
  const auto& added = std::any_cast<const TemperatureObservables&>(variant.command_data);
  const RunLayout layout = run_layout(variant);
  const auto column = [&](std::size_t figure) { return layout.at_end(added.observable(figure)); };
  const auto estimate = [&](std::size_t figure) {
    Estimate found = SamplingErrors(ensemble).mean(column(figure));
    if (!variant.model.is_random()) found.standard_error = 0;
    return reported(found);
  };
  model::PointParameters parameters(ensemble.study.sweep, variant.model);
  expr::Program settings(std::array{added.target, added.is_equilibrium});
  const std::span<const double> values = settings({.parameters = parameters.at(ensemble.point)});

  Temperatures temperatures;
  temperatures.target = std::isfinite(values[0]) ? values[0] : stats::none;
  temperatures.kinetic = unaudited(estimate(TemperatureObservables::Kinetic));
  for (std::size_t i = 0; i < added.coordinates.size(); ++i) {
    const std::size_t own = TemperatureObservables::FirstCoordinate + i;
    temperatures.by_coordinate.push_back(
        {added.coordinates[i],
         unaudited(variant.model.dynamics.constraints.empty()
                       ? estimate(own)
                       : ratio_of_means(ensemble, column(own),
                                        column(own + added.coordinates.size()),
                                        layout.covariance(1 + i)))});
  }
  if (values[1] == 0 && std::isfinite(values[0])) {
    temperatures.at_baths = unaudited(estimate(TemperatureObservables::AtBaths));
  }
  temperatures.configurational =
      unaudited(ratio_of_means(ensemble, column(TemperatureObservables::SquaredSlope),
                               column(TemperatureObservables::Laplacian), layout.covariance(0)));
  temperatures.drift = estimate(TemperatureObservables::Drift);
  temperatures.series =
      analyse_series(ensemble, added.observable(TemperatureObservables::Instantaneous));
  temperatures.verdict = verdict_of(temperatures, added.span);
  return temperatures;
}

std::vector<Measure> temperature_measures(const model::Variant& variant) {
  using Figure = TemperatureObservables;
  const auto& added = std::any_cast<const TemperatureObservables&>(variant.command_data);
  std::vector<Measure> all{{.observable = added.observable(Figure::Kinetic)},
                           {.observable = added.observable(Figure::SquaredSlope),
                            .divisor = added.observable(Figure::Laplacian)},
                           {.observable = added.observable(Figure::AtBaths)}};
  for (std::size_t i = 0; i < added.coordinates.size(); ++i) {
    all.push_back({.observable = added.observable(Figure::FirstCoordinate + i)});
    if (!variant.model.dynamics.constraints.empty())
      all.back().divisor = all.back().observable + added.coordinates.size();
  }
  return all;
}

void store_temperature_biases(std::span<const Refinement> found, result::Entry& entry) {
  Temperatures& own = dynamic_cast<TemperatureEntry&>(entry).temperature;
  std::vector<Temperature*> all{&own.kinetic, &own.configurational,
                                own.at_baths ? &*own.at_baths : nullptr};
  for (CoordinateTemperature& coordinate : own.by_coordinate) all.push_back(&coordinate.estimate);
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (all[i] != nullptr) all[i]->bias = found[i].bias_of(*all[i]);
  }
}

std::string verdict_of(const Temperatures& temperatures, double span) {
  const Estimate judged = temperatures.judged();
  if (!std::isfinite(judged.value) || !std::isfinite(judged.standard_error)) return "";
  const bool has_target = std::isfinite(temperatures.target);
  const double allowed = tolerated_miss * (has_target ? temperatures.target : judged.value);
  const auto counts = [&](double gap, double standard_error) {
    return std::abs(gap) > std::max(allowed, significant * standard_error);
  };
  if (counts(temperatures.drift.value * span, temperatures.drift.standard_error * span)) {
    return "drifting";
  }
  if (!has_target) return "";
  // A run that diverges has an error bar as large as its mean.
  if (judged.value > diverged * temperatures.target && temperatures.target > 0) return "hot";
  if (!counts(judged.value - temperatures.target, judged.standard_error)) return "holds";
  return judged.value > temperatures.target ? "hot" : "cold";
}

}  // namespace stiction::commands
