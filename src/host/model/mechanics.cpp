#include "host/model/mechanics.hpp"

#include <algorithm>

#include "host/expr/derivative.hpp"
#include "host/model/arguments.hpp"

namespace stiction::model {
namespace {

Vector at_rest(const Vector& values) {
  return expr::substitute(values, [](Expr node) -> std::optional<Expr> {
    if (node.depends_only_on(on::path)) return node;
    const bool is_given = node.op() == expr::Op::Record || expr::info(node.op()).arity == 0;
    return is_given ? std::optional(node.graph().constant(0)) : std::nullopt;
  });
}

}  // namespace

bool Mechanics::are_velocities(const std::vector<std::size_t>& states) const {
  return std::ranges::all_of(
      states, [&](std::size_t state) { return std::ranges::count(moving_states, state) > 0; });
}

Vector Mechanics::forces() const {
  Vector all = applied;
  for (std::size_t i = 0; i < size(); ++i) all[i] = expr::minus(applied[i], potential_gradient[i]);
  return all;
}

Vector Mechanics::damped_forces() const {
  const Vector drag = damping * velocities;
  Vector all = forces();
  for (std::size_t i = 0; i < size(); ++i) all[i] = expr::minus(all[i], drag[i]);
  return all;
}

Vector Mechanics::noise_impulses() const {
  return combination(noise, size(), damping.zero(),
                     [&](std::size_t j) { return Arguments(damping.zero().graph()).increment(j); });
}

Vector Mechanics::gradient_of(Expr function) const {
  Vector variables;
  for (const Direction& direction : directions) {
    variables.insert(variables.end(), direction.variables.begin(), direction.variables.end());
  }
  const Vector gradient = expr::gradient(function, variables);
  Vector along;
  std::size_t first = 0;
  for (const Direction& direction : directions) {
    along.push_back(
        expr::dot(std::span(gradient).subspan(first, direction.rates.size()), direction.rates));
    first += direction.rates.size();
  }
  return along;
}

Matrix Mechanics::tangent_at_rest() const {
  Vector stiffnesses;
  for (const Spring& spring : springs) stiffnesses.push_back(spring.stiffness);
  Matrix tangent = spring_matrix(stiffnesses);
  for (std::size_t i = 0; i < size(); ++i) {
    if (!own_gradient[i].depends_on(on::state)) continue;
    for (const auto& [j, slope] : sparse(at_rest(gradient_of(own_gradient[i]))))
      tangent.add(i, j, choose(is_finite(slope), slope, mass.zero()));
  }
  return tangent;
}

Expr Mechanics::has_no_one_stiffness() const {
  const Expr zero = mass.zero();
  Vector slopes;
  for (const Expr force : own_gradient) {
    if (!force.depends_on(on::state)) continue;
    for (const auto& entry : sparse(gradient_of(force))) slopes.push_back(entry.value);
  }
  for (const Spring& spring : springs) {
    for (const auto& entry : sparse(gradient_of(spring.stretch))) slopes.push_back(entry.value);
  }
  Expr found = zero;
  for (const Expr slope : expr::at_point(slopes, Vector(size(), zero))) {
    if (!slope.depends_only_on(on::path)) return zero.graph().constant(1);
    found = either(found, negation(is_finite(slope)));
  }
  // A derivative has a comparison or a sign wherever its function has a kink.
  for (const Expr part : expr::postorder(slopes)) {
    const expr::Op op = part.op();
    if (!part.depends_on(on::state)) continue;
    if (op == expr::Op::Sign) found = either(found, equal(part, zero));
    if (op == expr::Op::Less || op == expr::Op::LessEqual || op == expr::Op::Equal)
      found = either(found, equal(part.operand(0), part.operand(1)));
  }
  return at_rest({found})[0];
}

Matrix Mechanics::spring_matrix(const Vector& stiffnesses) const {
  Matrix sum(size(), mass.zero());
  for (std::size_t k = 0; k < springs.size(); ++k) {
    const SparseVector along = sparse(at_rest(gradient_of(springs[k].stretch)));
    for (const auto& [i, first] : along) {
      for (const auto& [j, second] : along) {
        const Expr share = first * second;
        sum.add(i, j, stiffnesses[k] * choose(is_finite(share), share, mass.zero()));
      }
    }
  }
  return sum;
}

Matrix Mechanics::initial_stiffness() const {
  Matrix sum = tangent_at_rest();
  sum.add(mass.zero().graph().constant(1), stiffness);
  return sum;
}

Expr Mechanics::twice_noise_power() const {
  Expr sum = damping.zero();
  for (const SparseVector& column : noise) {
    const Vector force = dense(column, size(), damping.zero());
    sum = expr::plus(sum, expr::dot(force, mass_factor.solve(force)));
  }
  return sum;
}

}  // namespace stiction::model
