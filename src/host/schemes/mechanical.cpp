#include "host/schemes/mechanical.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <vector>

#include "host/expr/derivative.hpp"
#include "host/expr/smoothness.hpp"
#include "host/model/equations.hpp"
#include "host/schemes/projection.hpp"
#include "host/schemes/stability.hpp"
#include "host/schemes/stochastic.hpp"
#include "host/schemes/thermostat.hpp"
#include "host/support/limits.hpp"

namespace stiction::schemes {

using namespace model;

namespace {

Vector slice(const Vector& values, std::size_t first, std::size_t end) {
  return {values.begin() + static_cast<std::ptrdiff_t>(first),
          values.begin() + static_cast<std::ptrdiff_t>(end)};
}

// What kernel::ConstrainedMotion needs.
void add_constrained_motion(const Model& model, const Place& place, Stepper& stepper) {
  const ConstraintFrame frame(model, metric_of(model));
  add_projection(model, place, frame, Normal::Old, stepper);
  const Vector multipliers = frame.cancelling(model.dynamics.mechanics->velocities);
  Vector held = frame.pushed(model.dynamics.mechanics->velocities, multipliers);
  for (const Expr reaction : frame.reactions(multipliers)) held.push_back(reaction);
  stepper.routines.push_back({"tangent_velocities", held});
}

// h (force - C v) + noise.
Vector impulses(const Model& model) {
  const Vector forces = model.dynamics.mechanics->damped_forces();
  Vector sums = model.dynamics.mechanics->noise_impulses();
  for (std::size_t i = 0; i < sums.size(); ++i) {
    sums[i] = expr::plus(expr::times(forces[i], model.step_size()), sums[i]);
  }
  return sums;
}

// Forces that read no velocity are the same at a step's start as at the last one's final kick.
void add_forces(const Model& model, const std::string& name, const Vector& forces,
                Stepper& stepper) {
  const std::vector<int> read = expr::leaves(forces, expr::Op::State);
  const std::vector<std::size_t>& moving = model.dynamics.mechanics->moving_states;
  const bool are_kept = std::none_of(moving.begin(), moving.end(), [&](std::size_t state) {
    return std::binary_search(read.begin(), read.end(), static_cast<int>(state));
  });
  stepper.define("keeps_forces", are_kept);
  stepper.routines.push_back({name, forces});
}

// What kernel::RigidBodies needs.
void add_flight(const Request& request, Stepper& stepper) {
  const Model& model = request.model();
  const bool is_cayley = request.options.map == Options::Map::Cayley;
  stepper.define("Map", KernelType{is_cayley ? "CayleyMap" : "ExponentialMap", {}});
  Vector inverse_masses;
  for (std::size_t i = 0; i < model.dynamics.mechanics->size(); ++i) {
    inverse_masses.push_back(1.0 / model.dynamics.mechanics->mass.at(i, i));
  }
  stepper.routines.push_back({"inverse_masses", inverse_masses});
}

}  // namespace

void add_motion(const Model& model, const Place& place, Stepper& stepper) {
  stepper.define("Motion",
                 KernelType{model.dynamics.constraints.empty() ? "FreeMotion" : "ConstrainedMotion",
                            {KernelType{"Self", {}}}});
  if (!model.dynamics.constraints.empty()) add_constrained_motion(model, place, stepper);
  const std::size_t n = model.dynamics.mechanics->size();
  const std::size_t states = model.variables();
  stepper.define("coordinates", n);
  stepper.define("variables", states);
  if (states == 2 * n) return;
  stepper.routines.push_back({"internal_drift", slice(model.dynamics.drift, 2 * n, states)});
  stepper.routines.push_back(
      {"internal_noise", slice(noise_terms(model), 2 * n, states), Routine::Takes::Increments});
}

void prepare_variational_euler(const Request& request, Stepper& stepper) {
  const Model& model = request.model();
  add_motion(model, request.place, stepper);
  stepper.routines.push_back({"kick", model.dynamics.mechanics->mass_factor.solve(impulses(model)),
                              Routine::Takes::Increments});
  stepper.is_unstable = unstable_under_variational_euler(model);
}

void prepare_baoab(const Request& request, Stepper& stepper) {
  const Model& model = request.model();
  const Mechanics& mechanics = *model.dynamics.mechanics;
  for (const Law& law : model.dynamics.laws) {
    const auto moves = [](Expr slip) { return slip.depends_on(on::time | on::filters); };
    if (!law.friction || !std::ranges::any_of(law.friction->slip, moves)) continue;
    throw InputError(request.place,
                     "baoab cannot follow friction on a surface whose speed changes. Use "
                     "\"variational-euler\" or \"moreau\".");
  }
  add_motion(model, request.place, stepper);
  add_forces(model, "acceleration", mechanics.mass_factor.solve(mechanics.forces()), stepper);
  // In a long lattice the baths reach few of the velocities.
  const Vector velocities = thermostat(request);
  std::vector<std::size_t> bathed;
  Vector changed;
  for (std::size_t i = 0; i < velocities.size(); ++i) {
    if (velocities[i].same_as(mechanics.velocities[i])) continue;
    bathed.push_back(i);
    changed.push_back(velocities[i]);
  }
  const std::vector<int> read = expr::leaves(changed, expr::Op::State);
  const std::size_t n = mechanics.size();
  stepper.define("has_few_baths",
                 model.dynamics.laws.empty() && model.dynamics.constraints.empty() &&
                     model.symbols.states.size() == 2 * n && 2 * bathed.size() < n &&
                     (read.empty() || static_cast<std::size_t>(read[0]) >= n));
  stepper.define("bathes_laws",
                 std::ranges::any_of(bathed, [&](std::size_t i) { return has_law(model, n + i); }));
  stepper.define("Bathed", KernelIndices{bathed});
  stepper.routines.push_back({"thermostat", changed, Routine::Takes::Increments});
  stepper.is_unstable = unstable_under_splitting(model);
}

void require_point_on_surface(const Model& model, const std::string& /*scheme*/,
                              const Place& place) {
  const Mechanics& mechanics = *model.dynamics.mechanics;
  if (model.dynamics.constraints.size() > 1) {
    throw InputError(place,
                     "the geodesic scheme moves on one surface. For several constraints use "
                     "\"variational-euler\" or \"baoab\".");
  }
  if (model.dynamics.constraints[0].on.size() < mechanics.size()) {
    throw InputError(
        place,
        "without \"surface_friction\", the geodesic scheme needs a constraint in all the "
        "coordinates. Set that to 0, or use \"variational-euler\".");
  }
  const Expr mass = mechanics.mass.at(0, 0);
  for (std::size_t i = 0; i < mechanics.size(); ++i) {
    if (mechanics.mass.row(i).size() > 1 || !mechanics.mass.at(i, i).same_as(mass)) {
      throw InputError(
          place,
          "the geodesic scheme moves a point mass. Give one \"mass\" for all the coordinates.");
    }
  }
}

void prepare_geodesic(const Request& request, Stepper& stepper) {
  const Model& model = request.model();
  const Mechanics& mechanics = *model.dynamics.mechanics;
  const Constraint& surface = model.dynamics.constraints[0];
  const Expr mass = mechanics.mass.at(0, 0);
  prepare_variational_euler(request, stepper);
  const ConstraintFrame frame(model, metric_of(model));
  const bool is_sphere = surface.sphere.size() == mechanics.size();
  const Expr slope = is_sphere ? surface.radius : length(frame.gradient(0));
  const Expr pressing =
      expr::over(expr::dot(mechanics.damped_forces(), frame.gradient(0)), slope * mass);
  const Expr turning =
      is_sphere ? surface.radius
                : expr::over(
                      expr::dot(mechanics.velocities, frame.hessian_times(0, mechanics.velocities)),
                      slope);
  stepper.define("is_sphere", is_sphere);
  stepper.routines.push_back(
      {"contact",
       Vector{mechanics.surface_friction.value_or(model.constant(0)), pressing, turning}});
}

void prepare_mechanical_euler(const Request& request, Stepper& stepper) {
  stepper.routines.push_back(
      euler_prediction(request.model(), increments(request.model(), Calculus::Ito)));
  stepper.is_unstable = unstable_under_euler(request.model());
}

// "balance" gives M v - h f, and then its Jacobian as kernel::Banded lays it out. Argument 0 is h.
void prepare_mechanical_implicit_euler(const Request& request, Stepper& stepper) {
  stepper.is_implicit = true;
  const Model& model = request.model();
  const Mechanics& mechanics = *model.dynamics.mechanics;
  const std::size_t n = mechanics.size();
  const Expr h = model.arguments().first(1)[0];
  Vector start = mechanics.noise_impulses();
  Vector balance = mechanics.damped_forces();
  for (std::size_t i = 0; i < n; ++i) {
    start[i] = expr::plus(mechanics.momenta[i], start[i]);
    balance[i] = expr::minus(mechanics.momenta[i], expr::times(h, balance[i]));
  }

  Matrix jacobian(n, model.constant(0));
  for (std::size_t j = 0; j < n; ++j) {
    const Vector column = expr::directional_derivative(
        balance, Vector{model.state(j), model.state(n + j)}, Vector{h, model.constant(1)});
    for (const auto& [i, value] : sparse(column)) jacobian.add(i, j, value);
  }
  const Vector rows = jacobian.band_rows(jacobian.band());
  if (rows.size() > limits::jacobian_entries) {
    throw InputError(
        request.place,
        fmt::format(
            "the implicit solve would need a Jacobian with a band of {} entries, and the limit is "
            "{}. List coupled coordinates next to each other, or use an explicit scheme.",
            rows.size(), limits::jacobian_entries));
  }
  balance.insert(balance.end(), rows.begin(), rows.end());
  // A kink has a derivative that is constant on either side, and still needs Newton's iteration.
  const bool is_linear = (jacobian.dependence() & on::state) == 0 && expr::is_smooth(balance);
  add_motion(model, request.place, stepper);
  stepper.define("band", jacobian.band());
  stepper.define("is_linear", is_linear);
  stepper.routines.push_back({"momenta_with_noise", start, Routine::Takes::Increments});
  stepper.routines.push_back({"balance", balance});
}

void prepare_rigid_variational_euler(const Request& request, Stepper& stepper) {
  const Model& model = request.model();
  add_flight(request, stepper);
  stepper.routines.push_back({"kick", impulses(model), Routine::Takes::Increments});
  stepper.is_unstable = unstable_under_variational_euler(model);
}

void prepare_rigid_splitting(const Request& request, Stepper& stepper) {
  const Model& model = request.model();
  const Mechanics& mechanics = *model.dynamics.mechanics;
  add_flight(request, stepper);
  add_forces(model, "force", mechanics.forces(), stepper);
  // An undamped momentum is kept to the bit, which a round trip through its velocity would not do.
  Vector momenta = mechanics.mass * thermostat(request);
  const Vector noise = mechanics.noise_impulses();
  for (std::size_t i = 0; i < momenta.size(); ++i) {
    if (mechanics.damping.row(i).empty()) momenta[i] = expr::plus(mechanics.momenta[i], noise[i]);
  }
  stepper.routines.push_back({"thermostat", momenta, Routine::Takes::Increments});
  stepper.is_unstable = unstable_under_splitting(model);
}

}  // namespace stiction::schemes
