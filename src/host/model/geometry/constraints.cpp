#include "host/model/geometry/constraints.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "host/model/geometry/frame.hpp"
#include "host/model/laws.hpp"
#include "host/model/mechanics/mechanics.hpp"
#include "host/support/limits.hpp"
#include "host/support/text.hpp"
#include "stiction/error.hpp"

namespace stiction::model {
namespace {

using expr::Op;
using When = Requirement::When;

// Seven digits of a typed cosine pass; what is left of their error is then projected away.
constexpr double start_tolerance = 1e-6;
constexpr double degenerate = 1e-8;

Constraint read_sphere(Scope& scope, const Field& field) {
  const Model& model = scope.model();
  const Field list = field.at("sphere");
  const auto given = field.find("radius");
  const Expr radius = given ? scope.expression(*given, on::path) : model.constant(1);
  scope.require(both(radius > 0.0, is_finite(radius)), given.value_or(field),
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
    level->fail("a level is kept at zero, and is no equation. For a = b write a - b.");
  }
  std::vector<Constraint> constraints;
  for (const Expr value : scope.expressions(*level, on::dynamics)) {
    if (value.depends_on(on::time)) {
      level->fail(
          "a constraint cannot move with t. Write the model in a frame in which it stands still.");
    }
    if (expr::is_condition(value.op())) {
      level->fail("a level is kept at zero, and is no comparison. For a == b write a - b.");
    }
    constraints.push_back({.level = value, .description = model.formula(value) + " = 0"});
  }
  return constraints;
}

void require_regular(Model& model, const Frame& frame, const Vector& point) {
  const auto require = [&](Expr holds, const std::string& place, std::string rule, Expr shown) {
    const Vector there = at_point({holds, shown}, point);
    model.requirements.push_back({there[0], place, std::move(rule), there[1], When::AtStart});
  };
  for (std::size_t k = 0; k < frame.count(); ++k) {
    const Expr slope = length(frame.gradient(k));
    require(
        both(both(slope > 0.0, is_finite(slope)),
             start_tolerance * frame.curvature(k) * length(frame.variables()) < model.constant(1)),
        model.constraints[k].place,
        "the constraint's gradient vanishes at the initial state, so the surface has no normal "
        "there. Start elsewhere, or write a level that crosses zero, not its square.",
        slope);
  }
  const Factor factor(frame.gram(), degenerate);
  require(factor.is_definite(), model.constraints.back().place,
          "the constraints are dependent at the initial state: their gradients do not point in "
          "independent directions. Remove the one that the others imply.",
          factor.least_pivot());
}

// Roughly how far `point` is from constraint k, and the size against which that is small or large.
std::pair<Expr, Expr> distance_and_size(const Model& model, const Frame& frame, std::size_t k,
                                        const Vector& point) {
  const Expr slope = length(frame.gradient(k));
  Vector used;
  for (const int state : expr::leaves({&model.constraints[k].level, 1}, Op::State)) {
    used.push_back(model.state(static_cast<std::size_t>(state)));
  }
  const Expr gap = call(Op::Abs, model.constraints[k].level);
  const Vector there = at_point({choose(gap > 0.0, gap / slope, gap), length(used)}, point);
  return {there[0], there[1]};
}

// A forgotten "initial" puts the start at the centre of most spheres and ellipsoids.
void require_way_to_surface(Model& model, const Frame& frame) {
  for (std::size_t k = 0; k < frame.count(); ++k) {
    const Expr slope = length(frame.gradient(k));
    const Expr gap = call(Op::Abs, model.constraints[k].level);
    const Vector there = at_point(
        {negation(both(equal(slope, model.constant(0)), gap > 0.0)), slope}, model.initial);
    model.requirements.push_back(
        {there[0], model.constraints[k].place,
         "the initial state lies off this surface, where the gradient vanishes, as at a sphere's "
         "centre. Give an \"initial\" on the surface: a variable without one starts at 0.",
         there[1], When::AtStart});
  }
}

Vector settled_start(Scope& scope, const Frame& frame, bool project_initial) {
  Model& model = scope.model();
  require_way_to_surface(model, frame);
  Vector point = model.initial;
  const Vector nearer = frame.nearer();
  const auto improve = [&](int turns) {
    for (int turn = 0; turn < turns; ++turn) {
      const Vector next = at_point(nearer, point);
      std::copy(next.begin(), next.end(), point.begin());
    }
  };
  if (project_initial) {
    require_regular(model, frame, point);
    improve(24);
  }
  Expr is_exact = model.constant(1);
  for (std::size_t k = 0; k < frame.count(); ++k) {
    const auto [distance, size] = distance_and_size(model, frame, k, point);
    model.requirements.push_back(
        {distance <= start_tolerance * size + model.constant(1e-15), model.constraints[k].place,
         project_initial ? "the initial state could not be projected onto this surface. Give an "
                           "\"initial\" that is nearer to it."
                         : "the initial state lies off this surface, by about the distance shown. "
                           "Change \"initial\", or set \"project_initial\": true.",
         distance, When::AtStart});
    is_exact = both(is_exact, distance <= 1e-15 * size);
  }
  require_regular(model, frame, point);
  const Vector given = point;
  improve(2);
  for (std::size_t i = 0; i < point.size(); ++i) point[i] = choose(is_exact, given[i], point[i]);
  return point;
}

void settle_velocities(Scope& scope, const Frame& frame, bool project_initial) {
  Model& model = scope.model();
  const Vector& velocities = model.mechanics->velocities;
  for (std::size_t k = 0; !project_initial && k < frame.count(); ++k) {
    const Expr outward = expr::dot(frame.gradient(k), velocities) / length(frame.gradient(k));
    model.requirements.push_back(
        {model.at_start(call(Op::Abs, outward) <= start_tolerance * length(velocities)),
         model.constraints[k].place,
         "the initial velocity has a part normal to this surface. Make it tangent in \"initial\", "
         "or set \"project_initial\": true.",
         model.at_start(outward), When::AtStart});
  }
  const Vector tangent = at_point(frame.tangent(velocities), model.initial);
  std::copy(tangent.begin(), tangent.end(),
            model.initial.begin() + static_cast<std::ptrdiff_t>(tangent.size()));
}

}  // namespace

Matrix read_metric(Scope& scope, const Field& field) {
  Matrix metric = read_matrix(scope, field, scope.model().states, on::dynamics);
  const Factor factor(metric, scope.rounding());
  scope.require(both(metric.is_symmetric(scope.rounding()), factor.is_definite()), field,
                "the metric must be symmetric and positive definite. Give every variable a "
                "positive entry, and check those off the diagonal.",
                factor.least_pivot());
  return metric;
}

void read_constraints(Scope& scope, const Field& model) {
  Model& built = scope.model();
  const auto list = model.find("constraints");
  const std::size_t moved = moved_states(built);
  for (const Field& field : list ? list->items() : std::vector<Field>()) {
    const std::string name = read_observed_name(scope, field);
    for (Constraint& constraint : read_entry(scope, field)) {
      const std::vector<int> used = expr::leaves({&constraint.level, 1}, Op::State);
      if (used.empty()) {
        field.fail(
            "the constraint holds no variable, so its gradient vanishes. Write it in the model's "
            "variables.");
      }
      if (static_cast<std::size_t>(used.back()) >= moved) {
        field.fail(fmt::format(
            "{} is not a coordinate, and a constraint may use only coordinates. Remove it.",
            quote(built.states[static_cast<std::size_t>(used.back())])));
      }
      constraint.name = name;
      constraint.place = field.place();
      built.constraints.push_back(std::move(constraint));
    }
    if (built.constraints.size() > limits::constraints) {
      field.fail(too_many("constraints", limits::constraints));
    }
  }
  if (const auto metric = model.find("metric")) {
    if (built.constraints.empty()) {
      metric->fail(
          "a metric sets the direction of the constraints' force, but there is no constraint. Add "
          "\"constraints\", or remove it.");
    }
    built.metric = std::make_shared<Matrix>(read_metric(scope, *metric));
  }
  if (built.constraints.empty()) return;
  const Frame frame(built, metric_of(built));
  for (std::size_t k = 0; k < frame.count(); ++k) {
    for (std::size_t i = 0; i < moved; ++i) {
      // Friction acts on the whole velocity.
      if (!frame.direction(k)[i].is(0) || model.find("surface_friction")) {
        built.constraints[k].on.push_back(built.mechanics ? moved + i : i);
      }
    }
  }
}

void finish_constraints(Scope& scope, bool project_initial) {
  Model& model = scope.model();
  if (model.constraints.empty()) return;
  for (const Law& law : model.laws) {
    for (const Constraint& constraint : model.constraints) {
      const auto shared = std::find_first_of(law.on.begin(), law.on.end(), constraint.on.begin(),
                                             constraint.on.end());
      if (shared == law.on.end()) continue;
      throw InputError(
          fmt::format("{}: a constraint acts on {} too, and the two cannot be solved exactly "
                      "together. Keep laws to the other variables{}.",
                      law.place, quote(model.states[*shared]),
                      model.mechanics ? ", or use \"surface_friction\"" : ""));
    }
  }
  const Frame frame(model, metric_of(model));
  model.initial = settled_start(scope, frame, project_initial);
  if (model.mechanics) settle_velocities(scope, frame, project_initial);
}

}  // namespace stiction::model
