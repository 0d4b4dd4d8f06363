#include "host/schemes/projection.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "host/expr/derivative.hpp"
#include "host/model/reactions.hpp"
#include "host/support/limits.hpp"

namespace stiction::schemes {

using namespace model;

namespace {

using expr::Op;

void append(Vector& values, const Vector& more) {
  values.insert(values.end(), more.begin(), more.end());
}

// What the rounding of `level` is proportional to: its value, had none of its sums cancelled.
Expr uncancelled(Expr level) {
  std::map<std::uint32_t, Expr> sizes;
  for (const Expr node : expr::postorder({&level, 1})) {
    const auto size = [&](int position) { return sizes.at(node.operand(position).id()); };
    const auto magnitude = [&](int position) { return call(Op::Abs, node.operand(position)); };
    Expr own = call(Op::Abs, node);
    if (node.op() == Op::Add || node.op() == Op::Subtract) own = size(0) + size(1);
    if (node.op() == Op::Multiply) own = size(0) * magnitude(1) + magnitude(0) * size(1);
    if (node.op() == Op::Divide) own = size(0) / magnitude(1);
    if (node.op() == Op::Negate) own = size(0);
    sizes.emplace(node.id(), own);
  }
  return sizes.at(level.id());
}

// Whether all are spheres that share no variable, and the metric on each is a number.
bool has_closed_form(const Model& model, const ConstraintFrame& frame) {
  std::set<std::size_t> seen;
  for (const Constraint& constraint : model.dynamics.constraints) {
    std::optional<Expr> scale;
    for (const std::size_t state : constraint.sphere) {
      const SparseVector image = sparse(frame.raised(
          expr::dense({{state, model.constant(1)}}, frame.variables().size(), model.constant(0))));
      if (!seen.insert(state).second || image.size() != 1 ||
          !image[0].value.same_as(scale.value_or(image[0].value))) {
        return false;
      }
      scale = image[0].value;
    }
    // The reactions of the closed form are the sphere's own variables.
    if (constraint.sphere.size() != constraint.on.size()) return false;
  }
  return true;
}

void add_spheres(const Model& model, Stepper& stepper) {
  const ReactionLayout layout(model);
  KernelType spheres{"List", {}};
  Vector squared_radii;
  for (std::size_t k = 0; k < model.dynamics.constraints.size(); ++k) {
    const Constraint& constraint = model.dynamics.constraints[k];
    KernelIndices variables{constraint.sphere};
    std::ranges::sort(variables.values);
    const std::size_t first = layout.first_of_constraint(k) - layout.first_of_constraint(0);
    spheres.arguments.emplace_back(KernelType{"Sphere", {k, first, variables}});
    squared_radii.push_back(constraint.radius * constraint.radius);
  }
  stepper.define("Spheres", spheres);
  stepper.routines.push_back({"squared_radii", squared_radii});
}

// "directions" sees the old point as the state and the new as arguments. The other two see the new
// point as the state, and as arguments the multipliers and then the directions' entries.
void add_line(const Model& model, const ConstraintFrame& frame, Normal normal, Stepper& stepper) {
  const std::size_t count = frame.count();
  const std::size_t moved = frame.variables().size();
  const ArgumentBlock new_point = model.arguments().first(moved);
  const ArgumentBlock multipliers = model.arguments().first(count);
  const ArgumentBlock given_entries = multipliers.then(count * moved);
  Vector entries;
  std::vector<Vector> directions(count, Vector(moved, model.constant(0)));
  std::vector<Vector> pushes = directions;
  Vector point = frame.variables();
  for (std::size_t k = 0; k < count; ++k) {
    const Vector direction = normal == Normal::Old
                                 ? frame.direction(k)
                                 : frame.raised(at_point(frame.gradient(k), new_point.all()));
    const Expr scale = 1.0 / length(direction);
    for (const auto& [i, value] : sparse(direction)) {
      directions[k][i] = given_entries[entries.size()];
      entries.push_back(value * scale);
      pushes[k][i] = multipliers[k] * directions[k][i];
      point[i] = point[i] + pushes[k][i];
    }
  }
  Vector system;
  Matrix jacobian(count, model.constant(0));
  for (std::size_t k = 0; k < count; ++k) {
    system.push_back(model.dynamics.constraints[k].level);
    for (std::size_t l = 0; l < count; ++l) {
      jacobian.add(k, l, expr::dot(frame.gradient(k), directions[l]));
    }
  }
  append(system, jacobian.band_rows(jacobian.band()));
  stepper.define("band", jacobian.band());
  stepper.define("direction_entries", entries.size());
  stepper.routines.push_back({"directions", entries});
  stepper.routines.push_back({"line_system", at_point(system, point)});
  append(point, gather_reactions(model, pushes));
  stepper.routines.push_back({"line_result", point});
}

// The state is the old point. The arguments are the unknown point's involved variables, the
// multipliers, and then the point to be projected.
void add_nearest(const Model& model, const ConstraintFrame& frame,
                 const std::vector<std::size_t>& involved, Stepper& stepper) {
  const std::size_t size = involved.size() + frame.count();
  const ArgumentBlock unknowns = model.arguments().first(size);
  const ArgumentBlock multipliers = model.arguments().first(involved.size()).then(frame.count());
  const Vector free = unknowns.then(frame.variables().size()).all();
  Vector point = free;
  for (std::size_t i = 0; i < involved.size(); ++i) point[involved[i]] = unknowns[i];

  std::vector<Vector> pushes;
  Vector landed = free;
  Vector levels;
  for (std::size_t k = 0; k < frame.count(); ++k) {
    const Expr multiplier = multipliers[k] * (1.0 / length(frame.direction(k)));
    pushes.push_back(frame.raised(at_point(frame.gradient(k), point)));
    for (std::size_t i = 0; i < landed.size(); ++i) {
      pushes[k][i] = expr::times(multiplier, pushes[k][i]);
      landed[i] = expr::plus(landed[i], pushes[k][i]);
    }
    levels.push_back(model.dynamics.constraints[k].level);
  }
  Vector system;
  for (const std::size_t i : involved) system.push_back(point[i] - landed[i]);
  append(system, at_point(levels, point));
  std::vector<Vector> columns;
  for (std::size_t j = 0; j < size; ++j) {
    columns.push_back(
        expr::directional_derivative(system, Vector{unknowns[j]}, Vector{model.constant(1)}));
  }
  for (std::size_t entry = 0; entry < size * size; ++entry) {
    system.push_back(columns[entry % size][entry / size]);
  }

  for (const std::size_t i : involved) landed[i] = point[i];
  append(landed, gather_reactions(model, pushes));
  stepper.define("Involved", KernelIndices{involved});
  stepper.routines.push_back({"nearest_system", system});
  stepper.routines.push_back({"nearest_result", landed});
}

}  // namespace

void add_projection(const Model& model, const Place& place, const ConstraintFrame& frame,
                    Normal normal, Stepper& stepper) {
  const bool is_closed = has_closed_form(model, frame);
  stepper.define("moved", frame.variables().size());
  stepper.define("constraints", frame.count());
  stepper.define("has_closed_form", is_closed);
  if (is_closed) return add_spheres(model, stepper);

  Vector levels;
  for (const Constraint& constraint : model.dynamics.constraints)
    levels.push_back(constraint.level);
  Expr level_size = model.constant(0);
  for (std::size_t k = 0; k < frame.count(); ++k) {
    level_size = expr::plus(level_size, uncancelled(levels[k]) / length(frame.gradient(k)));
  }
  stepper.routines.push_back({"level_size", {model.at_start(level_size)}});
  const std::vector<int> used = expr::leaves(levels, Op::State);
  const std::size_t unknowns = used.size() + frame.count();
  const bool has_nearest = unknowns <= limits::nearest_unknowns;
  if (normal == Normal::Nearest && !has_nearest) {
    throw InputError(place, fmt::format("the projection to the nearest point has {} unknowns, and "
                                        "the limit is {}. Use \"project-old-normal\".",
                                        unknowns, limits::nearest_unknowns));
  }
  // Without a nearest point to fall back on, a step that has no root fails its path.
  stepper.define("involved", has_nearest ? used.size() : 0);
  if (normal != Normal::Nearest) add_line(model, frame, normal, stepper);
  if (has_nearest) add_nearest(model, frame, {used.begin(), used.end()}, stepper);
}

}  // namespace stiction::schemes
