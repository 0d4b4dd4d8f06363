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

Expr Mechanics::twice_noise_power() const {
  Expr sum = damping.zero();
  for (const SparseVector& column : noise) {
    const Vector force = dense(column, size(), damping.zero());
    sum = expr::plus(sum, expr::dot(force, mass_factor.solve(force)));
  }
  return sum;
}

}  // namespace stiction::model
