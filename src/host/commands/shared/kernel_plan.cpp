#include "host/commands/shared/kernel_plan.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "host/model/sobol.hpp"
#include "host/support/limits.hpp"
#include "kernels/noise/source.hpp"

namespace stiction::commands {

KernelPlan::KernelPlan(const study::Study& study, const model::Model& model,
                       std::span<const model::Observable> observables, const Kind& kind) try
    : study_(study),
      source_(codegen::generate_kernel(
          model, observables, kind.convergence, kind.sensitivities, kind.precision, kind.increments,
          kind.uses_sobol,
          kind.has_curves ? model.observation.curves : std::span<const model::Curve>())),
      uses_sobol_(kind.uses_sobol),
      has_curves_(kind.has_curves) {
  if (source_.operations > limits::kernel_operations) {
    study.source.fail(
        fmt::format("the model takes {} operations, and the limit is {}. Make it smaller.",
                    source_.operations, limits::kernel_operations));
  }
  if (source_.working_values > limits::working_values) {
    study.source.fail(
        fmt::format("a path keeps {} values (variables, observers and constants, on all levels), "
                    "and the limit is {}. Make the model smaller, or observe less.",
                    source_.working_values, limits::working_values));
  }
  // The schemes and laws add a few operations for each variable to those that are printed. Noise
  // costs about as much as its random bits.
  cost_ = {static_cast<double>((source_.step_operations + 2 * model.symbols.states.size()) *
                               (1 + kind.sensitivities.size())),
           static_cast<double>(model.symbols.noises.size() + model.filter_states()) *
                   kernel::GaussianSource<float>::steps_per_counter /
                   static_cast<double>(source_.steps_per_counter) +
               static_cast<double>(model.further_variates()),
           kind.precision == model::Precision::Single};
  if (!has_curves_) return;
  for (const model::Curve& curve : model.observation.curves)
    cost_.operations += curve.operations_per_step();
} catch (const expr::GraphTooLarge&) {
  study::refuse_large_graph(study.source);
}

backend::Job KernelPlan::job(const model::Model& model, const model::Grid& grid,
                             std::span<const std::size_t> points, std::size_t repeats,
                             const Adjust& adjust) const {
  if (points.size() * repeats * source_.point_constants.size() > limits::result_figures) {
    study_.source.fail(fmt::format(
        "the sweep's points have more constants in all than the limit of {}. Sweep fewer values.",
        limits::result_figures));
  }
  backend::Job job;
  job.source = source_.text;
  job.carried = source_.carried;
  job.cost = cost_;
  job.schedule = {.grids = {grid},
                  .outputs = std::nullopt,
                  .windows = model.observation.windows,
                  .signals = expr::Program(source_.signals),
                  .parameters = model.parameter_values(),
                  .steps_per_counter = source_.steps_per_counter,
                  .has_every_row = source_.has_every_row};
  job.keys = study_.stream_keys(model);
  if (uses_sobol_) {
    job.schedule.knots = model::knots_of(model, grid);
    std::ranges::copy(model::sobol_table(study_, model, grid), std::back_inserter(job.keys));
  }
  for (const model::Curve& curve : model.observation.curves) {
    if (has_curves_)
      std::ranges::copy(curve.settings(grid), std::back_inserter(job.curve_settings));
  }
  job.paths = study_.paths;
  expr::Program constants(source_.point_constants);
  model::PointParameters parameters(study_.sweep, model);
  for (std::size_t place = 0; place < points.size(); ++place) {
    const std::span<double> values = parameters.at(points[place]);
    for (std::size_t i = 0; i < repeats; ++i) {
      if (adjust) adjust(place, i, values);
      job.points.push_back(points[place] * repeats + i);
      job.point_table.push_back(static_cast<double>(study_.noise_point(points[place])));
      for (const double value : constants({.parameters = values})) job.point_table.push_back(value);
    }
  }
  return job;
}

}  // namespace stiction::commands
