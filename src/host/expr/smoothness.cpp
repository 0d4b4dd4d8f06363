#include "host/expr/smoothness.hpp"

#include <algorithm>

namespace stiction::expr {

bool may_jump(Expr node) {
  return node.op() == Op::Sign || node.op() == Op::Floor || is_condition(node.op());
}

bool is_root_of_square(Expr node) {
  if (node.op() != Op::Sqrt) return false;
  const Expr inner = node.operand(0);
  return inner.op() == Op::Multiply && inner.operand(0).same_as(inner.operand(1));
}

bool has_part(const std::vector<Expr>& values, Dependence kinds, bool (*is_it)(Expr)) {
  const std::vector<Expr> parts =
      postorder(values, [=](Expr node) { return !node.depends_on(kinds); });
  return std::any_of(parts.begin(), parts.end(),
                     [=](Expr part) { return part.depends_on(kinds) && is_it(part); });
}

bool is_smooth(const std::vector<Expr>& values) {
  return !has_part(values, on::state, [](Expr part) {
    const Op op = part.op();
    return may_jump(part) || op == Op::Abs || op == Op::Min || op == Op::Max ||
           is_root_of_square(part);
  });
}

}  // namespace stiction::expr
