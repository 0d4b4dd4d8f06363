#include "host/study/law_kinds.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "host/expr/derivative.hpp"
#include "host/expr/smoothness.hpp"
#include "host/study/matrices.hpp"
#include "host/support/limits.hpp"

namespace stiction::study {

using namespace model;

namespace {

using expr::Op;
using When = Requirement::When;

Expr not_negative(const LawEntry& entry, const std::string& key, const std::string& reason) {
  const Field field = entry.field.at(key);
  const Expr value = entry.coefficient(field);
  entry.scope.builder().require(
      value >= 0.0, field.place(),
      fmt::format("the {} must not be negative, or {}. Give 0 or more.", key, reason), value);
  return value;
}

std::vector<Expr> values_of(const LawEntry& entry, const Field& field, std::size_t count,
                            std::string_view each) {
  std::vector<Expr> values = entry.scope.expressions(field, on::dynamics, entry.locals);
  if (values.size() != count) {
    field.fail(fmt::format("there are {} values here. Give {}: {}.", values.size(), count, each));
  }
  return values;
}

// One value for all the variables, or one for each.
std::vector<Expr> per_variable(const LawEntry& entry, const std::string& key, double absent) {
  const auto field = entry.field.find(key);
  if (field && field->is_list()) {
    return values_of(entry, *field, entry.on.size(), "one for each variable in \"on\"");
  }
  return {entry.on.size(),
          field ? entry.coefficient(*field) : entry.scope.model().constant(absent)};
}

std::vector<Field> rows_of(const Field& field, std::size_t least) {
  std::vector<Field> rows = field.items();
  if (rows.size() < least || rows.size() > limits::law_rows) {
    field.fail(fmt::format("there are {} items here. Give from {} to the limit of {}.", rows.size(),
                           least, limits::law_rows));
  }
  return rows;
}

std::vector<Expr> variables_of(const LawEntry& entry) {
  std::vector<Expr> variables;
  for (const std::size_t state : entry.on) variables.push_back(entry.scope.model().state(state));
  return variables;
}

void require_start_inside(const LawEntry& entry, Expr excess, Expr size) {
  if (entry.project_initial) return;
  const Model& model = entry.scope.model();
  entry.scope.builder().require(model.at_start(excess <= entry.scope.builder().rounding() * size),
                                entry.field.place(),
                                "the initial state lies outside this wall, by a distance of "
                                "{value}. Change \"initial\", or set \"project_initial\": true.",
                                model.at_start(excess), When::AtStart);
}

// The sweeps converge, and to the only solution, if I - |I - R| is an M-matrix: all its pivots are
// positive.
Expr least_pivot_of_comparison(std::vector<Vector> rows) {
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (std::size_t j = 0; j < rows.size(); ++j) {
      if (i != j)
        rows[i][j] = expr::minus(rows[i][j].graph().constant(0), call(Op::Abs, rows[i][j]));
    }
  }
  Expr least = rows[0][0];
  for (std::size_t k = 0; k + 1 < rows.size(); ++k) {
    for (std::size_t i = k + 1; i < rows.size(); ++i) {
      const Expr factor = expr::over(rows[i][k], rows[k][k]);
      for (std::size_t j = k + 1; j < rows.size(); ++j)
        rows[i][j] = expr::minus(rows[i][j], expr::times(factor, rows[k][j]));
    }
    least = choose(least > 0.0, call(Op::Min, least, rows[k + 1][k + 1]), least);
  }
  return least;
}

Law read_orthant(const LawEntry& entry, const Field& reflection) {
  const Model& model = entry.scope.model();
  const std::size_t size = entry.on.size();
  if (entry.field.find("upper") || size > limits::polyhedron_dimension) {
    reflection.fail(
        fmt::format("a reflection is for the lower walls of up to {} variables. Remove "
                    "\"upper\", or give fewer variables.",
                    limits::polyhedron_dimension));
  }
  std::vector<Vector> rows;
  if (const std::optional<Matrix> matrix = read_matrix_file(entry.scope, reflection, size)) {
    for (std::size_t i = 0; i < size * size; ++i)
      (i % size == 0 ? rows.emplace_back() : rows.back()).push_back(matrix->at(i / size, i % size));
  } else {
    for (const Field& row : reflection.items())
      rows.push_back(values_of(entry, row, size, "one for each variable in \"on\""));
  }
  if (rows.size() != size) {
    reflection.fail(fmt::format("the reflection has {} rows. Give {}.", rows.size(), size));
  }
  Law law = make_law("orthant", {"Orthant", {size}}, entry.on, per_variable(entry, "lower", 0));
  law.projects = true;
  for (std::size_t j = 0; j < size; ++j) {
    const Expr own = rows[j][j];
    entry.scope.builder().require(own > 0.0, reflection.place(),
                                  "each wall of a reflection must push its own variable inwards. "
                                  "Give a positive diagonal.",
                                  own);
    for (std::size_t i = 0; i < size; ++i)
      rows[i][j] = i == j ? model.constant(1) : expr::over(rows[i][j], own);
    Face& face = law.faces.emplace_back(
        Face{expr::minus(model.state(entry.on[j]), law.coefficients[j]), {}});
    for (const Vector& row : rows) face.push.push_back(row[j]);
    require_start_inside(entry, law.coefficients[j] - model.state(entry.on[j]),
                         call(Op::Abs, model.state(entry.on[j])));
  }
  const Expr pivot = least_pivot_of_comparison(rows);
  entry.scope.builder().require(
      pivot > 0.0, reflection.place(),
      "this reflection may have no unique solution in a corner. With each column divided by its "
      "diagonal entry, the spectral radius of |I - R| must be below 1. Make it less oblique. "
      "The least pivot of I - |I - R| is {value}.",
      pivot);
  for (const Vector& row : rows)
    law.coefficients.insert(law.coefficients.end(), row.begin(), row.end());
  return law;
}

std::vector<Law> read_box(const LawEntry& entry) {
  if (!entry.field.find("lower") && !entry.field.find("upper")) {
    entry.field.fail("a box has no wall. Give \"lower\", \"upper\" or both.");
  }
  if (const auto reflection = entry.field.find("reflection")) {
    Law law = read_orthant(entry, *reflection);
    if (entry.on.size() > 1) return {law};
  }
  const std::vector<Expr> lower = per_variable(entry, "lower", -infinity);
  const std::vector<Expr> upper = per_variable(entry, "upper", infinity);
  std::vector<Law> laws;
  for (std::size_t i = 0; i < entry.on.size(); ++i) {
    laws.push_back(box_law(entry.on[i], lower[i], upper[i]));
  }
  return laws;
}

std::vector<Law> read_ball(const LawEntry& entry) {
  const Expr radius = not_negative(entry, "radius", "the ball is empty");
  const std::vector<Expr> centre = per_variable(entry, "center", 0);
  if (entry.on.size() == 1) {
    return {box_law(entry.on[0], expr::minus(centre[0], radius), expr::plus(centre[0], radius))};
  }
  std::vector<Expr> offset = variables_of(entry);
  Expr size = radius;
  for (std::size_t i = 0; i < offset.size(); ++i) {
    offset[i] = expr::minus(offset[i], centre[i]);
    size = expr::plus(size, call(Op::Abs, centre[i]));
  }
  const Expr distance = call(Op::Sqrt, expr::dot(offset, offset));
  require_start_inside(entry, distance - radius, size);
  Law law = make_law("ball", {"Ball", {entry.on.size()}}, entry.on, {radius});
  law.faces = {{radius - distance, {}}};
  for (const Expr part : offset) law.faces[0].push.push_back(-part / distance);
  law.coefficients.insert(law.coefficients.end(), centre.begin(), centre.end());
  law.projects = true;
  return {law};
}

std::vector<Law> read_polyhedron(const LawEntry& entry) {
  const Model& model = entry.scope.model();
  const std::size_t dimension = entry.on.size();
  if (dimension > limits::polyhedron_dimension) {
    entry.field.at("on").fail(fmt::format(
        "a polyhedron has at most {} variables. For a wall on each variable, use a box.",
        limits::polyhedron_dimension));
  }
  const std::vector<Field> rows = rows_of(entry.field.at("normals"), 1);
  const std::vector<Expr> offsets =
      values_of(entry, entry.field.at("offsets"), rows.size(), "one for each normal");
  const std::vector<Expr> variables = variables_of(entry);
  Law law = make_law("polyhedron", {"Polyhedron", {dimension, rows.size()}}, entry.on, {});
  law.projects = true;
  Expr lower = model.constant(-infinity);
  Expr upper = model.constant(infinity);
  for (std::size_t face = 0; face < rows.size(); ++face) {
    std::vector<Expr> normal =
        values_of(entry, rows[face], dimension, "one for each variable in \"on\"");
    const Expr length = call(Op::Sqrt, expr::dot(normal, normal));
    const Expr offset = offsets[face] / length;
    entry.scope.builder().require(
        both(length > 0.0, equal(offset, offset)), rows[face].place(),
        "a normal must have a length, and its offset a value. Give the face's outward direction.",
        length);
    for (Expr& component : normal) component = expr::over(component, length);
    law.coefficients.insert(law.coefficients.end(), normal.begin(), normal.end());
    law.coefficients.push_back(offset);
    if (dimension == 1) {
      lower = choose(normal[0] > 0.0, lower, call(Op::Max, lower, -offset));
      upper = choose(normal[0] > 0.0, call(Op::Min, upper, offset), upper);
    } else {
      law.faces.push_back({expr::minus(offset, expr::dot(normal, variables)), {}});
      for (const Expr part : normal)
        law.faces.back().push.push_back(expr::minus(model.constant(0), part));
      require_start_inside(entry, expr::dot(normal, variables) - offset,
                           call(Op::Sqrt, expr::dot(variables, variables)));
    }
  }
  return {dimension == 1 ? box_law(entry.on[0], lower, upper) : law};
}

std::vector<Law> read_barrier(const LawEntry& entry) {
  const Expr strength = not_negative(entry, "strength", "the law is not monotone");
  std::vector<Law> laws;
  for (const std::size_t variable : entry.on) {
    laws.push_back(make_law("barrier", {"Barrier", {}}, {variable}, {strength}));
    laws.back().lower = entry.scope.model().constant(0);
  }
  return laws;
}

// Of a graph's points, apart from its end segments, which are walls where they are vertical.
Expr largest_half_jump(const Vector& c) {
  Expr force = c[0].graph().constant(0);
  for (std::size_t i = 2; i + 4 < c.size(); i += 2) {
    force = choose(equal(c[i], c[i + 2]), call(Op::Max, force, 0.5 * (c[i + 3] - c[i + 1])), force);
  }
  return force;
}

std::vector<Law> read_graph(const LawEntry& entry) {
  const Model& model = entry.scope.model();
  const std::vector<Field> rows = rows_of(entry.field.at("points"), 2);
  std::vector<Expr> c;
  for (const Field& row : rows) {
    const std::vector<Expr> point = values_of(entry, row, 2, "x and A");
    if (!c.empty()) {
      const Expr run = point[0] - c[c.size() - 2];
      const Expr rise = point[1] - c.back();
      entry.scope.builder().require(
          both(both(run >= 0.0, rise >= 0.0), run + rise > 0.0), row.place(),
          "the graph must be monotone: from one point to the next, neither x nor A "
          "may fall, and one must rise. Reorder or correct the points.",
          call(Op::Min, run, rise));
    }
    c.insert(c.end(), point.begin(), point.end());
  }
  for (std::size_t i = 1; i < c.size(); i += 2)
    c[i] = holding_threshold(c[i], entry.scope.builder().epsilon());
  const std::size_t last = c.size() - 2;
  std::vector<Law> laws;
  for (const std::size_t variable : entry.on) {
    laws.push_back(make_law("graph", {"Graph", {rows.size()}}, {variable}, c));
    laws.back().holding_force = largest_half_jump;
    // An end segment that is vertical extends to a wall.
    laws.back().lower = choose(equal(c[0], c[2]), c[0], model.constant(-infinity));
    laws.back().upper = choose(equal(c[last - 2], c[last]), c[last], model.constant(infinity));
  }
  return laws;
}

std::vector<Law> read_monotone(const LawEntry& entry) {
  const Model& model = entry.scope.model();
  if (entry.on.size() != 1) {
    entry.field.at("on").fail("a monotone law acts on one variable. Give one law for each.");
  }
  const Expr variable = model.state(entry.on[0]);
  const Expr given = entry.coefficient(entry.field.at("function"));
  const Expr unknown = model.arguments().law_variable();
  const Expr function = expr::substitute({&given, 1}, [&](Expr node) {
    return node.same_as(variable) ? std::optional(unknown) : std::nullopt;
  })[0];
  if (expr::has_part({function}, on::arguments,
                     [](Expr part) { return part.op() == Op::Sign || part.op() == Op::Floor; })) {
    entry.scope.builder().warn(
        "monotone-jump", {entry.field.path()},
        "a monotone law does not stick exactly at a jump. If the function has one, "
        "use friction or a graph.");
  }
  Law law = make_law("monotone", {"Monotone", {}}, entry.on, {variable});
  law.function = {function, expr::derivative(function, unknown)};
  return {law};
}

}  // namespace

const std::vector<LawKind>& law_kinds() {
  static const std::vector<LawKind> kinds{
      {"friction", {"threshold", "static"}, nullptr},
      {"box", {"lower", "upper", "reflection"}, read_box},
      {"ball", {"radius", "center"}, read_ball},
      {"polyhedron", {"normals", "offsets"}, read_polyhedron},
      {"barrier", {"strength"}, read_barrier},
      {"graph", {"points"}, read_graph},
      {"monotone", {"function"}, read_monotone},
  };
  return kinds;
}

}  // namespace stiction::study
