#include "host/schemes/stage_equations.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <numeric>
#include <optional>
#include <set>
#include <unordered_map>
#include <utility>

#include "host/expr/derivative.hpp"
#include "host/expr/smoothness.hpp"
#include "host/model/equations.hpp"
#include "host/support/limits.hpp"

namespace stiction::schemes {

using namespace model;

namespace {

using expr::Op;
using Order = std::vector<std::size_t>;
using Pattern = std::vector<std::set<std::size_t>>;

std::size_t law_entries(const Model& model) {
  std::size_t count = 0;
  for (const Law& law : model.dynamics.laws) count += law.on.size() * law.on.size();
  return count;
}

void require_small(const Place& place, std::size_t entries) {
  if (entries <= limits::jacobian_entries) return;
  throw InputError(
      place, fmt::format(
                 "the implicit solve would need a Jacobian with a band of {} entries, and the "
                 "limit is {}. Use fewer stages or fewer coupled variables, or an explicit scheme.",
                 entries, limits::jacobian_entries));
}

// The Jacobian of all the laws, from each one's own, whose entries the kernel gives.
Matrix resolvent_jacobian(const Model& model, const ArgumentBlock& entries) {
  std::size_t used = 0;
  const Expr one = model.constant(1);
  Vector diagonal(model.symbols.states.size(), one);
  Matrix jacobian(diagonal.size(), model.constant(0));
  for (const Law& law : model.dynamics.laws) {
    for (const std::size_t i : law.on) {
      for (const std::size_t j : law.on) {
        const Expr entry = entries[used++];
        if (i == j) {
          diagonal[i] = diagonal[i] * entry;  // only laws on one variable share it
        } else {
          jacobian.add(i, j, entry);
        }
      }
    }
  }
  for (std::size_t i = 0; i < diagonal.size(); ++i) jacobian.add(i, i, diagonal[i]);
  return jacobian;
}

// For each variable, those that it acts on or that act on it.
Pattern couplings(const Vector& drift, const Matrix& resolvent) {
  Pattern pattern(drift.size());
  for (std::size_t i = 0; i < drift.size(); ++i) {
    std::vector<int> used = expr::leaves({&drift[i], 1}, Op::State);
    used.push_back(static_cast<int>(i));
    for (const int state : used) {
      for (const auto& entry : resolvent.row(static_cast<std::size_t>(state))) {
        pattern[i].insert(entry.first);
        pattern[entry.first].insert(i);
      }
    }
  }
  return pattern;
}

Order positions_in(const Order& order) {
  Order positions(order.size());
  for (std::size_t i = 0; i < order.size(); ++i) positions[order[i]] = i;
  return positions;
}

std::size_t band_in(const Order& order, const Pattern& pattern) {
  const Order positions = positions_in(order);
  std::size_t band = 0;
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    for (const std::size_t j : pattern[i]) {
      if (positions[j] > positions[i]) band = std::max(band, positions[j] - positions[i]);
    }
  }
  return band;
}

// Cuthill and McKee's order, if it narrows the band. A lattice that lists its positions and then
// its velocities would otherwise be dense.
Order narrow_order(const Pattern& pattern) {
  Order given(pattern.size());
  std::iota(given.begin(), given.end(), 0);
  Order order;
  std::vector<bool> is_placed(pattern.size(), false);
  const auto by_couplings = [&](Order variables) {
    std::stable_sort(variables.begin(), variables.end(), [&](std::size_t a, std::size_t b) {
      return pattern[a].size() < pattern[b].size();
    });
    return variables;
  };
  const auto place = [&](std::size_t variable) {
    if (!is_placed[variable]) order.push_back(variable);
    is_placed[variable] = true;
  };
  std::size_t visited = 0;
  for (const std::size_t root : by_couplings(given)) {
    for (place(root); visited < order.size(); ++visited) {
      const std::set<std::size_t>& near = pattern[order[visited]];
      for (const std::size_t variable : by_couplings({near.begin(), near.end()})) place(variable);
    }
  }
  return band_in(order, pattern) < band_in(given, pattern) ? order : given;
}

Vector in_order(const Order& order, const Vector& values) {
  Vector ordered;
  for (const std::size_t variable : order) ordered.push_back(values[variable]);
  return ordered;
}

// 1 + h times the stiffness that a law's variables meet, directly or through one other variable as
// a velocity does through its spring. It is 1 without a law.
Vector gains_of(const Model& model, const Matrix& jacobian) {
  const Expr h = model.step_size();
  const auto resistance = [&](Expr rate) { return call(Op::Max, -rate, jacobian.zero()); };
  Vector gains(jacobian.size(), model.constant(1));
  for (const Law& law : model.dynamics.laws) {
    Expr sum = jacobian.zero();
    for (const std::size_t i : law.on) {
      Expr rate = jacobian.at(i, i);
      for (const auto& [j, entry] : jacobian.row(i)) {
        if (j == i) continue;
        rate = expr::plus(rate, expr::over(expr::times(h, expr::times(entry, jacobian.at(j, i))),
                                           1.0 + expr::times(h, resistance(jacobian.at(j, j)))));
      }
      sum = expr::plus(sum, resistance(rate));
    }
    const Expr gain =
        1.0 +
        expr::times(h, expr::times(model.constant(1 / static_cast<double>(law.on.size())), sum));
    for (const std::size_t i : law.on) gains[i] = gain;
  }
  return gains;
}

struct Linearised {
  Vector values;
  Matrix jacobian;
};

// The step's increment after the laws, with the part of their reactions that the unknowns leave
// out, as a function of the state before them, which is `free`.
Linearised linearised_in(const Order& order, const Model& model, const Vector& drift,
                         const Matrix& drift_jacobian, const Matrix& resolvent,
                         const ArgumentBlock& free, const ArgumentBlock& gains) {
  const Order positions = positions_in(order);
  const Expr h = model.step_size();
  Linearised found{{}, Matrix(drift.size(), model.constant(0))};
  for (const std::size_t i : order) {
    found.values.push_back(expr::times(h, drift[i]));
    const auto add_through_laws = [&](std::size_t k, Expr factor) {
      for (const auto& [j, entry] : resolvent.row(k)) {
        found.jacobian.add(positions[i], positions[j], factor * entry);
      }
    };
    for (const auto& [k, slope] : drift_jacobian.row(i)) add_through_laws(k, h * slope);
    if (resolvent.at(i, i).is(1)) continue;
    const Expr extra = gains[i] - model.constant(1);
    found.values.back() = expr::plus(found.values.back(), extra * (model.state(i) - free[i]));
    add_through_laws(i, extra);
    found.jacobian.add(positions[i], positions[i], -extra);
  }
  return found;
}

// A running bound on the rounding error of each value, over the precision's. What does not depend
// on the states rounds alike in every iteration.
Vector rounding_bounds(const Model& model, const Vector& values, const ArgumentBlock& of_states) {
  std::unordered_map<std::uint32_t, Expr> bounds;
  const auto is_fixed = [](Expr node) { return !node.depends_on(on::state); };
  for (const Expr node : expr::postorder(values, is_fixed)) {
    const auto of_operand = [&](int position) { return bounds.at(node.operand(position).id()); };
    Expr bound = model.constant(0);
    if (node.op() == Op::State) {
      bound = of_states[static_cast<std::size_t>(node.index())];
    } else if (node.op() == Op::If && !is_fixed(node)) {
      bound = choose(node.operand(0), of_operand(1), of_operand(2));
    } else if (!is_fixed(node)) {
      bound = call(Op::Abs, node);
      for (int i = 0; i < expr::info(node.op()).arity; ++i) {
        if (of_operand(i).is(0)) continue;
        bound = expr::plus(
            bound, expr::times(call(Op::Abs, expr::local_derivative(node, {i})), of_operand(i)));
      }
    }
    bounds.emplace(node.id(), bound);
  }
  Vector found;
  for (const Expr value : values) found.push_back(bounds.at(value.id()));
  return found;
}

}  // namespace

