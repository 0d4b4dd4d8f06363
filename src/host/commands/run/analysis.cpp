#include "host/commands/run/analysis.hpp"

#include <fmt/core.h>

#include <cmath>
#include <set>

#include "host/commands/run/curves.hpp"
#include "host/commands/run/derived.hpp"
#include "host/commands/run/rate.hpp"
#include "host/commands/shared/jobs.hpp"
#include "host/commands/shared/replicates.hpp"
#include "host/stats/trust.hpp"
#include "host/support/text.hpp"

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

// Each figure is named once, at its first such point.
class Gaps {
 public:
  explicit Gaps(const Task& task) : task_(task) {}

  void look_at(const model::Variant& variant, std::size_t point, const RunEntry& entry) {
    for (std::size_t i = 0; i < entry.observables.size(); ++i) {
      if (!is_minus_infinity(variant, entry, i)) continue;
      warn(
          "vanished-perturbation", entry.observables[i].name, point,
          "is minus infinity. On some paths a perturbation vanishes, as where a body sticks, meets "
          "a wall or is reset. Its probability is the share of the other paths.");
    }
    for (const Derived& derived : entry.derived) {
      if (!std::isfinite(derived.estimate.value)) {
        warn("derived-not-finite", derived.name, point,
             "has no value. Check its roots, logarithms and divisors, and that its observables "
             "have values on two paths or more.");
      } else if (derived.has_lost_digits) {
        warn("derived-not-finite", derived.name, point,
             "has no standard error, as an observable is tiny, or its mean is too far from that at "
             "the first sweep point. Scale it, or subtract its expected mean.");
      }
    }
  }

 private:
  void warn(const std::string& code, const std::string& name, std::size_t point,
            std::string_view words) {
    if (!named_.insert(code + name).second) return;
    task_.diagnostics.add(
        {code, fmt::format("{}{} {}", quote(name), task_.study.where_entry(point), words),
         task_.study.sweep.entry_of(point), name});
  }

  const Task& task_;
  std::set<std::string> named_;
};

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

void analyse_observables(const Ensemble& ensemble, RunEntry& entry) {
  const model::Model& model = ensemble.variant.model;
  const stats::PointSummary& summary = ensemble.summary;
  const RunLayout layout = run_layout(ensemble.variant);
  const SamplingErrors errors(ensemble);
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
    for (const std::vector<kernel::Moments>& member : summary.members)
      observed.by_record.push_back(stats::mean(member[layout.at_end(i)]).value);
    observed.rate = rate_of_arrivals(ensemble, i);
    observed.audit = Audited();
    add_derivatives(ensemble, i, observed);
    observed.series = analyse_series(ensemble, i);
    if (observable.is_exponent) {
      if (observed.probability.value_or(stats::Estimate()).value < 1) {
        observed.mean = {};
        observed.variance = observed.min = stats::none;
        observed.series.reset();
      } else {
        observed.probability.reset();
      }
    }
    entry.observables.push_back(std::move(observed));
  }
  entry.curves = analyse_curves(ensemble);
  entry.derived = analyse_derived(ensemble);
}

bool is_minus_infinity(const model::Variant& variant, const RunEntry& entry,
                       std::size_t observable) {
  return variant.model.observation.observables[observable].is_exponent &&
         entry.observables[observable].probability;
}

result::Entries run_observed(const Task& task, Summarise summarise) {
  shift_products(task);
  result::Entries entries = run_entries(task, summarise);
  if (entries.empty() || task.engine.runs_a_shard()) return entries;
  Gaps gaps(task);
  for (const model::Variant& variant : task.study.variants) {
    for (const std::size_t point : variant.points) {
      const auto& entry = dynamic_cast<const RunEntry&>(*entries[task.study.sweep.entry_of(point)]);
      if (entry.failed < entry.paths) gaps.look_at(variant, point, entry);
    }
  }
  return entries;
}

}  // namespace stiction::commands
