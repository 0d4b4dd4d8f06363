// Whether an expression jumps. A choice need not: the force of a wall, max(0, x)^2, is made of one.
#pragma once

#include "host/model/grid.hpp"
#include "host/model/model.hpp"
#include "host/model/sweep.hpp"

namespace stiction::model {

bool may_jump(Expr node);

// Whether a part of `values` that varies with `kinds` is such an operation.
bool has_part(const std::vector<Expr>& values, expr::Dependence kinds, bool (*is_it)(Expr));

// Whether no kink or jump in `values` depends on the state.
bool is_smooth(const std::vector<Expr>& values);

// A comparison, sign, floor or ratio like v / abs(v) in `root` whose argument `moves`, and across
// which `root` jumps or cannot be shown not to. It looks on both sides of points where the switch
// flips, which it finds by bisection between random states and times, at random sweep points.
std::optional<Expr> find_jump(const Model& model, const Grid& grid, const Sweep& sweep, Expr root,
                              const expr::Predicate& moves);

}  // namespace stiction::model
