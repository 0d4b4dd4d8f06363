// Takes the kinks out of an expression, by writing it as the least of several.
#pragma once

#include <optional>
#include <vector>

#include "host/expr/graph.hpp"

namespace stiction::expr {

struct Piece {
  Expr value;
  // An abs with which the value rises linearly. It has its least value at that kink.
  std::optional<Expr> convex_abs = {};
};

// 1 or -1, or 0 where it is not known.
using SignOf = std::function<int(Expr factor)>;

// Opens each min, max and abs that `varies` and is reached through sums and multiples alone. So
// 1 - abs(x) gives 1 - x and 1 + x. A value of more than `most` pieces is left whole.
std::vector<Piece> pieces_of(Expr value, const Predicate& varies, const SignOf& sign_of,
                             std::size_t most);

}  // namespace stiction::expr
