#include "host/expr/derivative.hpp"

#include <algorithm>
#include <array>
#include <numbers>
#include <unordered_map>

#include "host/support/limits.hpp"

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
      if (rest) return 0.5 * *rest;
      // A root of parameters that is 0 and stays 0, as at no temperature, has no 0 / 0.
      if (node.depends_only_on(on::path | on::time)) {
        return choose(equal(rate, node.graph().constant(0)), rate, 0.5 * rate / node);
      }
      return 0.5 * rate / node;
    }
    case Op::Record: return rate * call(Op::RecordSlope, a, b);
    case Op::Exp: return rate * node;
    case Op::Log: return rate / a;
    case Op::Log10: return std::numbers::log10e * rate / a;
    case Op::Log1p: return rate / (1.0 + a);
    case Op::Expm1: return rate * call(Op::Exp, a);
    case Op::Exprel: return rate * call(Op::Exprel, a, 1.0 + b);
    case Op::Hypot: {
      const Expr zero = node.graph().constant(0);
      return rate * choose(equal(node, zero), zero, node.operand(position) / node);
    }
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
template <class Rate>
Expr chosen_rate(Expr node, const Rate& rate_of) {
  const auto rate = [&](int position) { return rate_of(node.operand(position)); };
  if (node.op() == Op::If) return choose(node.operand(0), rate(1), rate(2));
  const Expr a = node.operand(0);
  const Expr b = node.operand(1);
  return choose(node.op() == Op::Min ? b < a : b > a, rate(1), rate(0));
}

// The chain rule, given the rate of each operand.
template <class Rate>
Expr rate_through(Expr node, const Rate& rate_of) {
  if (chooses(node)) return chosen_rate(node, rate_of);
  Expr rate = node.graph().constant(0);
  for (int i = 0; i < info(node.op()).arity; ++i) {
    const Expr inner = rate_of(node.operand(i));
    if (!inner.is(0)) rate = plus(rate, through(node, i, inner));
  }
  return rate;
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

// The weighted products of the gradients of two nodes. Opening the later node first makes
// everything downstream of a node, such as a distance, share that node's product.
class GradientProducts {
 public:
  GradientProducts(const std::vector<Expr>& order, std::span<const Expr> variables,
                   const std::function<Expr(Expr, Expr)>& weight)
      : weight_(weight), zero_(order[0].graph().constant(0)) {
    for (const Expr variable : variables) positions_.emplace(variable.id(), 0);
    for (std::uint32_t i = 0; i < order.size(); ++i) {
      for (int k = 0; k < info(order[i].op()).arity; ++k) {
        if (varies(order[i].operand(k))) positions_.emplace(order[i].id(), i + 1);
      }
    }
  }

  [[nodiscard]] bool varies(Expr node) const { return positions_.contains(node.id()); }

  Expr operator()(Expr a, Expr b) {
    std::vector<std::pair<Expr, Expr>> wanted{{a, b}};
    while (!wanted.empty()) {
      const auto [first, second] = wanted.back();
      const bool first_is_later =
          find(first, second) || positions_.at(first.id()) > positions_.at(second.id());
      const Expr later = first_is_later ? first : second;
      const Expr other = first_is_later ? second : first;
      const std::size_t depth = wanted.size();
      for (int k = 0; !find(later, other) && k < info(later.op()).arity; ++k) {
        if (!find(later.operand(k), other)) wanted.emplace_back(later.operand(k), other);
      }
      if (wanted.size() > depth) continue;
      wanted.pop_back();
      if (!find(later, other)) open(later, other);
    }
    return find(a, b).value_or(zero_);
  }

 private:
  static std::uint64_t key(Expr a, Expr b) {
    return std::uint64_t{std::min(a.id(), b.id())} << 32U | std::max(a.id(), b.id());
  }

  [[nodiscard]] std::optional<Expr> find(Expr a, Expr b) const {
    if (!varies(a) || !varies(b)) return zero_;
    const auto found = products_.find(key(a, b));
    return found == products_.end() ? std::nullopt : std::optional(found->second);
  }

  void open(Expr later, Expr other) {
    if (products_.size() > limits::expansion) throw GraphTooLarge{};
    const auto of_operand = [&](Expr operand) { return find(operand, other).value_or(zero_); };
    products_.emplace(key(later, other), info(later.op()).arity == 0
                                             ? weight_(later, other)
                                             : rate_through(later, of_operand));
  }

  const std::function<Expr(Expr, Expr)>& weight_;
  Expr zero_;
  std::unordered_map<std::uint32_t, std::uint32_t> positions_;  // of the nodes that vary
  std::unordered_map<std::uint64_t, Expr> products_;
};

}  // namespace

