#include "host/model/equations.hpp"

#include <algorithm>

#include "host/expr/derivative.hpp"

namespace stiction::model {

// The two drifts differ by half the sum over j of the derivative of column j along itself.
std::vector<Expr> drift_in(const Model& model, Calculus calculus) {
  std::vector<Expr> drift = model.dynamics.drift;
  if (calculus == model.dynamics.calculus) return drift;
  const Expr half = model.constant(calculus == Calculus::Ito ? 0.5 : -0.5);
  for (const auto& column : model.dynamics.noise) {
    std::vector<Expr> variables;
    std::vector<Expr> values;
    for (const auto& [state, value] : column) {
      variables.push_back(model.state(state));
      values.push_back(value);
    }
    const std::vector<Expr> rates = expr::directional_derivative(values, variables, values);
    for (std::size_t i = 0; i < column.size(); ++i) {
      Expr& own = drift[column[i].index];
      own = expr::plus(own, expr::times(half, rates[i]));
    }
  }
  return drift;
}

std::vector<Expr> noise_terms(const Model& model) {
  return combination(model.dynamics.noise, model.symbols.states.size(), model.constant(0),
                     [&](std::size_t j) { return model.arguments().increment(j); });
}

std::vector<Expr> increments(const Model& model, Calculus calculus) {
  std::vector<Expr> sums = noise_terms(model);
  const std::vector<Expr> drift = drift_in(model, calculus);
  for (std::size_t i = 0; i < sums.size(); ++i) {
    sums[i] = expr::plus(expr::times(drift[i], model.step_size()), sums[i]);
  }
  return sums;
}

std::vector<Expr> noise_on(const Model& model, std::size_t state) {
  std::vector<Expr> sizes;
  for (const auto& column : model.dynamics.noise) {
    for (const expr::SparseEntry& entry : column) {
      if (entry.index == state) sizes.push_back(entry.value);
    }
  }
  return sizes;
}

bool has_law(const Model& model, std::size_t state) {
  return std::any_of(model.dynamics.laws.begin(), model.dynamics.laws.end(), [&](const Law& law) {
    return std::count(law.on.begin(), law.on.end(), state) > 0;
  });
}

Vector coefficients_of(const Model& model) {
  Vector terms = model.dynamics.drift;
  for (const SparseVector& column : model.dynamics.noise) {
    for (const expr::SparseEntry& entry : column) terms.push_back(entry.value);
  }
  for (const Law& law : model.dynamics.laws)
    terms.insert(terms.end(), law.coefficients.begin(), law.coefficients.end());
  return terms;
}

}  // namespace stiction::model
