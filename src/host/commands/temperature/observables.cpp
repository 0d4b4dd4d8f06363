#include "host/commands/temperature/observables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "host/expr/derivative.hpp"
#include "host/expr/smoothness.hpp"
#include "host/model/constraint_frame.hpp"
#include "host/support/text.hpp"

namespace stiction::commands {
namespace {

using namespace model;

using expr::Op;

// The trace of M^-1 C.
Expr damping_rate(const Mechanics& mechanics) {
  Expr sum = mechanics.damping.zero();
  for (std::size_t i = 0; i < mechanics.size(); ++i) {
    if (mechanics.damping.row(i).empty()) continue;
    Vector row(mechanics.size(), mechanics.damping.zero());
    for (const auto& [j, value] : mechanics.damping.row(i)) row[j] = value;
    sum = expr::plus(sum, mechanics.mass_factor.solve(row)[i]);
  }
  return sum;
}

// Whether the noise's covariance is temperature (C + C^T).
Expr balances(const Mechanics& mechanics, Expr temperature) {
  Matrix gap(mechanics.size(), mechanics.damping.zero());
  Expr size = gap.zero();
  for (const SparseVector& column : mechanics.noise) {
    for (const auto& [i, left] : column) {
      for (const auto& [j, right] : column) gap.add(i, j, left * right);
      size = expr::plus(size, left * left);
    }
  }
  for (std::size_t i = 0; i < mechanics.size(); ++i) {
    for (const auto& [j, value] : mechanics.damping.row(i)) {
      gap.add(i, j, -(temperature * value));
      gap.add(j, i, -(temperature * value));
    }
  }
  Expr total = gap.zero();
  for (const Expr entry : gap.entries()) total = expr::plus(total, call(Op::Abs, entry));
  return total <= 1e-6 * size;
}

// In a steady state the damping takes out the power that the noise puts in, which fixes the target
// even with several baths, or with the noise written as stochastic potentials.
void find_target(const Builder& builder, const Mechanics& mechanics,
                 TemperatureObservables& added) {
  const Model& model = builder.model();
  added.is_equilibrium = model.constant(1);
  if (mechanics.temperature) {
    added.target = *mechanics.temperature;
  } else {
    added.target = 0.5 * mechanics.twice_noise_power() / damping_rate(mechanics);
    if (added.target.depends_only_on(on::point)) {
      added.is_equilibrium = balances(mechanics, added.target);
    }
  }
  // Under constraints the power that the noise puts in depends on the state.
  if (!model.dynamics.constraints.empty()) {
    added.target = choose(added.is_equilibrium, added.target,
                          model.constant(std::numeric_limits<double>::quiet_NaN()));
    added.is_equilibrium = model.constant(1);
  }
  const bool is_fixed =
      added.target.depends_only_on(on::point) && added.is_equilibrium.depends_only_on(on::point);
  if (is_fixed && (mechanics.temperature || !mechanics.damping.entries().empty())) return;
  added.target = model.constant(std::numeric_limits<double>::quiet_NaN());
  added.is_equilibrium = model.constant(1);
  builder.warn(
      "no-target-temperature",
      "the model has no fixed bath temperature to hold, so only its drift is judged. For a target, "
      "give \"damping\" and a constant \"temperature\".");
}

// In equilibrium the mean of `squared_slope` is the temperature times that of `laplacian`, and the
// mean of a coordinate's velocity times its momentum is the temperature times that of its
// `freedom`.
struct Equipartition {
  Expr squared_slope;
  Expr laplacian;
  Vector freedoms = {};
};

// The sum of the second derivatives along all directions. A direction that turns with the state
// adds a term of first order.
Equipartition free_equipartition(const Model& model, const Mechanics& mechanics) {
  Matrix weights(model.symbols.states.size(), model.constant(0));
  Vector turning(model.symbols.states.size(), model.constant(0));
  const auto index = [](Expr state) { return static_cast<std::size_t>(state.index()); };
  for (const auto& [variables, rates] : mechanics.directions) {
    const Vector second_rates = expr::directional_derivative(rates, variables, rates);
    for (std::size_t i = 0; i < variables.size(); ++i) {
      for (std::size_t j = 0; j < variables.size(); ++j) {
        weights.add(index(variables[i]), index(variables[j]), rates[i] * rates[j]);
      }
      turning[index(variables[i])] = expr::plus(turning[index(variables[i])], second_rates[i]);
    }
  }
  const Vector states = model.state_vector();
  const Expr bending = expr::weighted_hessian(
      mechanics.potential, states, [&](Expr a, Expr b) { return weights.at(index(a), index(b)); });
  return {expr::dot(mechanics.potential_gradient, mechanics.potential_gradient),
          expr::plus(bending,
                     expr::directional_derivative({&mechanics.potential, 1}, states, turning)[0])};
}

// The gradient and the Laplacian on the surface, in the metric of the mass.
Equipartition constrained_equipartition(const Model& model, const Mechanics& mechanics) {
  const ConstraintFrame frame(model, metric_of(model));
  std::vector<Vector> mobility;  // how the velocities answer a push on one coordinate
  Equipartition found{};
  for (std::size_t i = 0; i < mechanics.size(); ++i) {
    const Vector unit = expr::dense({{i, model.constant(1)}}, mechanics.size(), model.constant(0));
    mobility.push_back(frame.tangent(frame.raised(unit)));
    found.freedoms.push_back(frame.tangent(unit)[i]);
  }
  const auto weight = [&](Expr a, Expr b) {
    return mobility[static_cast<std::size_t>(std::min(a.index(), b.index()))]
                   [static_cast<std::size_t>(std::max(a.index(), b.index()))];
  };
  const Vector raised = frame.raised(mechanics.potential_gradient);
  const Vector multipliers = frame.cancelling(raised);
  found.squared_slope = expr::dot(mechanics.potential_gradient, frame.pushed(raised, multipliers));
  found.laplacian = expr::weighted_hessian(mechanics.potential, frame.variables(), weight);
  for (std::size_t k = 0; k < frame.count(); ++k) {
    found.laplacian = expr::plus(
        found.laplacian,
        expr::times(multipliers[k], expr::weighted_hessian(model.dynamics.constraints[k].level,
                                                           frame.variables(), weight)));
  }
  return found;
}

void warn_of_idle_coordinates(const Builder& builder, const Mechanics& mechanics) {
  const Model& model = builder.model();
  const Vector noise = mechanics.noise_impulses();
  const Vector forces = mechanics.damped_forces();
  std::vector<std::string> idle;
  for (std::size_t i = 0; model.dynamics.constraints.empty() && i < mechanics.size(); ++i) {
    const bool is_driven = !model.dynamics.drift[mechanics.moving_states[i]].is(0) ||
                           !forces[i].is(0) || !noise[i].is(0);
    if (!is_driven) idle.push_back(mechanics.names[i]);
  }
  if (idle.empty()) return;
  builder.warn(
      "idle-coordinate",
      fmt::format("no bath and no force reaches {}, whose velocity therefore never changes and "
                  "skews the kinetic temperature. Add a damping, or read by_coordinate.",
                  listed(idle)));
}

// The least-squares slope in time, with both its integrals by the trapezoid rule.
Expr slope_in_time(Builder& builder, Tracking& tracking, Expr value, const Grid& grid,
                   std::int64_t first) {
  const double start = grid.time(first);
  const double span = grid.end() - start;
  const Expr centred =
      builder.model().graph->leaf(Op::Time) - builder.run_time_value(start + span / 2);
  return tracking.integral(centred * value, start) /
         builder.run_time_value(span * span * span / 12 + grid.sum_of_cubed_steps(first) / 6);
}

}  // namespace

void add_temperature_observables(const study::Draft& draft) {
  Builder& builder = draft.builder;
  Tracking& tracking = draft.tracking;
  const Timing& timing = draft.timing;
  const study::Field& study = draft.study.source;
  const Model& model = builder.model();
  Observation& observation = builder.observation();
  if (!model.dynamics.mechanics) {
    study.at("model").fail(
        fmt::format("a model of the type \"{}\" has no temperature. Write it as \"mechanical\" or "
                    "\"rigid-bodies\", or use \"run\".",
                    name_of(model.dynamics.type)));
  }
  if (const auto stop = study.find("stop")) {
    stop->fail("a path that stops has no long-time temperature. Remove \"stop\", or use \"run\".");
  }
  const Mechanics& mechanics = *model.dynamics.mechanics;
  if (mechanics.size() == model.dynamics.constraints.size()) {
    study.at("model").fail(
        "the constraints leave no degree of freedom, so there is no temperature. Remove one.");
  }
  const std::int64_t first = timing.grid.first_at_or_after(timing.burn_in);
  const auto burn_in = study.at("time").find("burn_in");
  if (first == timing.grid.steps()) {
    burn_in.value_or(study.at("time"))
        .fail(
            "the burn-in leaves no step to average over. Give an earlier burn_in, or a later end.");
  }
  if (!burn_in) {
    builder.warn(
        "no-burn-in",
        "there is no time.burn_in, so the averages include the approach from the initial state. "
        "Set it to several relaxation times.");
  }
  if (!expr::is_smooth({mechanics.potential})) {
    builder.warn(
        "piecewise-potential",
        "the potential is piecewise. The configurational temperature is right only if its slope "
        "has no jumps.");
  }

  const double from = timing.grid.time(first);
  TemperatureObservables added{
      observation.observables.size(), mechanics.names, timing.grid.end() - from, {}, {}};
  find_target(builder, mechanics, added);
  warn_of_idle_coordinates(builder, mechanics);
  const auto average = [&](Expr value) {
    return value.is(0) ? value : tracking.average(value, from);
  };
  const Expr count =
      model.constant(static_cast<double>(mechanics.size() - model.dynamics.constraints.size()));
  const Equipartition parts = model.dynamics.constraints.empty()
                                  ? free_equipartition(model, mechanics)
                                  : constrained_equipartition(model, mechanics);
  Vector by_coordinate;
  Expr kinetic = model.constant(0);
  for (std::size_t i = 0; i < mechanics.size(); ++i) {
    by_coordinate.push_back(average(mechanics.velocities[i] * mechanics.momenta[i]));
    kinetic = expr::plus(kinetic, by_coordinate.back());
  }
  const Expr twice_kinetic = mechanics.twice_kinetic_energy();
  const Expr at_baths =
      added.is_equilibrium.is(1)
          ? model.constant(0)
          : average(expr::dot(mechanics.velocities, mechanics.damping * mechanics.velocities));
  const Expr rate = at_baths.is(0) ? count : damping_rate(mechanics);
  observation.observables.insert(
      observation.observables.end(),
      {{"kinetic temperature", twice_kinetic / count},
       {"kinetic temperature", kinetic / count},
       {"drift", slope_in_time(builder, tracking, twice_kinetic, timing.grid, first) / count},
       {"configurational temperature", average(parts.squared_slope)},
       {"configurational temperature",
        // The forces of walls and springs are no gradients of the potential.
        model.dynamics.contacts.empty() && mechanics.springs.empty() ? average(parts.laplacian)
                                                                     : model.constant(0)},
       {"temperature at the baths", choose(rate > 0.0, at_baths / rate, model.constant(0))}});
  for (const Expr value : by_coordinate) {
    observation.observables.push_back({"kinetic temperature", value});
  }
  observation.covariances.emplace_back(added.observable(TemperatureObservables::SquaredSlope),
                                       added.observable(TemperatureObservables::Laplacian));
  for (std::size_t i = 0; i < parts.freedoms.size(); ++i) {
    observation.covariances.emplace_back(
        added.observable(TemperatureObservables::FirstCoordinate + i),
        observation.observables.size());
    observation.observables.push_back({"kinetic temperature", average(parts.freedoms[i])});
  }
  for (std::size_t i = added.first_observable; i < observation.observables.size(); ++i) {
    observation.observables[i].is_internal = true;
  }
  draft.command_data = std::move(added);
}

}  // namespace stiction::commands