void add_stage_equations(const Model& model, const Place& place, const Vector& drift,
                         std::size_t signals, std::size_t stages, Stepper& stepper) {
  require_small(place, law_entries(model));
  const ArgumentBlock per_state = model.arguments().first(signals).then(drift.size());
  const ArgumentBlock gains = per_state.then(drift.size());
  const Matrix resolvent = resolvent_jacobian(model, gains.then(law_entries(model)));
  const Pattern pattern = couplings(drift, resolvent);
  const Order order = narrow_order(pattern);
  const std::size_t unknowns = drift.size() * stages;
  const std::size_t reach = (band_in(order, pattern) + 1) * stages - 1;
  require_small(place, unknowns * std::min(2 * reach + 1, unknowns));

  const Matrix drift_jacobian = finite_jacobian(drift);
  auto [linearised, jacobian] =
      linearised_in(order, model, drift, drift_jacobian, resolvent, per_state, gains);
  const Vector rows = jacobian.band_rows(jacobian.band());
  linearised.insert(linearised.end(), rows.begin(), rows.end());
  const bool is_linear =
      model.dynamics.laws.empty() && (jacobian.dependence() & on::state) == 0 && is_smooth(drift);

  stepper.define("Order", KernelIndices{order});
  stepper.define("band", jacobian.band());
  stepper.define("law_entries", law_entries(model));
  stepper.define("is_linear", is_linear);
  stepper.routines.push_back({"linearised", linearised});
  stepper.routines.push_back(
      {"noise", in_order(order, noise_terms(model)), Routine::Takes::Increments});
  if (!model.dynamics.laws.empty())
    stepper.routines.push_back({"gains", gains_of(model, drift_jacobian)});
  if (is_linear) return;
  stepper.routines.push_back(
      {"drift_terms", rounding_bounds(model, in_order(order, drift), per_state)});
}

}  // namespace stiction::schemes
