#include "host/commands/shared/jobs.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "host/codegen/kernel_source.hpp"
#include "host/support/limits.hpp"
#include "kernels/noise/source.hpp"

namespace stiction::commands {
namespace {

using backend::Job;
using model::Observable;
using model::Variant;
using study::Study;

Job make_job(const Study& study, const Variant& variant, std::span<const Observable> observables,
             const model::Convergence* convergence,
             std::span<const model::Sensitivity> sensitivities = {}, const Scan& scan = {}) try {
  const model::Model& model = variant.model;
  codegen::KernelSource source = codegen::generate_kernel(
      model, observables, convergence, sensitivities, study.precision, study.increments);
  if (source.operations > limits::kernel_operations) {
    study.source.fail(
        fmt::format("the model takes {} operations, and the limit is {}. Make it smaller.",
                    source.operations, limits::kernel_operations));
  }
  if (source.working_values > limits::working_values) {
    study.source.fail(
        fmt::format("a path keeps {} values (variables, observers and constants, on all levels), "
                    "and the limit is {}. Make the model smaller, or observe less.",
                    source.working_values, limits::working_values));
  }
  Job job;
  job.source = std::move(source.text);
  job.carried = source.carried;
  // The schemes and laws add a few operations for each variable to those that are printed. Noise
  // costs about as much as its random bits.
  job.cost = {static_cast<double>((source.step_operations + 2 * model.symbols.states.size()) *
                                  (1 + sensitivities.size())),
              static_cast<double>(model.symbols.noises.size() + model.filter_states()) *
                  kernel::GaussianSource<float>::steps_per_counter /
                  static_cast<double>(source.steps_per_counter),
              study.precision == model::Precision::Single};
  job.schedule = {.grids = {variant.timing.grid},
                  .outputs = std::nullopt,
                  .windows = model.observation.windows,
                  .signals = expr::Program(source.signals),
                  .parameters = model.parameter_values(),
                  .steps_per_counter = source.steps_per_counter,
                  .has_every_row = source.has_every_row};
  job.keys = study.stream_keys(model);
  job.paths = study.paths;
  const std::size_t repeats = std::max<std::size_t>(scan.values.size(), 1);
  if (variant.points.size() * repeats * source.point_constants.size() > limits::result_figures) {
    study.source.fail(fmt::format(
        "the sweep's points have more constants in all than the limit of {}. Sweep fewer values.",
        limits::result_figures));
  }
  expr::Program constants(source.point_constants);
  model::PointParameters parameters(study.sweep, model);
  for (const std::size_t point : variant.points) {
    const std::span<double> values = parameters.at(point);
    for (std::size_t i = 0; i < repeats; ++i) {
      if (!scan.values.empty()) values[scan.parameter] = scan.values[i];
      job.points.push_back(point * repeats + i);
      job.point_table.push_back(static_cast<double>(study.noise_point(point)));
      for (const double value : constants({.parameters = values})) job.point_table.push_back(value);
    }
  }
  return job;
} catch (const expr::GraphTooLarge&) {
  study::refuse_large_graph(study.source);
}

void add_variances(Job& job) {
  for (int column = 0; column < static_cast<int>(job.columns); ++column) {
    job.statistics.push_back({column, column});
  }
  job.statistics[failures].skips_missing = true;
  job.statistics[failures].counts_failed = true;
  job.statistics[failures].needs_range = true;
  job.statistics[stops].skips_missing = true;
}

}  // namespace

RunLayout run_layout(const Variant& variant) {
  return {variant.model.observation.observables.size(),
          static_cast<std::size_t>(variant.timing.outputs.count()),
          variant.model.observation.sensitivities.size()};
}

LadderLayout ladder_layout(const model::Convergence& convergence) {
  return {convergence.observables.size(), static_cast<std::size_t>(convergence.levels)};
}

Job plan_sampling(const Study& study, const Variant& variant,
                  std::span<const Observable> observables, const model::Outputs& outputs,
                  std::span<const model::Sensitivity> sensitivities, const Scan& scan) {
  const auto leaf =
      static_cast<std::int64_t>(std::min<std::uint64_t>(study.paths, kernel::leaf_paths));
  const std::int64_t most = std::min(limits::samples_per_path, limits::samples_per_leaf / leaf);
  const std::int64_t samples =
      std::max<std::int64_t>(outputs.intervals, 1) * static_cast<std::int64_t>(observables.size());
  if (samples > most) {
    study.source.at("time").fail(
        fmt::format("{} outputs of {} observables are more than the limit of {} samples a path. "
                    "Lower \"outputs\", or observe less.",
                    outputs.intervals, observables.size(), most));
  }
  Job job = make_job(study, variant, observables, nullptr, sensitivities, scan);
  job.schedule.outputs = outputs;
  job.columns =
      RunLayout{observables.size(), static_cast<std::size_t>(outputs.count()), sensitivities.size()}
          .columns();
  return job;
}

Job plan_one_grid(const Study& study, const Variant& variant, const Scan& scan) {
  const std::vector<Observable>& observables = variant.model.observation.observables;
  const RunLayout layout = run_layout(variant);
  Job job = plan_sampling(study, variant, observables, variant.timing.outputs,
                          variant.model.observation.sensitivities, scan);
  add_variances(job);
  for (std::size_t i = 0; i < observables.size(); ++i) {
    const Observable& observable = observables[i];
    for (std::size_t output = 0; output < layout.outputs; ++output) {
      job.statistics[layout.at(i, output)].skips_missing = observable.is_missing.has_value();
    }
    job.statistics[layout.at_end(i)].needs_range = true;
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
  return job;
}

Job plan_coupled_grids(const Study& study, const Variant& variant,
                       const model::Convergence& convergence) {
  const LadderLayout layout = ladder_layout(convergence);
  Job job = make_job(study, variant, convergence.observables, &convergence);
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
