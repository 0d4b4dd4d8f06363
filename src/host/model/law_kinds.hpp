// The table of laws. Adding one takes a file in src/kernels/laws, a row here, and a test.
#pragma once

#include <limits>

#include "host/model/scope.hpp"

namespace stiction::model {

inline constexpr double infinity = std::numeric_limits<double>::infinity();

// One entry of "laws", as the reader of its kind sees it.
struct LawEntry {
  Scope& scope;
  Field field;
  Locals locals;
  std::vector<std::size_t> on;
  bool project_initial;

  [[nodiscard]] Expr coefficient(const Field& value) const {
    return scope.expression(value, on::dynamics, locals);
  }
};

struct LawKind {
  std::string name;
  std::vector<std::string> keys;  // beside "law", "on" and "name"

  // A law that acts on each variable alone gives one Law for each.
  std::vector<Law> (*read)(const LawEntry& entry);
};

const std::vector<LawKind>& law_kinds();

// What a law that sticks is given. A load that equals the threshold must stick, though the two are
// rounded in different ways, so this is a few last places more.
Expr holding_threshold(const Scope& scope, Expr threshold);

}  // namespace stiction::model
