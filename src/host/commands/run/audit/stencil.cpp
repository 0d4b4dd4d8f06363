#include "host/commands/run/audit/stencil.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "host/commands/run/audit/rounding.hpp"
#include "host/stats/trust.hpp"

namespace stiction::commands {
namespace {

constexpr double first_spacing = 1.0 / 32;

// The weights give four times the spacing times the slope, and times that on twice the spacing
// less the slope.
struct StencilShape {
  std::array<double, 4> places;
  CoupledRuns::Weights slope;
  CoupledRuns::Weights change;
};

const StencilShape& shape_of(Stencil stencil) {
  static const StencilShape central{
      {1, -1, 2, -2}, {{0, 2}, {1, -2}}, {{0, -2}, {1, 2}, {2, 1}, {3, -1}}};
  static const StencilShape one_sided{
      {0, 1, 2, 4}, {{0, -6}, {1, 8}, {2, -2}}, {{0, 3}, {1, -8}, {2, 6}, {3, -1}}};
  return stencil.is_one_sided != 0 ? one_sided : central;
}

std::size_t offset_of(const model::Sensitivity& sensitivity) {
  return static_cast<std::size_t>(sensitivity.variables[0].index());
}

// The kernel checks the others.
std::vector<expr::Expr> conditions_on_parameters(const model::Model& model) {
  std::vector<expr::Expr> conditions;
  for (const model::Requirement& requirement : model.requirements) {
    if (requirement.holds.depends_only_on(expr::on::point)) conditions.push_back(requirement.holds);
  }
  return conditions;
}

}  // namespace

KernelPlan difference_kernel(const study::Study& study, const model::Variant& variant) {
  return {study, variant.model, variant.model.observation.observables, {}};
}

StencilChoice::StencilChoice(const study::Study& study, const model::Variant& variant,
                             const KernelPlan& kernel)
    : variant_(variant),
      parameters_(study.sweep, variant.model),
      requirements_(conditions_on_parameters(variant.model)),
      constants_(kernel.source().point_constants) {}

double StencilChoice::scale(const model::Sensitivity& sensitivity,
                            std::span<const double> values) const {
  const model::Grid& grid = variant_.timing.grid;
  if (!sensitivity.value) {
    double first_event = grid.end();
    for (const double time : variant_.model.observation.windows)
      first_event = std::min(first_event, time);
    return first_event - grid.start();
  }
  const double size = std::abs(expr::evaluate(
      *sensitivity.value,
      {.parameters = values, .time = grid.start(), .draws = median_draws(variant_.model)}));
  return size > 0 && std::isfinite(size) ? size : 1;
}

bool StencilChoice::allows(std::span<double> values, std::size_t offset, double shift) {
  const auto undefined = [&] {
    return std::ranges::count_if(constants_({.parameters = values}),
                                 [](double value) { return std::isnan(value); });
  };
  const auto undefined_anyway = undefined();
  const double unshifted = std::exchange(values[offset], shift);
  const bool holds = undefined() <= undefined_anyway &&
                     std::ranges::count(requirements_({.parameters = values}), 0.0) == 0;
  values[offset] = unshifted;
  return holds;
}

std::optional<Stencil> StencilChoice::at(std::size_t point, std::size_t sensitivity,
                                         std::uint64_t quarterings) {
  const model::Sensitivity& wanted = variant_.model.observation.sensitivities[sensitivity];
  const std::span<double> values = parameters_.at(point);
  const double spacing =
      std::ldexp(first_spacing * scale(wanted, values), -2 * static_cast<int>(quarterings));
  for (const Stencil stencil : {Stencil{spacing, 0}, Stencil{spacing, 1}, Stencil{-spacing, 1}}) {
    const auto is_allowed = [&](double place) {
      return !wanted.value || allows(values, offset_of(wanted), place * stencil.spacing);
    };
    if (std::ranges::all_of(shape_of(stencil).places, is_allowed)) return stencil;
  }
  return std::nullopt;
}

DifferenceJob::DifferenceJob(const model::Variant& variant, const KernelPlan& kernel,
                             std::size_t sensitivity, std::span<const std::size_t> points,
                             std::span<const Stencil> stencils, backend::Job& job) {
  const StencilShape& shape = shape_of(stencils[0]);
  const model::Sensitivity& wanted = variant.model.observation.sensitivities[sensitivity];
  model::Model model = variant.model;
  std::vector<backend::Job> shifted;
  for (const double place : shape.places) {
    model::Grid grid = variant.timing.grid;
    KernelPlan::Adjust adjust;
    if (wanted.value) {
      // The time tables are made from the model's values.
      model.symbols.parameters[offset_of(wanted)].value = place * stencils[0].spacing;
      adjust = [&](std::size_t i, std::size_t /*repeat*/, std::span<double> values) {
        values[offset_of(wanted)] = place * stencils[i].spacing;
      };
    } else {
      grid = grid.started_at(grid.start() + place * stencils[0].spacing);
      model.set_finest_grid(grid);
    }
    shifted.push_back(kernel.job(model, grid, points, 1, adjust));
    shifted.back().schedule.outputs = {0, 0, grid.steps()};
  }
  const std::vector<model::Observable>& observables = model.observation.observables;
  CoupledRuns runs(std::move(shifted), observables.size());
  for (std::size_t i = 0; i < observables.size() && !observables[i].is_internal; ++i) {
    const Measure mean{Measure::Kind::Mean, i, observables[i].is_missing.has_value()};
    slopes_.push_back(runs.add_difference(mean, shape.slope));
    truncations_.push_back(runs.add_difference(mean, shape.change));
  }
  job = runs.finish();
}

Slope DifferenceJob::read(std::size_t observable, Stencil stencil,
                          const stats::PointSummary& summary) const {
  const auto over = [&](const RunDifference& difference, double length) {
    const auto [value, error] = difference.estimate(summary);
    return stats::Estimate{value / length, error / std::abs(length)};
  };
  // Twice the spacing has four times the error.
  return {over(slopes_[observable], 4 * stencil.spacing),
          over(truncations_[observable], 3 * 4 * stencil.spacing),
          stats::has_heavy_tail(slopes_[observable].by_path(summary))};
}

}  // namespace stiction::commands
