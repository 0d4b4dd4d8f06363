#include "host/study/constraints.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "host/model/constraint_frame.hpp"
#include "host/study/laws.hpp"
#include "host/study/matrices.hpp"
#include "host/support/limits.hpp"
#include "host/support/text.hpp"

namespace stiction::study {

using namespace model;

namespace {

using expr::Op;
using When = Requirement::When;

Constraint read_sphere(Scope& scope, const Field& field) {
  const Model& model = scope.model();
  const Field list = field.at("sphere");
  const auto given = field.find("radius");
  const Expr radius = given ? scope.expression(*given, on::path) : model.constant(1);
  scope.builder().require(both(radius > 0.0, is_finite(radius)), given.value_or(field).place(),
                          "a radius must be positive. Give a larger one.", radius, When::AtStart);
  Constraint sphere{.level = {}, .radius = radius};
  const std::vector<std::string> names = scope.names(list);
  Vector variables;
  for (const std::string& name : names) {
    if (std::count(names.begin(), names.end(), name) > 1) {
      list.fail(fmt::format("{} is listed twice. Keep one.", quote(name)));
    }
    sphere.sphere.push_back(scope.state_index(name, list));
    variables.push_back(model.state(sphere.sphere.back()));
  }
  sphere.level = 0.5 * (expr::dot(variables, variables) - radius * radius);
  sphere.description = fmt::format("sphere in {}, radius {}", listed(names), model.formula(radius));
  return sphere;
}

// "level": "e for i in 1..n" stands for several constraints, which share a name.
std::vector<Constraint> read_entry(Scope& scope, const Field& field) {
  const Model& model = scope.model();
  field.allow_only({"sphere", "radius", "level", "name"});
  const auto level = field.find("level");
  if (level.has_value() == (field.find("sphere") || field.find("radius"))) {
    field.fail(
        R"(a constraint is a "sphere" with its "radius", or a "level". Give one of the two.)");
  }
  if (!level) return {read_sphere(scope, field)};
  if (level->is_text() && level->text().find(" = ") != std::string::npos) {
    level->fail(
        "a level is an expression that is kept at zero, not an equation. For a = b write a - b.");
  }
  std::vector<Constraint> constraints;
  for (const Expr value : scope.expressions(*level, on::dynamics)) {
    if (value.depends_on(on::time)) {
      level->fail(
          "a constraint cannot move with t. Write the model in a frame in which it stands still.");
    }
    if (expr::is_condition(value.op())) {
      level->fail(
          "a level is an expression that is kept at zero, not a comparison. For a == b write a - "
          "b.");
    }
    constraints.push_back({.level = value, .description = model.formula(value) + " = 0"});
  }
  return constraints;
}

}  // namespace

Matrix read_metric(Scope& scope, const Field& field) {
  Matrix metric = read_matrix(scope, field, scope.model().symbols.states, on::dynamics);
  const Factor factor(metric, scope.builder().rounding());
  scope.builder().require(
      both(metric.is_symmetric(scope.builder().rounding()), factor.is_definite()), field.place(),
      "the metric must be symmetric and positive definite. Give every variable a "
      "positive entry, and check those off the diagonal.",
      factor.least_pivot());
  return metric;
}

void read_constraints(Scope& scope, const Field& model) {
  const Model& built = scope.model();
  Dynamics& dynamics = scope.builder().dynamics();
  const auto list = model.find("constraints");
  const std::size_t moved = moved_states(built);
  for (const Field& field : list ? list->items() : std::vector<Field>()) {
    const std::string name = read_observed_name(scope, field, {}, names_in_use(built));
    for (Constraint& constraint : read_entry(scope, field)) {
      const std::vector<int> used = expr::leaves({&constraint.level, 1}, Op::State);
      if (used.empty()) {
        field.fail(
            "the constraint contains no variable, so its gradient vanishes. Write it in the "
            "model's variables.");
      }
      if (static_cast<std::size_t>(used.back()) >= moved) {
        field.fail(fmt::format(
            "{} is not a coordinate, and a constraint may use only coordinates. Remove it.",
            quote(built.symbols.states[static_cast<std::size_t>(used.back())])));
      }
      constraint.name = name;
      constraint.place = field.place();
      dynamics.constraints.push_back(std::move(constraint));
    }
    if (dynamics.constraints.size() > limits::constraints) {
      field.fail(too_many("constraints", limits::constraints));
    }
  }
  if (const auto metric = model.find("metric")) {
    if (dynamics.constraints.empty()) {
      metric->fail(
          "a metric sets the direction of the constraints' force, but there is no constraint. Add "
          "\"constraints\", or remove it.");
    }
    dynamics.metric = read_metric(scope, *metric);
  }
  if (dynamics.constraints.empty()) return;
  const ConstraintFrame frame(built, metric_of(built));
  for (std::size_t k = 0; k < frame.count(); ++k) {
    for (std::size_t i = 0; i < moved; ++i) {
      // Friction acts on the whole velocity.
      if (!frame.direction(k)[i].is(0) || model.find("surface_friction")) {
        dynamics.constraints[k].on.push_back(built.dynamics.mechanics ? moved + i : i);
      }
    }
  }
}

}  // namespace stiction::study
