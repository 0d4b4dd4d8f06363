// Printing expressions: as C++ for a kernel, and in the user's own notation.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "host/expr/graph.hpp"

namespace stiction::expr {

using NodeText = std::function<std::string(Expr)>;

// Statements that set out[i] to each of `roots`, in the number type R. They use numbered
// temporaries and literals, never a user's text. `text_of` spells the leaves, and the nodes that
// `is_supplied`. `scope_of` gives what goes before a function's name.
std::string print_cpp(std::span<const Expr> roots, const Predicate& is_supplied,
                      const NodeText& text_of, const NodeText& scope_of = {});

// `name_of` spells the leaves, and any other node for which it does not give "". A long expression
// is cut short.
std::string print_formula(Expr root, const NodeText& name_of);

}  // namespace stiction::expr
