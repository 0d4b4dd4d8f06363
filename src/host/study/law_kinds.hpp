// The table of laws. Adding one takes a file in src/kernels/laws, a row here, and a test.
#pragma once

#include <string>
#include <vector>

#include "host/study/scope.hpp"

namespace stiction::study {

// One entry of "laws", as the reader of its kind sees it.
struct LawEntry {
  Scope& scope;
  Field field;
  Locals locals;
  std::vector<std::size_t> on;
  bool project_initial;

  [[nodiscard]] expr::Expr coefficient(const Field& value) const {
    return scope.expression(value, expr::on::dynamics, locals);
  }
};

struct LawKind {
  std::string name;
  std::vector<std::string> keys;  // beside "law", "on" and "name"

  // A law that acts on each variable alone gives one Law for each. Friction has no such function,
  // since it may act on expressions.
  std::vector<model::Law> (*read)(const LawEntry& entry);
};

const std::vector<LawKind>& law_kinds();

}  // namespace stiction::study