Expr local_derivative(Expr node, std::initializer_list<int> positions) {
  const auto variable = [&](int position) { return node.graph().leaf(Op::Differential, position); };
  std::array operands{node.operand(0), node.operand(1)};
  for (const int position : positions) {
    operands.at(static_cast<std::size_t>(position)) = variable(position);
  }
  Expr slope = call(node.op(), operands[0], operands[1]);
  for (const int position : positions) slope = derivative(slope, variable(position));
  return substitute({&slope, 1}, [&](Expr part) -> std::optional<Expr> {
    if (!part.depends_on(on::differentials)) return part;
    return part.op() == Op::Differential ? std::optional(node.operand(part.index())) : std::nullopt;
  })[0];
}

Expr weighted_hessian(Expr function, std::span<const Expr> variables,
                      const std::function<Expr(Expr, Expr)>& weight) {
  const Expr zero = function.graph().constant(0);
  const std::vector<Expr> order = postorder({&function, 1});
  GradientProducts products(order, variables, weight);
  Rates sums;
  for (const Expr node : order) {
    Expr sum = products.varies(node)
                   ? rate_through(node, [&](Expr operand) { return sums.at(operand.id()); })
                   : zero;
    for (int i = 0; !chooses(node) && i < info(node.op()).arity; ++i) {
      for (int j = 0; j <= i && products.varies(node.operand(i)); ++j) {
        const Expr curvature =
            products.varies(node.operand(j)) ? local_derivative(node, {i, j}) : zero;
        if (!curvature.is(0)) {
          sum = plus(sum, times((i == j ? 1.0 : 2.0) * curvature,
                                products(node.operand(i), node.operand(j))));
        }
      }
    }
    sums.emplace(node.id(), sum);
  }
  return sums.at(function.id());
}

std::vector<Expr> directional_derivative(std::span<const Expr> roots,
                                         std::span<const Expr> variables,
                                         std::span<const Expr> rates) {
  Rates known;
  for (std::size_t i = 0; i < variables.size(); ++i) known.emplace(variables[i].id(), rates[i]);
  const auto is_fixed = [kinds = dependence_of(variables)](Expr node) {
    return !node.depends_on(kinds);
  };
  for (const Expr node : postorder(roots, is_fixed)) {
    const auto known_rate = [&](Expr operand) { return known.at(operand.id()); };
    known.try_emplace(node.id(),
                      is_fixed(node) ? node.graph().constant(0) : rate_through(node, known_rate));
  }
  std::vector<Expr> derivatives;
  for (const Expr root : roots) derivatives.push_back(known.at(root.id()));
  return derivatives;
}

Expr derivative(Expr function, Expr variable) {
  const Expr one = function.graph().constant(1);
  return directional_derivative({&function, 1}, {&variable, 1}, {&one, 1})[0];
}

std::map<int, Expr> linear_coefficients(Expr sum) {
  const auto is_fixed = [](Expr node) { return !node.depends_on(on::differentials); };
  const std::vector<Expr> order = postorder({&sum, 1}, is_fixed);
  std::unordered_map<std::uint32_t, int> uses;
  for (const Expr node : order) {
    for (int i = 0; !is_fixed(node) && i < info(node.op()).arity; ++i) ++uses[node.operand(i).id()];
  }
  const Expr zero = sum.graph().constant(0);
  std::unordered_map<std::uint32_t, std::map<int, Expr>> found;
  std::size_t work = 0;
  for (const Expr node : order) {
    if (is_fixed(node)) continue;
    std::map<int, Expr> own;
    if (node.op() == Op::Differential) own.emplace(node.index(), sum.graph().constant(1));
    // A sum changes only the coefficients that its last term has, and takes over the others.
    const bool extends =
        (node.op() == Op::Add || node.op() == Op::Subtract) && uses[node.operand(0).id()] == 1;
    for (int i = extends ? 1 : 0; i < info(node.op()).arity; ++i) {
      for (const auto& changed : found[node.operand(i).id()]) {
        if (++work > limits::expansion) throw GraphTooLarge{};
        own[changed.first] = rate_through(node, [&](Expr operand) {
          const std::map<int, Expr>& inner = found[operand.id()];
          return inner.contains(changed.first) ? inner.at(changed.first) : zero;
        });
      }
    }
    std::map<int, Expr>& kept = found[node.id()];
    if (extends) kept.swap(found[node.operand(0).id()]);
    for (const auto& [index, coefficient] : own) kept[index] = coefficient;
  }
  return found[sum.id()];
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
