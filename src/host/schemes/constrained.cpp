#include "host/schemes/constrained.hpp"

#include <fmt/core.h>

#include "host/expr/derivative.hpp"
#include "host/expr/smoothness.hpp"
#include "host/model/equations.hpp"
#include "host/schemes/projection.hpp"
#include "host/schemes/stochastic.hpp"
#include "host/support/place.hpp"
#include "host/support/text.hpp"

namespace stiction::schemes {

using namespace model;

namespace {

ConstraintFrame frame_of(const Request& request) {
  const Model& model = request.model();
  if (!request.options.metric) return {model, metric_of(model)};
  ConstraintFrame frame(model, [metric = *request.options.metric](const Vector& covector) {
    return metric * covector;
  });
  for (const Law& law : model.dynamics.laws) {
    for (const std::size_t state : law.on) {
      for (std::size_t k = 0; k < frame.count(); ++k) {
        if (frame.direction(k)[state].is(0)) continue;
        throw InputError(
            within(request.place, "metric"),
            fmt::format(
                "this metric lets a constraint move {}, which has a law. Uncouple that variable.",
                quote(model.symbols.states[state])));
      }
    }
  }
  return frame;
}

std::vector<Vector> noise_columns(const Model& model) {
  std::vector<Vector> columns;
  for (const SparseVector& column : model.dynamics.noise) {
    columns.push_back(dense(column, model.symbols.states.size(), model.constant(0)));
  }
  return columns;
}

void add_to(Vector& sum, Expr factor, const Vector& term) {
  for (const auto& [i, value] : sparse(term)) {
    sum[i] = expr::plus(sum[i], expr::times(factor, value));
  }
}

// The multipliers that keep the path on the surface against its curvature, for each unit of time.
Vector ito_multipliers(const Model& model, const ConstraintFrame& frame) {
  Vector rates(frame.count(), model.constant(0));
  for (const Vector& column : noise_columns(model)) {
    const Vector motion = frame.tangent(column);
    for (std::size_t k = 0; k < frame.count(); ++k) {
      rates[k] = expr::minus(
          rates[k],
          expr::times(model.constant(0.5), expr::dot(motion, frame.hessian_times(k, motion))));
    }
  }
  return frame.multipliers_for(rates);
}

Vector multipliers_of_step(const Model& model, const ConstraintFrame& frame) {
  Vector multipliers = frame.cancelling(increments(model, Calculus::Ito));
  add_to(multipliers, model.step_size(), ito_multipliers(model, frame));
  return multipliers;
}

// A normal taken after the step has turned with the noise, and the multiplier is of the noise's
// size too. Their product does not average out.
Vector spurious_drift(const Model& model, const ConstraintFrame& frame, Normal normal) {
  Vector turned(model.symbols.states.size(), model.constant(0));
  for (const Vector& column :
       normal == Normal::Old ? std::vector<Vector>() : noise_columns(model)) {
    const Vector multipliers = frame.cancelling(column);
    const Vector motion = normal == Normal::Nearest ? frame.tangent(column) : column;
    for (std::size_t k = 0; k < frame.count(); ++k) {
      add_to(turned, multipliers[k], frame.hessian_times(k, motion));
    }
  }
  return frame.tangent(frame.raised(turned));
}

// The scheme's limit, less the equation that the model's own metric projects.
void compare_limits(const Request& request, const ConstraintFrame& frame, Normal normal,
                    Stepper& stepper) {
  const Model& model = request.model();
  const bool has_own_metric = request.options.metric.has_value();
  if (normal == Normal::Old && !has_own_metric) return;
  const Expr one = model.constant(1);
  const Vector drift = drift_in(model, Calculus::Ito);
  Vector drift_gap = spurious_drift(model, frame, normal);
  Vector noise_gap{model.constant(0)};
  Expr variance = model.constant(0);
  const ConstraintFrame wanted(model, metric_of(model));
  for (const Vector& column : noise_columns(model)) {
    variance = expr::plus(variance, expr::dot(column, column));
    if (!has_own_metric) continue;
    Vector gap = frame.tangent(column);
    add_to(gap, -one, wanted.tangent(column));
    noise_gap.push_back(length(gap));
  }
  if (has_own_metric) {
    add_to(drift_gap, one, frame.pushed(frame.tangent(drift), ito_multipliers(model, frame)));
    add_to(drift_gap, -one, wanted.pushed(wanted.tangent(drift), ito_multipliers(model, wanted)));
  }
  Expr drift_size = length(drift);
  for (std::size_t k = 0; k < frame.count(); ++k) {
    drift_size = drift_size + variance * frame.curvature(k);
  }
  stepper.limit_gap = {length(drift_gap), drift_size, length(noise_gap),
                       call(expr::Op::Sqrt, variance), has_own_metric};
}

void prepare_projection(const Request& request, Normal normal, Stepper& stepper) {
  const ConstraintFrame frame = frame_of(request);
  stepper.routines.push_back(
      euler_prediction(request.model(), increments(request.model(), Calculus::Ito)));
  add_projection(request.model(), request.place, frame, normal, stepper);
  compare_limits(request, frame, normal, stepper);
}

}  // namespace

void prepare_project_old_normal(const Request& request, Stepper& stepper) {
  prepare_projection(request, Normal::Old, stepper);
}

void prepare_project_nearest(const Request& request, Stepper& stepper) {
  prepare_projection(request, Normal::Nearest, stepper);
}

void prepare_project_predicted_normal(const Request& request, Stepper& stepper) {
  prepare_projection(request, Normal::Predicted, stepper);
}

void prepare_tangent_euler(const Request& request, Stepper& stepper) {
  const Model& model = request.model();
  const ConstraintFrame frame = frame_of(request);
  const Vector multipliers = multipliers_of_step(model, frame);
  stepper.routines.push_back(
      euler_prediction(model, frame.pushed(increments(model, Calculus::Ito), multipliers)));
  stepper.routines.push_back({"pushes", frame.reactions(multipliers), Routine::Takes::Increments});
  compare_limits(request, frame, Normal::Old, stepper);
}

// Heun's step solves a Stratonovich equation. The correction to it is that of the tangent noise,
// without which noise that is not tangent would give another limit.
void prepare_project_heun(const Request& request, Stepper& stepper) {
  const Model& model = request.model();
  const ConstraintFrame frame = frame_of(request);
  const Expr step = model.arguments().first(model.symbols.noises.size()).then(1)[0];
  Vector drift = drift_in(model, Calculus::Ito);
  Vector sums(drift.size(), model.constant(0));
  const std::vector<Vector> columns = noise_columns(model);
  for (std::size_t j = 0; j < columns.size(); ++j) {
    if (expr::has_part(columns[j], on::state, expr::may_jump)) {
      throw InputError(request.place,
                       "project-heun needs a noise without jumps. Use \"project-old-normal\".");
    }
    const Vector motion = frame.tangent(columns[j]);
    add_to(drift, model.constant(-0.5),
           expr::directional_derivative(motion, frame.variables(), motion));
    add_to(sums, model.arguments().increment(j), motion);
  }
  add_to(sums, step, frame.tangent(drift));
  stepper.routines = {{"increment", sums},
                      {"with_rough_noise", model.state_vector()},
                      {"pushes", frame.reactions(multipliers_of_step(model, frame))}};
  add_projection(model, request.place, frame, Normal::Old, stepper);
  compare_limits(request, frame, Normal::Old, stepper);
}

}  // namespace stiction::schemes
