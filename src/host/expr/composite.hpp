// The built-in functions that have no operation of their own, and are written in terms of others.
#pragma once

#include <span>
#include <string_view>

#include "host/expr/graph.hpp"

namespace stiction::expr {

struct Composite {
  std::string_view name;
  std::size_t arity;
  std::string_view parameters;  // as a message shows them
  Expr (*make)(std::span<const Expr> arguments);
};

std::span<const Composite> composites();
const Composite* composite_named(std::string_view name);

}  // namespace stiction::expr
