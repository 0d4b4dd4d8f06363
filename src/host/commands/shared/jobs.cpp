#include "host/commands/shared/jobs.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "host/commands/shared/kernel_plan.hpp"
#include "host/commands/shared/replicates.hpp"
#include "host/support/limits.hpp"

namespace stiction::commands {
namespace {

using backend::Job;
using model::Observable;
using model::Variant;
using study::Study;

Job make_job(const Study& study, const Variant& variant, std::span<const Observable> observables,
             KernelPlan::Kind kind, const Scan& scan = {}) {
  kind.precision = study.precision;
  kind.increments = study.increments;
  kind.uses_sobol = study.replicates > 0;
  const KernelPlan kernel(study, variant.model, observables, kind);
  return kernel.job(variant.model, variant.timing.grid, variant.points,
                    std::max<std::size_t>(scan.values.size(), 1),
                    [&](std::size_t /*place*/, std::size_t repeat, std::span<double> values) {
                      if (!scan.values.empty()) values[scan.parameter] = scan.values[repeat];
                    });
}

void add_variances(Job& job) {
  for (int column = 0; column < static_cast<int>(job.columns); ++column) {
    job.statistics.push_back({column, column});
  }
  job.statistics[failures] = failure_statistic;
  job.statistics[stops].skips_missing = true;
}

void require_few_samples(const Study& study, std::size_t observables,
                         const model::Outputs& outputs) {
  const auto leaf =
      static_cast<std::int64_t>(std::min<std::uint64_t>(study.paths, kernel::leaf_paths));
  const std::int64_t most = std::min(limits::samples_per_path, limits::samples_per_leaf / leaf);
  const std::int64_t samples =
      std::max<std::int64_t>(outputs.intervals, 1) * static_cast<std::int64_t>(observables);
  if (samples > most) {
    study.source.at("time").fail(
        fmt::format("{} outputs of {} observables are more than the limit of {} samples a path. "
                    "Lower \"outputs\", or observe less.",
                    outputs.intervals, observables, most));
  }
}

// Their shifts are set before the run.
void add_products(const model::Derivation& derivation, const RunLayout& layout, Job& job) {
  for (const auto& [first, second, factors] : derivation.products) {
    job.contrasts.push_back({.of = kernel::Contrast::Of::Product,
                             .to = static_cast<int>(layout.product(job.contrasts.size())),
                             .terms = 2,
                             .factors = factors,
                             .columns = {static_cast<int>(layout.at_end(first)),
                                         static_cast<int>(layout.at_end(second))}});
  }
  const std::size_t first = job.statistics.size();
  job.statistics.resize(first + derivation.pairs.size());
  for (const auto& [pair, place] : derivation.pairs) {
    job.statistics[first + place] = {static_cast<int>(layout.product(pair.first)),
                                     static_cast<int>(layout.product(pair.second))};
  }
}

// Where paths stop, each bin of a density is divided by its last cell.
void add_density_ratios(const model::Observation& observation, Job& job) {
  auto first = static_cast<int>(RunLayout::curve_cell(0));
  for (const model::Curve& curve : observation.curves) {
    const auto bins = static_cast<int>(curve.size());
    for (int bin = 0; observation.stop && bin < bins; ++bin)
      job.statistics.push_back({first + bin, first + bins});
    first += static_cast<int>(curve.cells());
  }
}

}  // namespace

RunLayout run_layout(const Variant& variant) {
  return {variant.model.observation.observables.size(),
          static_cast<std::size_t>(variant.timing.outputs.count()),
          variant.model.observation.tangents().size(), variant.model.observation.curve_cells(),
          variant.model.observation.derivation.products.size()};
}

LadderLayout ladder_layout(const model::Convergence& convergence) {
  return {convergence.observables.size(), static_cast<std::size_t>(convergence.levels)};
}

Job job_of_point(const Job& job, std::size_t place, const std::string& stream) {
  Job own = job;
  const std::size_t row = job.point_table.size() / job.points.size();
  const double* first = job.point_table.data() + place * row;
  own.point_table = std::vector(first, first + row);
  own.points = std::vector{job.points[place]};
  for (kernel::u64& key : own.keys) key = model::stream_key(key, stream);
  return own;
}

Job plan_sampling(const Study& study, const Variant& variant,
                  std::span<const Observable> observables, const model::Outputs& outputs) {
  require_few_samples(study, observables.size(), outputs);
  Job job = make_job(study, variant, observables, {});
  job.schedule.outputs = outputs;
  job.columns = RunLayout{observables.size(), static_cast<std::size_t>(outputs.count())}.columns();
  return job;
}

Job plan_one_grid(const Study& study, const Variant& variant, const Scan& scan) {
  const model::Observation& observation = variant.model.observation;
  const std::vector<Observable>& observables = observation.observables;
  const RunLayout layout = run_layout(variant);
  require_few_samples(study, observables.size(), variant.timing.outputs);
  Job job = make_job(study, variant, observables,
                     {.sensitivities = observation.tangents(), .has_curves = true}, scan);
  job.schedule.outputs = variant.timing.outputs;
  job.columns = layout.columns();
  add_variances(job);
  for (std::size_t i = 0; i < observables.size(); ++i) {
    const Observable& observable = observables[i];
    for (std::size_t output = 0; output < layout.outputs; ++output) {
      job.statistics[layout.at(i, output)].skips_missing = observable.is_missing.has_value();
    }
    job.statistics[layout.at_end(i)].needs_range = true;
    for (std::size_t k = 0; k < layout.sensitivities; ++k)
      job.statistics[layout.tangent(i, k)].needs_range = true;
    if (!observable.is_tallied()) continue;
    backend::Tally tally{.column = static_cast<int>(layout.at_end(i)),
                         .wants_bins = !observable.quantiles.empty()};
    for (const double edge : observable.histogram_edges) {
      tally.edges.push_back(kernel::key_of(edge));
    }
    // The last bin holds its upper edge too.
    if (!tally.edges.empty()) ++tally.edges.back();
    job.tallies.push_back(std::move(tally));
  }
  for (const auto& [first, second] : variant.model.observation.covariances) {
    job.statistics.push_back(
        {static_cast<int>(layout.at_end(first)), static_cast<int>(layout.at_end(second))});
  }
  add_products(observation.derivation, layout, job);
  add_density_ratios(observation, job);
  add_replicates(study, job);
  return job;
}

Job plan_coupled_grids(const Study& study, const Variant& variant,
                       const model::Convergence& convergence) {
  const LadderLayout layout = ladder_layout(convergence);
  Job job = make_job(study, variant, convergence.observables, {.convergence = &convergence});
  job.schedule.grids = convergence.grids(variant.timing.grid);
  if (job.schedule.span_unit() * static_cast<std::int64_t>(job.schedule.row_size()) >
      limits::samples_per_leaf) {
    study.source.fail(
        "the model has too many expressions of time for so many levels. Use fewer \"levels\".");
  }
  job.moment = convergence.moment;
  job.columns = layout.columns();
  add_variances(job);
  job.statistics.resize(layout.statistics());
  for (std::size_t quantity = 0; quantity < layout.quantities(); ++quantity) {
    const std::size_t observable = quantity - LadderLayout::strong_errors;
    const bool may_be_missing =
        quantity >= LadderLayout::strong_errors && convergence.observables[observable].is_missing;
    if (may_be_missing) job.statistics[LadderLayout::finest(observable)].skips_missing = true;
    for (std::size_t finer = 0; finer < layout.levels; ++finer) {
      job.statistics[layout.at(quantity, finer)].skips_missing = may_be_missing;
      for (std::size_t coarser = 0; coarser < finer; ++coarser) {
        job.statistics[layout.between(quantity, coarser, finer)] = {
            static_cast<int>(layout.at(quantity, coarser)),
            static_cast<int>(layout.at(quantity, finer)), may_be_missing};
      }
    }
  }
  return job;
}

std::vector<Job> plan_variants(const Study& study, std::size_t (*figures)(const Variant&),
                               const std::function<Job(const Variant&)>& plan) {
  std::size_t all = 0;
  for (const Variant& variant : study.variants) all += variant.points.size() * figures(variant);
  if (all > limits::result_figures) {
    study.source.fail(
        fmt::format("the result would hold about {} numbers, and the limit is {}. Lower "
                    "\"outputs\", sweep fewer values, or observe less.",
                    all, limits::result_figures));
  }
  std::vector<Job> jobs;
  for (const Variant& variant : study.variants) jobs.push_back(plan(variant));
  return jobs;
}

}  // namespace stiction::commands
