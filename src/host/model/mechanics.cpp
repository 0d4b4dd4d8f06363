#include "host/model/mechanics.hpp"

#include <algorithm>

#include "host/expr/derivative.hpp"
#include "host/model/arguments.hpp"

namespace stiction::model {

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

Matrix Mechanics::tangent_at_rest(std::size_t states) const {
  const Vector rest(states, mass.zero());
  Vector stiffnesses;
  for (const Spring& spring : springs) stiffnesses.push_back(spring.stiffness);
  Matrix tangent = spring_matrix(stiffnesses);
  for (std::size_t i = 0; i < size(); ++i) {
    if (!own_gradient[i].depends_on(on::state)) continue;
    for (const auto& [j, slope] : sparse(expr::at_point(gradient_of(own_gradient[i]), rest))) {
      if (slope.depends_only_on(on::path))
        tangent.add(i, j, choose(is_finite(slope), slope, rest[0]));
    }
  }
  return tangent;
}

Matrix Mechanics::spring_matrix(const Vector& stiffnesses) const {
  const Vector rest(size(), mass.zero());
  Matrix sum(size(), mass.zero());
  for (std::size_t k = 0; k < springs.size(); ++k) {
    const SparseVector along = sparse(expr::at_point(gradient_of(springs[k].stretch), rest));
    for (const auto& [i, first] : along) {
      for (const auto& [j, second] : along) {
        const Expr share = first * second;
        sum.add(i, j, stiffnesses[k] * choose(is_finite(share), share, rest[0]));
      }
    }
  }
  return sum;
}

Matrix Mechanics::initial_stiffness(std::size_t states) const {
  Matrix sum = tangent_at_rest(states);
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
