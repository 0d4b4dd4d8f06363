#include "host/study/types/potentials.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace stiction::study {

using namespace model;

namespace {

using expr::Op;

constexpr std::string_view use_forces = "Put that part in \"forces\" or \"damping\".";

void add_noise(Scope& scope, const Field& place, const std::string& name, SparseVector column,
               Mechanics& mechanics) {
  scope.table().add_noise(name, place);
  mechanics.noise.push_back(std::move(column));
}

// The noise's covariance is C T + T C^T. Under it, free masses reach exactly the temperatures T.
void add_baths(Scope& scope, const Field& field, const Vector& temperatures, Mechanics& mechanics) {
  require_no_velocity(mechanics, field, temperatures, "Give the bath a temperature of its own.");
  require_no_velocity(mechanics, field, mechanics.damping.entries(),
                      "No noise can balance such a damping: put that part in \"forces\".");
  mechanics.has_bath = true;
  const bool is_one_bath = std::all_of(temperatures.begin(), temperatures.end(),
                                       [&](Expr other) { return other.same_as(temperatures[0]); });
  for (const Expr temperature : is_one_bath ? Vector{temperatures[0]} : temperatures) {
    scope.builder().require(both(temperature >= 0.0, is_finite(temperature)), field.place(),
                            "a temperature cannot be negative or infinite. Give 0 or more.",
                            temperature);
  }
  if (is_one_bath) mechanics.temperature = temperatures[0];

  // One bath's temperature stays outside the factor, which is then the same for a whole scan.
  Matrix covariance(mechanics.size(), mechanics.damping.zero());
  for (std::size_t i = 0; i < mechanics.size(); ++i) {
    for (const auto& [j, value] : mechanics.damping.row(i)) {
      const Expr part = is_one_bath ? value : expr::times(value, temperatures[j]);
      covariance.add(std::min(i, j), std::max(i, j), i == j ? expr::plus(part, part) : part);
    }
  }
  const Factor factor(covariance, scope.builder().rounding());
  scope.builder().require(
      factor.is_semidefinite(), field.place(),
      "no noise can balance this damping at these temperatures: C T + T C' must be "
      "positive semidefinite. Remove negative damping, and "
      "give coordinates that the damping couples the same temperature.",
      factor.least_pivot());
  for (SparseVector& column : factor.root_columns()) {
    for (auto& entry : column) {
      entry.value = is_one_bath ? call(Op::Sqrt, temperatures[0]) * entry.value : entry.value;
    }
    const std::string name = fmt::format("dW(bath on {})", mechanics.names[column[0].index]);
    add_noise(scope, field, name, std::move(column), mechanics);
  }
  if (mechanics.damping.entries().empty()) {
    scope.builder().warn(
        "no-damping",
        "the model has a temperature but no damping, so no bath acts on it. Add a damping.");
  }
}

}  // namespace

void require_no_velocity(const Mechanics& mechanics, const Field& field, const Vector& values,
                         std::string_view remedy) {
  for (const int state : expr::leaves(values, Op::State)) {
    const auto found = std::find(mechanics.moving_states.begin(), mechanics.moving_states.end(),
                                 static_cast<std::size_t>(state));
    if (found == mechanics.moving_states.end()) continue;
    field.fail(fmt::format(
        "this depends on the velocity of \"{}\", and must not. {}",
        mechanics.names[static_cast<std::size_t>(found - mechanics.moving_states.begin())],
        remedy));
  }
}

void read_potential(Scope& scope, const Field& model, Mechanics& mechanics) {
  mechanics.potential = scope.model().constant(0);
  if (const auto potential = model.find("potential")) {
    mechanics.potential = scope.expression(*potential, on::dynamics);
    require_no_velocity(mechanics, *potential, {mechanics.potential}, use_forces);
  }
  mechanics.own_gradient = mechanics.potential_gradient =
      mechanics.gradient_of(mechanics.potential);
  if (!mechanics.stiffness.entries().empty()) {
    Vector coordinates = scope.model().state_vector();
    coordinates.resize(mechanics.size());
    const Vector restoring = mechanics.stiffness * coordinates;
    mechanics.potential = expr::plus(mechanics.potential, 0.5 * expr::dot(coordinates, restoring));
    for (std::size_t i = 0; i < restoring.size(); ++i)
      mechanics.potential_gradient[i] = expr::plus(mechanics.own_gradient[i], restoring[i]);
  }
  mechanics.applied.assign(mechanics.size(), scope.model().constant(0));

  const Expr twice_kinetic = mechanics.twice_kinetic_energy();
  Expr energy = expr::plus(0.5 * twice_kinetic, mechanics.potential);
  for (const Spring& spring : mechanics.springs)
    energy = energy + 0.5 / spring.stiffness * (spring.force * spring.force);
  scope.table().add_builtin("energy", [energy] { return energy; });

  const auto freedoms =
      static_cast<double>(mechanics.size() - scope.model().dynamics.constraints.size());
  scope.table().add_builtin(
      "kinetic_temperature",
      [value = twice_kinetic / scope.model().constant(freedoms)] { return value; });
}

void read_noise(Scope& scope, const Field& model, const Vector& temperatures,
                Mechanics& mechanics) {
  if (!std::all_of(temperatures.begin(), temperatures.end(),
                   [](Expr value) { return value.is(0); })) {
    add_baths(scope, model.at("temperature"), temperatures, mechanics);
  }
  if (const auto field = model.find("stochastic_potentials");
      field && !(field->is_list() && field->items().empty())) {
    const Vector potentials = scope.expressions(*field, on::dynamics);
    require_no_velocity(mechanics, *field, potentials,
                        "For noise that depends on a velocity, write an \"sde\" model.");
    for (std::size_t i = 0; i < potentials.size(); ++i) {
      add_noise(scope, *field, fmt::format("dW(potential {})", i + 1),
                sparse(mechanics.gradient_of(potentials[i])), mechanics);
    }
  }
}

}  // namespace stiction::study
