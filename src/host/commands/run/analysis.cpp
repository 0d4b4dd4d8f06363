#include "host/commands/run/analysis.hpp"

#include "host/commands/run/rate.hpp"
#include "host/commands/shared/jobs.hpp"
#include "host/commands/shared/replicates.hpp"
#include "host/stats/trust.hpp"

namespace stiction::commands {
namespace {

void add_distribution(const model::Observable& observable, const stats::Counts& counts,
                      Observed& observed) {
  if (!observable.histogram_edges.empty()) {
    const std::vector<std::int64_t> all(counts.histogram.begin(), counts.histogram.end());
    observed.histogram = std::make_unique<Histogram>(Histogram{
        observable.histogram_edges, {all.begin() + 1, all.end() - 1}, all.front(), all.back()});
  }
  const std::vector<stats::Quantile> quantiles = counts.sketch.quantiles(observable.quantiles);
  for (std::size_t i = 0; i < quantiles.size(); ++i) {
    observed.quantiles.push_back(
        {observable.quantiles[i], quantiles[i].value, quantiles[i].resolution});
  }
}

// Those by differences are filled in later.
void add_derivatives(const Ensemble& ensemble, std::size_t observable, Observed& observed) {
  const model::Observation& observation = ensemble.variant.model.observation;
  for (const model::Sensitivity& sensitivity : observation.sensitivities) {
    Derivative own{sensitivity.name, {}, Derivative::Method::Difference};
    if (!observation.observables[observable].jumps) {
      const std::size_t column =
          run_layout(ensemble.variant).tangent(observable, observed.sensitivities.size());
      own = {sensitivity.name, reported(SamplingErrors(ensemble).mean(column)),
             Derivative::Method::Pathwise, stats::has_heavy_tail(ensemble.summary.moments[column])};
    }
    observed.sensitivities.push_back(std::move(own));
  }
}

}  // namespace

std::unique_ptr<Series> analyse_series(const Ensemble& ensemble, std::size_t observable) {
  const model::Timing& timing = ensemble.variant.timing;
  if (timing.outputs.intervals == 0) return nullptr;
  const RunLayout layout = run_layout(ensemble.variant);
  const SamplingErrors errors(ensemble);
  auto series = std::make_unique<Series>();
  for (std::size_t output = 0; output < layout.outputs; ++output) {
    const kernel::Moments& moments = ensemble.summary.moments[layout.at(observable, output)];
    series->t.push_back(timing.grid.time(timing.outputs.point(static_cast<std::int64_t>(output))));
    series->mean.push_back(stats::mean(moments).value);
    series->standard_error.push_back(errors.mean(layout.at(observable, output)).standard_error);
    series->variance.push_back(stats::variance(moments));
  }
  return series;
}

std::vector<Observed> analyse_observables(const Ensemble& ensemble) {
  const model::Model& model = ensemble.variant.model;
  const stats::PointSummary& summary = ensemble.summary;
  const RunLayout layout = run_layout(ensemble.variant);
  const SamplingErrors errors(ensemble);
  std::vector<Observed> all;
  std::size_t tally = 0;
  for (std::size_t i = 0; i < layout.observables && !model.observation.observables[i].is_internal;
       ++i) {
    const model::Observable& observable = model.observation.observables[i];
    const kernel::Moments& moments = summary.moments[layout.at_end(i)];
    Observed observed{observable.name, reported(errors.mean(layout.at_end(i))),
                      stats::variance(moments)};
    if (moments.count > 0) {
      observed.min = moments.least;
      observed.max = moments.greatest;
    }
    if (model.is_event(observable.value) && moments.count > 1) {
      observed.mean = errors.probability(layout.at_end(i));
      observed.interval = errors.interval(layout.at_end(i));
    }
    if (observable.is_missing) observed.probability = errors.presence(layout.at_end(i));
    if (observable.is_tallied()) add_distribution(observable, summary.counts[tally++], observed);
    observed.rate = rate_of_arrivals(ensemble, i);
    observed.audit = Audited();
    add_derivatives(ensemble, i, observed);
    observed.series = analyse_series(ensemble, i);
    all.push_back(std::move(observed));
  }
  return all;
}

}  // namespace stiction::commands
