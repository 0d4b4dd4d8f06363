#include "host/commands/run/audit/stencil.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "host/expr/smoothness.hpp"
#include "host/model/equations.hpp"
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

// What changes its sign where the equations switch at a given time.
std::vector<expr::Expr> timed_switches(const model::Model& model) {
  std::vector<expr::Expr> terms = coefficients_of(model);
  for (const model::Tracker& tracker : model.observation.trackers) terms.push_back(tracker.input);
  std::vector<expr::Expr> sides;
  for (const expr::Expr node : expr::postorder(terms)) {
    if (!expr::may_jump(node) || !node.depends_on(expr::on::time) ||
        !node.depends_only_on(expr::on::path | expr::on::time)) {
      continue;
    }
    sides.push_back(info(node.op()).arity == 1 ? node.operand(0)
                                               : node.operand(0) - node.operand(1));
  }
  return sides;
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
      constants_(kernel.source().point_constants),
      switches_(timed_switches(variant.model)) {}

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
      {.parameters = values, .time = grid.start(), .draws = variant_.model.median_draws()}));
  return size > 0 && std::isfinite(size) ? size : 1;
}

// It is one if it moves a switch as fast as the time does.
bool StencilChoice::is_time_of_switch(std::size_t sensitivity, std::span<double> values) {
  const model::Sensitivity& wanted = variant_.model.observation.sensitivities[sensitivity];
  if (!wanted.value || switches_.size() == 0) return false;
  const model::Grid& grid = variant_.timing.grid;
  const double time = std::lerp(grid.start(), grid.end(), 0.382);
  const double nudge = grid.smallest_step() / 1000;
  const std::vector<double> draws = variant_.model.median_draws();
  const auto sides = [&](double later, double shift) {
    const double unshifted = std::exchange(values[offset_of(wanted)], shift);
    const auto found = switches_({.parameters = values, .time = time + later, .draws = draws});
    values[offset_of(wanted)] = unshifted;
    return std::vector(found.begin(), found.end());
  };
  const std::vector<double> own = sides(0, 0);
  const std::vector<double> later = sides(nudge, 0);
  const std::vector<double> shifted = sides(0, nudge);
  for (std::size_t i = 0; i < own.size(); ++i) {
    if (std::abs(std::abs((shifted[i] - own[i]) / (later[i] - own[i])) - 1) < 0.01) return true;
  }
  return false;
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

std::optional<Stencil> StencilChoice::at(std::size_t point, std::size_t sensitivity, int level) {
  const model::Sensitivity& wanted = variant_.model.observation.sensitivities[sensitivity];
  const std::span<double> values = parameters_.at(point);
  double spacing = std::ldexp(first_spacing * scale(wanted, values), -2 * level);
  if (is_time_of_switch(sensitivity, values)) {
    // A switch moves in whole steps, and at the finest by one.
    const double step = variant_.timing.grid.largest_step();
    if (level > 0 && spacing < step / 4) return std::nullopt;
    spacing = step * std::max(std::round(spacing / step), 1.0);
  }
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
  const kernel::Moments& by_path = slopes_[observable].by_path(summary);
  const double farthest = std::max(by_path.greatest - by_path.mean, by_path.mean - by_path.least);
  // Twice the spacing has four times the error.
  return {over(slopes_[observable], 4 * stencil.spacing),
          over(truncations_[observable], 3 * 4 * stencil.spacing), stats::has_heavy_tail(by_path),
          by_path.count, farthest > 0 ? stats::variance(by_path) / farthest / farthest : 1};
}

}  // namespace stiction::commands
