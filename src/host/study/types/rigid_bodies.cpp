#include "host/study/types/rigid_bodies.hpp"

#include <fmt/core.h>

#include <array>

#include "host/study/matrices.hpp"
#include "host/study/types/potentials.hpp"
#include "host/support/text.hpp"
#include "kernels/schemes/rotation.hpp"

namespace stiction::study {

using namespace model;

namespace {

using expr::Op;
namespace body = kernel::body;
using Triple = std::array<Expr, 3>;

constexpr std::array<const char*, body::size> suffixes{"x",   "y",   "z",   "px",  "py",  "pz",
                                                       "R11", "R12", "R13", "R21", "R22", "R23",
                                                       "R31", "R32", "R33", "L1",  "L2",  "L3"};

// Six digits of a typed cosine pass; what is left of their error is then projected away.
constexpr double rotation_tolerance = 1e-5;

struct Body {
  std::string name;
  Field field;
  Locals locals;
};

Triple cross(const Triple& a, const Triple& b) {
  Triple product;
  for (std::size_t i = 0; i < 3; ++i) {
    product[i] = expr::minus(expr::times(a[(i + 1) % 3], b[(i + 2) % 3]),
                             expr::times(a[(i + 2) % 3], b[(i + 1) % 3]));
  }
  return product;
}

// "name": "b[i] for i in 1..n" repeats a body, with the index known to its other keys.
std::vector<Body> declare_bodies(Scope& scope, const Field& list) {
  std::vector<Body> bodies;
  for (const Field& field : list.one_or_more()) {
    field.allow_only({"name", "mass", "inertia", "damping", "spin_damping"});
    const Field name = field.at("name");
    scope.each_name(name, name.text(), {},
                    [&](const std::vector<std::string>& names, const Locals& locals) {
                      for (const std::string& own : names) {
                        for (const char* suffix : suffixes) {
                          scope.table().add_state(own + "_" + suffix, name);
                        }
                        bodies.push_back({own, field, locals});
                      }
                    });
  }
  if (bodies.empty()) list.fail("this expands to no body. Check the range of its index.");
  return bodies;
}

// One value for the three axes, or one for each.
void append_axes(Scope& scope, const Body& own, const std::optional<Field>& field, double absent,
                 Dependence allowed, Vector& values) {
  Vector axes = field ? scope.expressions(*field, allowed, own.locals)
                      : Vector{scope.model().constant(absent)};
  if (field && field->is_list() && axes.size() != 3) {
    field->fail(fmt::format(
        "there are {} values here. Give 3, one for each axis, or one value without brackets.",
        axes.size()));
  }
  axes.resize(3, axes[0]);
  values.insert(values.end(), axes.begin(), axes.end());
}

// A turn about the body's axis k takes column i of R towards column j, for k, i, j in cyclic order.
Mechanics::Direction turning(const Model& model, std::size_t rotation, std::size_t k) {
  Mechanics::Direction direction;
  for (std::size_t row = rotation; row < rotation + 9; row += 3) {
    const Expr i = model.state(row + (k + 1) % 3);
    const Expr j = model.state(row + (k + 2) % 3);
    direction.variables.insert(direction.variables.end(), {i, j});
    direction.rates.insert(direction.rates.end(), {j, -i});
  }
  return direction;
}

void add_freedoms(const Model& model, std::size_t first, Mechanics& mechanics) {
  for (std::size_t k = 0; k < 6; ++k) {
    const bool turns = k >= 3;
    const std::size_t momentum = first + (turns ? body::spin : body::momentum) + k % 3;
    mechanics.names.push_back(model.symbols.states[turns ? momentum : first + k]);
    mechanics.directions.push_back(
        turns ? turning(model, first + body::rotation, k - 3)
              : Mechanics::Direction{{model.state(first + k)}, {model.constant(1)}});
    mechanics.moving_states.push_back(momentum);
    mechanics.momenta.push_back(model.state(momentum));
  }
}

Vector read_temperatures(Scope& scope, const std::optional<Field>& field,
                         const std::vector<Body>& bodies, const Mechanics& mechanics) {
  if (!field) return {};
  if (field->is_list() && field->items().size() == mechanics.size()) {
    return read_per_coordinate(scope, *field, mechanics.names, on::dynamics);
  }
  std::vector<std::string> names;
  for (const Body& own : bodies) names.push_back(own.name);
  Vector temperatures;
  for (const Expr temperature : read_per_coordinate(scope, *field, names, on::dynamics)) {
    temperatures.insert(temperatures.end(), 6, temperature);
  }
  return temperatures;
}

// The continuous equations, which "check" prints.
void write_body_equations(Builder& builder, const Mechanics& mechanics) {
  const Model& model = builder.model();
  Dynamics& dynamics = builder.dynamics();
  Vector& drift = dynamics.drift;
  drift.assign(model.symbols.states.size(), model.constant(0));
  const Vector forces = mechanics.damped_forces();
  for (std::size_t i = 0; i < mechanics.size(); ++i) {
    const auto& [variables, rates] = mechanics.directions[i];
    for (std::size_t k = 0; k < variables.size(); ++k) {
      Expr& own = drift[static_cast<std::size_t>(variables[k].index())];
      own = expr::plus(own, rates[k] * mechanics.velocities[i]);
    }
    const std::size_t next = i - i % 3 + (i + 1) % 3;
    const std::size_t last = i - i % 3 + (i + 2) % 3;
    const Expr gyroscopic = mechanics.momenta[next] * mechanics.velocities[last] -
                            mechanics.momenta[last] * mechanics.velocities[next];
    drift[mechanics.moving_states[i]] = i % 6 < 3 ? forces[i] : expr::plus(gyroscopic, forces[i]);
  }
  dynamics.noise = mechanics.noise;
  for (SparseVector& column : dynamics.noise) {
    for (auto& entry : column) entry.index = mechanics.moving_states[entry.index];
  }
}

// Newton's iteration for the orthogonal polar factor: the mean of R and its inverse's transpose.
void approach_rotation(std::array<Triple, 3>& rows) {
  const std::array cofactors{cross(rows[1], rows[2]), cross(rows[2], rows[0]),
                             cross(rows[0], rows[1])};
  const Expr determinant = expr::dot(rows[0], cofactors[0]);
  for (std::size_t i = 0; i < 9; ++i) {
    rows[i / 3][i % 3] = expr::times(
        determinant.graph().constant(0.5),
        expr::plus(rows[i / 3][i % 3], expr::over(cofactors[i / 3][i % 3], determinant)));
  }
}

Expr distance_from_orthogonal(const std::array<Triple, 3>& rows) {
  Expr largest = rows[0][0].graph().constant(0);
  for (std::size_t i = 0; i < 3; ++i) {
    for (std::size_t j = i; j < 3; ++j) {
      largest =
          call(Op::Max, largest, call(Op::Abs, (i == j ? 1.0 : 0.0) - expr::dot(rows[i], rows[j])));
    }
  }
  return largest;
}

}  // namespace

void read_rigid_bodies(Scope& scope, const Field& model) {
  const Model& built = scope.model();
  const std::vector<Body> bodies = declare_bodies(scope, model.at("bodies"));
  const auto mechanics = std::make_shared<Mechanics>();
  Vector masses;
  Vector dampings;
  for (std::size_t b = 0; b < bodies.size(); ++b) {
    const Body& own = bodies[b];
    const auto mass = own.field.find("mass");
    masses.insert(masses.end(), 3,
                  mass ? scope.expression(*mass, on::path, own.locals) : built.constant(1));
    append_axes(scope, own, own.field.at("inertia"), 1, on::path, masses);
    for (std::size_t i = 6 * b + 2; i < masses.size(); ++i) {
      const bool is_mass = i == 6 * b + 2;
      scope.builder().require(
          both(masses[i] > 0.0, is_finite(masses[i])),
          (is_mass ? mass.value_or(own.field) : own.field.at("inertia")).place(),
          fmt::format("the {} of {} must be positive definite. Give positive numbers.",
                      is_mass ? "mass" : "inertia", quote(own.name)),
          masses[i], Requirement::When::AtStart);
    }
    append_axes(scope, own, own.field.find("damping"), 0, on::dynamics, dampings);
    append_axes(scope, own, own.field.find("spin_damping"), 0, on::dynamics, dampings);
    add_freedoms(built, b * body::size, *mechanics);
  }
  mechanics->mass = Matrix(masses);
  mechanics->mass_factor = Factor(mechanics->mass, scope.builder().rounding());
  mechanics->damping = Matrix(dampings);
  for (std::size_t i = 0; i < masses.size(); ++i) {
    mechanics->velocities.push_back(mechanics->momenta[i] * (1.0 / masses[i]));
  }
  read_potential(scope, model, *mechanics);
  read_noise(scope, model, read_temperatures(scope, model.find("temperature"), bodies, *mechanics),
             *mechanics);
  write_body_equations(scope.builder(), *mechanics);
  scope.builder().dynamics().mechanics = mechanics;
}

Vector upright_bodies(const Model& model) {
  Vector values(model.symbols.states.size(), model.constant(0));
  for (std::size_t first = body::rotation; first < values.size(); first += body::size) {
    for (std::size_t i = 0; i < 3; ++i) values[first + 4 * i] = model.constant(1);
  }
  return values;
}

void finish_rigid_bodies(Scope& scope, const Field& model, bool project_initial) {
  const Model& built = scope.model();
  const Field place = model.find("initial").value_or(model);
  for (std::size_t first = body::rotation; first < built.symbols.states.size();
       first += body::size) {
    std::array<Triple, 3> rows;
    for (std::size_t i = 0; i < 9; ++i) rows[i / 3][i % 3] = built.dynamics.initial[first + i];
    const std::string name =
        quote(built.symbols.states[first].substr(0, built.symbols.states[first].rfind('_')));
    const Expr determinant = expr::dot(rows[0], cross(rows[1], rows[2]));
    scope.builder().require(
        determinant > 0.0, place.place(),
        fmt::format("the initial R of {} is not a rotation: its determinant must be 1. "
                    "Check its signs; entries left out are the identity's.",
                    name),
        determinant, Requirement::When::AtStart);
    for (int i = 0; project_initial && i < 16; ++i) approach_rotation(rows);
    const Expr distance = distance_from_orthogonal(rows);
    scope.builder().require(
        distance <= built.constant(rotation_tolerance), place.place(),
        fmt::format("the initial R of {} is not a rotation: R R' differs from the identity by "
                    "{{value}}. Correct its entries{}.",
                    name, project_initial ? "" : ", or set \"project_initial\": true"),
        distance, Requirement::When::AtStart);
    for (int i = 0; i < 2; ++i) approach_rotation(rows);
    for (std::size_t i = 0; i < 9; ++i) scope.builder().start()[first + i] = rows[i / 3][i % 3];
  }
}

}  // namespace stiction::study
