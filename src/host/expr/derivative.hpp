// Derivatives, as further nodes of the graph.
//
// At a kink, abs and hypot have slope 0, and min and max follow their first argument. sign, floor
// and comparisons have slope 0 everywhere. Terms that are structurally zero are dropped.
#pragma once

#include <initializer_list>
#include <map>
#include <span>
#include <vector>

#include "host/expr/graph.hpp"

namespace stiction::expr {

// The rate of change of each of `roots` when each of the leaves `variables` changes at its rate.
// A factor of sqrt(u) in the rate of u cancels, so sqrt(x) moved at the rate sqrt(x) gives 1/2 even
// at x = 0.
std::vector<Expr> directional_derivative(std::span<const Expr> roots,
                                         std::span<const Expr> variables,
                                         std::span<const Expr> rates);

Expr derivative(Expr function, Expr variable);

// Of a node of one or two operands, in those at `positions`, one after another.
Expr local_derivative(Expr node, std::initializer_list<int> positions);

// The coefficient of each Differential leaf, by its index, in an expression that is linear in them.
// Each is what `derivative` gives, but a long sum is walked once.
std::map<int, Expr> linear_coefficients(Expr sum);

// All first derivatives, at a small multiple of the function's own cost.
std::vector<Expr> gradient(Expr function, std::span<const Expr> variables);

// The sum over pairs of variables of weight(a, b) times the second derivative in a and b: a
// Laplacian, for the identity. `weight` is symmetric. It is far smaller than the Hessian's entries
// summed one by one.
Expr weighted_hessian(Expr function, std::span<const Expr> variables,
                      const std::function<Expr(Expr, Expr)>& weight);

}  // namespace stiction::expr
