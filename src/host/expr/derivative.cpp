#include "host/expr/derivative.hpp"

#include <array>
#include <numbers>
#include <unordered_map>

namespace stiction::expr {
namespace {

using Rates = std::unordered_map<std::uint32_t, Expr>;

// `product` without its factor `factor`, if every term of it has one within a few levels.
std::optional<Expr> cancelled(Expr product, Expr factor, int depth = 8) {
  if (product.same_as(factor)) return product.graph().constant(1);
  if (product.is(0)) return product;
  if (depth == 0) return std::nullopt;
  const auto within = [&](int position) {
    return cancelled(product.operand(position), factor, depth - 1);
  };
  const Op op = product.op();
  if (op == Op::Negate || op == Op::Multiply || op == Op::Divide) {
    if (const auto first = within(0)) return call(op, *first, product.operand(1));
    if (const auto second = op == Op::Multiply ? within(1) : std::nullopt) {
      return product.operand(0) * *second;
    }
  } else if (op == Op::Add || op == Op::Subtract || op == Op::If) {
    const int offset = op == Op::If ? 1 : 0;
    const auto first = within(offset);
    const auto second = first ? within(offset + 1) : std::nullopt;
    if (second) {
      return op == Op::If ? choose(product.operand(0), *first, *second) : call(op, *first, *second);
    }
  }
  return std::nullopt;
}

Expr through_power(Expr node, int position, Expr rate) {
  const Expr base = node.operand(0);
  const Expr exponent = node.operand(1);
  const Expr one = node.graph().constant(1);
  if (position == 1) {
    return rate * choose(equal(node, node.graph().constant(0)), node, node * call(Op::Log, base));
  }
  if (const auto rest = cancelled(rate, node)) {
    return *rest * (exponent * power(base, 2.0 * exponent - one));
  }
  return times(rate, times(exponent, power(base, exponent - one)));
}

// `rate` times the derivative of `node` with respect to one operand. Not for nodes that choose.
Expr through(Expr node, int position, Expr rate) {
  const Expr a = node.operand(0);
  const Expr b = node.operand(1);
  switch (node.op()) {
    case Op::Add: return rate;
    case Op::Subtract: return position == 0 ? rate : -rate;
    case Op::Negate: return -rate;
    case Op::Multiply: return position == 0 ? rate * b : a * rate;
    case Op::Divide: return position == 0 ? rate / b : -(rate * node / b);
    case Op::Power: return through_power(node, position, rate);
    case Op::Abs: return rate * call(Op::Sign, a);
    case Op::Sqrt: {
      const auto rest = cancelled(rate, node);
      return rest ? 0.5 * *rest : 0.5 * rate / node;
    }
    case Op::Exp: return rate * node;
    case Op::Log: return rate / a;
    case Op::Sin: return rate * call(Op::Cos, a);
    case Op::Cos: return -(rate * call(Op::Sin, a));
    case Op::Tan: return rate * (1.0 + node * node);
    case Op::Asin: return rate / call(Op::Sqrt, 1.0 - a * a);
    case Op::Acos: return -(rate / call(Op::Sqrt, 1.0 - a * a));
    case Op::Atan: return rate / (1.0 + a * a);
    case Op::Atan2: return rate * (position == 0 ? b : -a) / (a * a + b * b);
    case Op::Sinh: return rate * call(Op::Cosh, a);
    case Op::Cosh: return rate * call(Op::Sinh, a);
    case Op::Tanh: return rate * (1.0 - node * node);
    case Op::Erf: return rate * (2 * std::numbers::inv_sqrtpi * call(Op::Exp, -(a * a)));
    default: return node.graph().constant(0);
  }
}

bool chooses(Expr node) {
  return node.op() == Op::If || node.op() == Op::Min || node.op() == Op::Max;
}

// A choice between rates, never a product with 0 or 1, which would leak a NaN from the arm not
// taken.
Expr chosen_rate(Expr node, const Rates& rates) {
  const auto rate = [&](int position) { return rates.at(node.operand(position).id()); };
  if (node.op() == Op::If) return choose(node.operand(0), rate(1), rate(2));
  const Expr a = node.operand(0);
  const Expr b = node.operand(1);
  return choose(node.op() == Op::Min ? b < a : b > a, rate(1), rate(0));
}

Dependence dependence_of(std::span<const Expr> variables) {
  Dependence kinds = 0;
  for (const Expr variable : variables) kinds |= variable.dependence();
  return kinds;
}

void accumulate(Rates& sums, Expr key, Expr term) {
  const auto [entry, is_new] = sums.try_emplace(key.id(), term);
  if (!is_new) entry->second = plus(entry->second, term);
}

}  // namespace

std::vector<Expr> directional_derivative(std::span<const Expr> roots,
                                         std::span<const Expr> variables,
                                         std::span<const Expr> rates) {
  Rates known;
  for (std::size_t i = 0; i < variables.size(); ++i) known.emplace(variables[i].id(), rates[i]);
  const auto is_fixed = [kinds = dependence_of(variables)](Expr node) {
    return !node.depends_on(kinds);
  };
  for (const Expr node : postorder(roots, is_fixed)) {
    Expr rate = node.graph().constant(0);
    if (!is_fixed(node) && chooses(node)) {
      rate = chosen_rate(node, known);
    } else if (!is_fixed(node)) {
      for (int i = 0; i < info(node.op()).arity; ++i) {
        const Expr inner = known.at(node.operand(i).id());
        if (!inner.is(0)) rate = plus(rate, through(node, i, inner));
      }
    }
    known.try_emplace(node.id(), rate);
  }
  std::vector<Expr> derivatives;
  for (const Expr root : roots) derivatives.push_back(known.at(root.id()));
  return derivatives;
}

Expr derivative(Expr function, Expr variable) {
  const Expr one = function.graph().constant(1);
  return directional_derivative({&function, 1}, {&variable, 1}, {&one, 1})[0];
}

// Reverse mode, except inside a choice: going backwards, the arm not taken would meet 0 * NaN.
std::vector<Expr> gradient(Expr function, std::span<const Expr> variables) {
  const Dependence kinds = dependence_of(variables);
  const auto is_fixed = [kinds](Expr node) { return !node.depends_on(kinds); };
  Rates adjoints{{function.id(), function.graph().constant(1)}};
  const std::vector<Expr> order =
      postorder({&function, 1}, [&](Expr node) { return is_fixed(node) || chooses(node); });
  for (auto node = order.rbegin(); node != order.rend(); ++node) {
    const auto found = adjoints.find(node->id());
    if (is_fixed(*node) || found == adjoints.end() || found->second.is(0)) continue;
    const Expr adjoint = found->second;
    if (chooses(*node)) {
      for (const Expr inner : postorder({&*node, 1}, is_fixed)) {
        if (info(inner.op()).arity == 0 && !is_fixed(inner)) {
          accumulate(adjoints, inner, times(adjoint, derivative(*node, inner)));
        }
      }
      continue;
    }
    for (int i = 0; i < info(node->op()).arity; ++i) {
      if (!is_fixed(node->operand(i))) {
        accumulate(adjoints, node->operand(i), through(*node, i, adjoint));
      }
    }
  }
  std::vector<Expr> derivatives;
  for (const Expr variable : variables) {
    const auto found = adjoints.find(variable.id());
    derivatives.push_back(found == adjoints.end() ? function.graph().constant(0) : found->second);
  }
  return derivatives;
}

}  // namespace stiction::expr
