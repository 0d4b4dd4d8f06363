// What the operations of an expression say about its kinks and jumps.
#pragma once

#include <vector>

#include "host/expr/graph.hpp"

namespace stiction::expr {

bool may_jump(Expr node);

// sqrt(a * a), which is abs(a).
bool is_root_of_square(Expr node);

// Whether a part of `values` that varies with `kinds` is such an operation.
bool has_part(const std::vector<Expr>& values, Dependence kinds, bool (*is_it)(Expr));

// Whether no kink or jump in `values` depends on the state.
bool is_smooth(const std::vector<Expr>& values);

}  // namespace stiction::expr
