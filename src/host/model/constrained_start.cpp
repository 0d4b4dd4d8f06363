#include "host/model/constrained_start.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "host/model/constraint_frame.hpp"
#include "host/support/text.hpp"

namespace stiction::model {
namespace {

using expr::Op;
using When = Requirement::When;

// Seven digits of a typed cosine pass; what is left of their error is then projected away.
constexpr double start_tolerance = 1e-6;
constexpr double degenerate = 1e-8;

void require_regular(Builder& builder, const ConstraintFrame& frame, const Vector& point) {
  const Model& model = builder.model();
  const auto require = [&](Expr holds, const Place& place, std::string rule, Expr shown) {
    const Vector there = expr::at_point({holds, shown}, point);
    builder.require(there[0], place, std::move(rule), there[1], When::AtStart);
  };
  for (std::size_t k = 0; k < frame.count(); ++k) {
    const Expr slope = length(frame.gradient(k));
    require(
        both(both(slope > 0.0, is_finite(slope)),
             start_tolerance * frame.curvature(k) * length(frame.variables()) < model.constant(1)),
        model.dynamics.constraints[k].place,
        "the constraint's gradient vanishes at the initial state, so the surface has no normal "
        "there. Start elsewhere, or write a level that crosses zero, not its square.",
        slope);
  }
  const Factor factor(frame.gram(), degenerate);
  require(factor.is_definite(), model.dynamics.constraints.back().place,
          "the constraints are dependent at the initial state: their gradients do not point in "
          "independent directions. Remove the one that the others imply.",
          factor.least_pivot());
}

// Roughly how far `point` is from constraint k, and the size against which that is small or large.
std::pair<Expr, Expr> distance_and_size(const Model& model, const ConstraintFrame& frame,
                                        std::size_t k, const Vector& point) {
  const Expr slope = length(frame.gradient(k));
  Vector used;
  for (const int state : expr::leaves({&model.dynamics.constraints[k].level, 1}, Op::State)) {
    used.push_back(model.state(static_cast<std::size_t>(state)));
  }
  const Expr gap = call(Op::Abs, model.dynamics.constraints[k].level);
  const Vector there = expr::at_point({choose(gap > 0.0, gap / slope, gap), length(used)}, point);
  return {there[0], there[1]};
}

// A forgotten "initial" puts the start at the centre of most spheres and ellipsoids.
void require_way_to_surface(Builder& builder, const ConstraintFrame& frame) {
  const Model& model = builder.model();
  for (std::size_t k = 0; k < frame.count(); ++k) {
    const Expr slope = length(frame.gradient(k));
    const Expr gap = call(Op::Abs, model.dynamics.constraints[k].level);
    const Vector there =
        expr::at_point({negation(both(equal(slope, model.constant(0)), gap > 0.0)), slope},
                       model.dynamics.initial);
    builder.require(
        there[0], model.dynamics.constraints[k].place,
        "the initial state lies off this surface, where the gradient vanishes, as at a sphere's "
        "centre. Give an \"initial\" on the surface: a variable without one starts at 0.",
        there[1], When::AtStart);
  }
}

Vector settled_start(Builder& builder, const ConstraintFrame& frame, bool project_initial) {
  const Model& model = builder.model();
  require_way_to_surface(builder, frame);
  Vector point = model.dynamics.initial;
  const Vector nearer = frame.newton_step();
  const auto improve = [&](int turns) {
    for (int turn = 0; turn < turns; ++turn) {
      const Vector next = at_point(nearer, point);
      std::copy(next.begin(), next.end(), point.begin());
    }
  };
  if (project_initial) {
    require_regular(builder, frame, point);
    improve(24);
  }
  Expr is_exact = model.constant(1);
  for (std::size_t k = 0; k < frame.count(); ++k) {
    const auto [distance, size] = distance_and_size(model, frame, k, point);
    // A start at 0 has no size, and may be a typed cos(pi/2). That is forgiven only where the
    // surface is flat on that scale, for a model's own lengths may be smaller still.
    const Expr bend = distance * expr::at_point({frame.curvature(k)}, point)[0];
    const Expr is_forgiven =
        both(distance <= model.constant(1e-15), bend <= model.constant(start_tolerance));
    builder.require(either(distance <= start_tolerance * size, is_forgiven),
                    model.dynamics.constraints[k].place,
                    project_initial
                        ? "the initial state could not be projected onto this surface. Give an "
                          "\"initial\" that is nearer to it."
                        : "the initial state lies off this surface, by a distance of about "
                          "{value}. Change \"initial\", or set \"project_initial\": true.",
                    distance, When::AtStart);
    if (!project_initial) {
      const Expr whole = expr::at_point({length(frame.variables())}, point)[0];
      builder.warn_at_start("start-moved", distance > start_tolerance * whole,
                            model.dynamics.constraints[k].place,
                            "the initial state was moved onto this surface, by a distance of about "
                            "{value}. Change \"initial\", or set \"project_initial\": true.",
                            distance);
    }
    is_exact = both(is_exact, distance <= 1e-15 * size);
  }
  require_regular(builder, frame, point);
  const Vector given = point;
  improve(2);
  for (std::size_t i = 0; i < point.size(); ++i) point[i] = choose(is_exact, given[i], point[i]);
  return point;
}

void settle_velocities(Builder& builder, const ConstraintFrame& frame, bool project_initial) {
  const Model& model = builder.model();
  const Vector& velocities = model.dynamics.mechanics->velocities;
  for (std::size_t k = 0; !project_initial && k < frame.count(); ++k) {
    const Expr outward = expr::dot(frame.gradient(k), velocities) / length(frame.gradient(k));
    builder.require(
        model.at_start(call(Op::Abs, outward) <= start_tolerance * length(velocities)),
        model.dynamics.constraints[k].place,
        "the initial velocity has a part normal to this surface. Make it tangent in \"initial\", "
        "or set \"project_initial\": true.",
        model.at_start(outward), When::AtStart);
  }
  const Vector tangent = at_point(frame.tangent(velocities), model.dynamics.initial);
  std::copy(tangent.begin(), tangent.end(),
            builder.start().begin() + static_cast<std::ptrdiff_t>(tangent.size()));
}

}  // namespace

void constrain_start(Builder& builder, bool project_initial) {
  const Model& model = builder.model();
  if (model.dynamics.constraints.empty()) return;
  for (const Law& law : model.dynamics.laws) {
    for (const Constraint& constraint : model.dynamics.constraints) {
      const auto shared = std::find_first_of(law.on.begin(), law.on.end(), constraint.on.begin(),
                                             constraint.on.end());
      if (shared == law.on.end()) continue;
      throw InputError(
          law.place,
          fmt::format("a constraint acts on {} too, and the two cannot be solved exactly "
                      "together. Keep laws to the other variables{}.",
                      quote(model.symbols.states[*shared]),
                      model.dynamics.mechanics ? ", or use \"surface_friction\"" : ""));
    }
  }
  const ConstraintFrame frame(model, metric_of(model));
  builder.start() = settled_start(builder, frame, project_initial);
  if (model.dynamics.mechanics) settle_velocities(builder, frame, project_initial);
}

}  // namespace stiction::model
