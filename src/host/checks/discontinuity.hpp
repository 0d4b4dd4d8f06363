// Whether an expression jumps. A choice need not: the force of a wall, max(0, x)^2, is made of one.
#pragma once

#include <optional>

#include "host/model/sweep.hpp"

namespace stiction::checks {

// A comparison, sign, floor or ratio like v / abs(v) in `root` whose argument `moves`, and across
// which `root` jumps or cannot be shown not to. It looks on both sides of points where the switch
// flips, which it finds by bisection between random states and times, at random sweep points.
std::optional<expr::Expr> find_discontinuity(const model::Model& model, const model::Grid& grid,
                                             const model::Sweep& sweep, expr::Expr root,
                                             const expr::Predicate& moves);

}  // namespace stiction::checks
