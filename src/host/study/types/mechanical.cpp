#include "host/study/types/mechanical.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "host/study/constraints.hpp"
#include "host/study/contacts.hpp"
#include "host/study/equations.hpp"
#include "host/study/matrices.hpp"
#include "host/study/springs.hpp"
#include "host/study/types/potentials.hpp"
#include "host/study/types/structure.hpp"
#include "host/support/text.hpp"

namespace stiction::study {

using namespace model;

namespace {

void declare_coordinates(Scope& scope, const Field& field, Mechanics& mechanics) {
  const Model& model = scope.model();
  mechanics.names = scope.names(field);
  for (const std::string& name : mechanics.names) {
    mechanics.directions.push_back(
        {{model.state(scope.table().add_state(name, field))}, {model.constant(1)}});
  }
  for (const std::string& name : mechanics.names) {
    mechanics.moving_states.push_back(scope.table().add_state(name + "_dot", field));
    mechanics.velocities.push_back(model.state(mechanics.moving_states.back()));
  }
}

void read_mass(Scope& scope, const std::optional<Field>& field, Mechanics& mechanics) {
  mechanics.mass = field ? read_matrix(scope, *field, mechanics.names, on::path)
                         : Matrix(Vector(mechanics.size(), scope.model().constant(1)));
  mechanics.mass_factor = Factor(mechanics.mass, scope.builder().rounding());
  mechanics.momenta = mechanics.mass * mechanics.velocities;
  if (!field) return;
  const Expr pivot = mechanics.mass_factor.least_pivot();
  scope.builder().require(
      both(mechanics.mass.is_symmetric(scope.builder().rounding()),
           mechanics.mass_factor.is_definite()),
      field->place(),
      "the mass must be symmetric and positive definite. Give every coordinate a positive mass, "
      "and check the entries off the diagonal.",
      pivot, Requirement::When::AtStart);
}

void read_surface_friction(Scope& scope, const Field& model, Mechanics& mechanics) {
  const auto field = model.find("surface_friction");
  if (!field) return;
  const std::size_t count = scope.model().dynamics.constraints.size();
  if (count != 1) {
    field->fail(fmt::format(
        "surface friction acts against one constraint, but the model has {}. Give exactly one.",
        count));
  }
  const Expr coefficient = scope.expression(*field, on::dynamics);
  scope.builder().require(
      coefficient >= 0.0, field->place(),
      "the coefficient of friction must not be negative, or the law is not monotone. "
      "Give 0 or more.",
      coefficient);
  mechanics.surface_friction = coefficient;
}

void write_equations(Builder& builder, const Mechanics& mechanics) {
  const Model& model = builder.model();
  const std::size_t n = mechanics.size();
  Dynamics& dynamics = builder.dynamics();
  dynamics.drift = mechanics.velocities;
  const Vector accelerations = mechanics.mass_factor.solve(mechanics.damped_forces());
  dynamics.drift.insert(dynamics.drift.end(), accelerations.begin(), accelerations.end());
  for (const SparseVector& force : mechanics.noise) {
    dynamics.noise.push_back(
        sparse(mechanics.mass_factor.solve(dense(force, n, model.constant(0)))));
    for (auto& entry : dynamics.noise.back()) entry.index += n;
  }
}

}  // namespace

void read_mechanical(Scope& scope, const Field& model) {
  const auto mechanics = std::make_shared<Mechanics>();
  declare_coordinates(scope, model.at("coordinates"), *mechanics);
  const auto equations = model.find("equations");
  const bool has_equations = equations && !(equations->is_list() && equations->items().empty());
  if (has_equations) declare_variables(scope, *equations);

  const std::vector<std::string>& names = mechanics->names;
  read_mass(scope, model.find("mass"), *mechanics);
  scope.builder().dynamics().mechanics = mechanics;
  read_constraints(scope, model);
  read_stiffness(scope, model.find("stiffness"), *mechanics);
  read_springs(scope, model.find("springs"), *mechanics);
  read_potential(scope, model, *mechanics);
  read_surface_friction(scope, model, *mechanics);
  const auto damping = model.find("damping");
  mechanics->damping = damping ? read_matrix(scope, *damping, names, on::dynamics)
                               : Matrix(names.size(), scope.model().constant(0));
  add_rayleigh_damping(scope, model.find("rayleigh"), *mechanics);
  const auto temperature = model.find("temperature");
  read_noise(scope, model,
             temperature ? read_per_coordinate(scope, *temperature, names, on::dynamics) : Vector(),
             *mechanics);
  if (const auto forces = model.find("forces")) {
    mechanics->applied = read_per_coordinate(scope, *forces, names, on::dynamics);
  }
  for (const Spring& spring : mechanics->springs) {
    for (const auto& [i, slope] : sparse(mechanics->gradient_of(spring.stretch)))
      mechanics->applied[i] = expr::minus(mechanics->applied[i], slope * spring.force);
  }
  write_equations(scope.builder(), *mechanics);
  if (has_equations) read_equations(scope, *equations);
  scope.builder().dynamics().drift.resize(scope.model().symbols.states.size(),
                                          scope.model().constant(0));
}

void finish_mechanical(Scope& scope, const Field& described, bool /*project_initial*/) {
  if (const auto contacts = described.find("contacts")) read_contacts(scope, *contacts);
  const Model& model = scope.model();
  const Matrix& mass = model.dynamics.mechanics->mass;
  const std::size_t n = mass.size();
  for (Law& law : scope.builder().laws()) {
    const auto refuse = [&](std::size_t state, std::string_view why) {
      throw InputError(law.place, fmt::format("{} {}", quote(model.symbols.states[state]), why));
    };
    const bool is_force = law.on[0] / n == 1;
    for (const std::size_t state : law.on) {
      if (state < n) {
        refuse(state,
               "is a coordinate, and a law on it would not change its velocity. Put the law on the "
               "velocity, or write a wall in \"contacts\".");
      }
      if ((state / n == 1) != is_force) {
        refuse(state,
               "is not of the same kind as the law's other variables. Keep velocities and internal "
               "variables in separate laws.");
      }
      if (!is_force) continue;
      if (mass.row(state - n).size() > 1) {
        refuse(state,
               "is coupled to other velocities by the mass matrix, so a law on it cannot be solved "
               "exactly. Choose coordinates in which its mass is diagonal.");
      }
      const Expr own = mass.at(state - n, state - n);
      const Expr first = mass.at(law.on[0] - n, law.on[0] - n);
      if (!own.same_as(first)) {
        scope.builder().require(equal(own, first), law.place,
                                "the velocities of one law must have the same mass. Scale "
                                "the coordinates, or give each its own law.",
                                own, Requirement::When::AtStart);
      }
      law.mobility = 1.0 / first;
    }
  }
}

}  // namespace stiction::study
