#include "host/expr/graph.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <unordered_set>

#include "host/expr/evaluate.hpp"
#include "host/support/limits.hpp"

namespace stiction::expr {
namespace {

// clang-format off
constexpr std::array<OpInfo, static_cast<std::size_t>(Op::Erf) + 1> op_table{{
    {"", 0}, {"", 0}, {"", 0}, {"", 0}, {"", 0}, {"", 0}, {"", 0}, {"", 0}, {"", 0},
    {"", 0},
    {"+", 2}, {"-", 2}, {"*", 2}, {"/", 2}, {"-", 1}, {"pow", 2}, {"record", 2}, {"record_slope", 2},
    {"fma", 3}, {"exprel", 2},
    {"<", 2}, {"<=", 2}, {"==", 2}, {"!=", 2}, {"and", 2}, {"or", 2}, {"not", 1}, {"if", 3},
    {"abs", 1}, {"sign", 1}, {"min", 2}, {"max", 2}, {"floor", 1}, {"sqrt", 1}, {"exp", 1},
    {"log", 1}, {"sin", 1}, {"cos", 1},
    {"log10", 1}, {"log1p", 1}, {"expm1", 1}, {"hypot", 2},
    {"tan", 1}, {"asin", 1}, {"acos", 1}, {"atan", 1}, {"atan2", 2}, {"sinh", 1}, {"cosh", 1},
    {"tanh", 1}, {"erf", 1},
}};
// clang-format on

constexpr auto first_function = static_cast<std::size_t>(Op::If);

Dependence leaf_dependence(Op op) {
  switch (op) {
    case Op::Parameter: return on::parameters;
    case Op::Draw: return on::chance;
    case Op::Time:
    case Op::StepSize: return on::time;
    case Op::State: return on::state;
    case Op::Memory: return on::history;
    case Op::Differential: return on::differentials;
    case Op::Filtered: return on::time | on::filters;
    default: return on::arguments;
  }
}

std::optional<Expr> simplified(Op op, Expr a, Expr b, Expr c) {
  if ((op == Op::Multiply || op == Op::Divide) && b.is(1)) return a;
  if (op == Op::Multiply && a.is(1)) return b;
  if (op == Op::Multiply && a.is(-1)) return -b;
  if (op == Op::Multiply && b.is(-1)) return -a;
  if (op == Op::Negate && a.op() == Op::Negate) return a.operand(0);
  if (op == Op::Add && b.op() == Op::Negate) return a - b.operand(0);
  if (op == Op::Subtract && b.op() == Op::Negate) return a + b.operand(0);
  if (op == Op::If && a.is_constant()) return a.is(0) ? c : b;
  if (op == Op::If && b.same_as(c)) return b;
  if (op == Op::And && a.is(1) && is_condition(b.op())) return b;
  if (op == Op::Or && a.is(0) && is_condition(b.op())) return b;
  return std::nullopt;
}

using Rebuilt = std::unordered_map<std::uint32_t, Expr>;

Expr with_operands(Expr node, const Rebuilt& rebuilt) {
  const int arity = info(node.op()).arity;
  if (arity == 0) return node;
  std::array<Expr, 3> operands;
  for (int i = 0; i < arity; ++i) {
    operands.at(static_cast<std::size_t>(i)) = rebuilt.at(node.operand(i).id());
  }
  return node.graph().apply(node.op(), operands[0], operands[1], operands[2]);
}

}  // namespace

const OpInfo& info(Op op) { return op_table.at(static_cast<std::size_t>(op)); }

bool is_condition(Op op) { return op >= Op::Less && op <= Op::Not; }

std::optional<Op> function_named(std::string_view name) {
  for (std::size_t i = first_function; i < op_table.size(); ++i) {
    if (op_table.at(i).name == name) return static_cast<Op>(i);
  }
  return std::nullopt;
}

std::vector<std::string_view> function_names() {
  std::vector<std::string_view> names;
  for (std::size_t i = first_function; i < op_table.size(); ++i) {
    names.push_back(op_table.at(i).name);
  }
  return names;
}

Op Expr::op() const { return graph_->nodes_[id_].op; }

Expr Expr::operand(int position) const {
  return {graph_, graph_->nodes_[id_].operands.at(static_cast<std::size_t>(position))};
}

double Expr::value() const { return std::bit_cast<double>(graph_->nodes_[id_].payload); }

int Expr::index() const { return static_cast<int>(graph_->nodes_[id_].payload); }

Dependence Expr::dependence() const { return graph_->nodes_[id_].dependence; }

std::size_t Graph::NodeHash::operator()(const Node& node) const {
  std::uint64_t hash = node.payload ^ (node.payload >> 32U) ^
                       (std::uint64_t{static_cast<std::uint8_t>(node.op)} << 56U);
  for (const std::uint32_t operand : node.operands) hash = (hash ^ operand) * 0x9E3779B97F4A7C15U;
  return hash;
}

Expr Graph::intern(const Node& node) {
  const auto [entry, is_new] = ids_.try_emplace(node, static_cast<std::uint32_t>(nodes_.size()));
  if (is_new) {
    nodes_.push_back(node);
    if (nodes_.size() > limits::graph_nodes + room_) throw GraphTooLarge{};
  }
  return {this, entry->second};
}

Expr Graph::constant(double value) {
  return intern({Op::Constant, {}, std::bit_cast<std::uint64_t>(value), 0});
}

Expr Graph::leaf(Op op, int index) {
  return intern({op, {}, static_cast<std::uint64_t>(index), leaf_dependence(op)});
}

Expr Graph::swept_parameter(int index) {
  return intern({Op::Parameter, {}, static_cast<std::uint64_t>(index), on::point});
}

Expr Graph::record(std::shared_ptr<const Signal> signal) {
  signals_.push_back(std::move(signal));
  return apply(Op::Record, leaf(Op::Time), constant(static_cast<double>(signals_.size() - 1)));
}

Expr Graph::apply(Op op, Expr a, Expr b, Expr c) {
  const std::array operands{a, b, c};
  Node node{op, {}, 0, 0};
  std::array<double, 3> values{};
  for (std::size_t i = 0; i < static_cast<std::size_t>(info(op).arity); ++i) {
    node.operands.at(i) = operands.at(i).id();
    node.dependence |= operands.at(i).dependence();
    values.at(i) = operands.at(i).value();
  }
  if (op == Op::Record || op == Op::RecordSlope) node.dependence |= on::time;
  if (node.dependence == 0) return constant(compute(op, values[0], values[1], values[2]));
  if (const auto simpler = simplified(op, a, b, c)) return *simpler;
  return intern(node);
}

Expr is_finite(Expr a) {
  return call(Op::Abs, a) < a.graph().constant(std::numeric_limits<double>::infinity());
}

Expr power(Expr base, Expr exponent) {
  constexpr double largest_expanded = 1024;
  if (exponent.is(0.5)) return call(Op::Sqrt, base);
  if (!exponent.is_constant() || base.is_constant() || exponent.is(0) ||
      !(std::abs(exponent.value()) <= largest_expanded) ||
      exponent.value() != std::floor(exponent.value())) {
    return call(Op::Power, base, exponent);
  }
  Expr product = base.graph().constant(1);
  for (auto bits = static_cast<unsigned>(std::abs(exponent.value())); bits != 0; bits >>= 1U) {
    if ((bits & 1U) != 0) product = product * base;
    if (bits > 1) base = base * base;
  }
  return exponent.value() < 0 ? 1.0 / product : product;
}

Expr plus(Expr a, Expr b) {
  if (a.is(0)) return b;
  return b.is(0) ? a : a + b;
}

Expr minus(Expr a, Expr b) {
  if (b.is(0)) return a;
  return a.is(0) ? -b : a - b;
}

Expr times(Expr a, Expr b) { return a.is(0) || b.is(0) ? a.graph().constant(0) : a * b; }

Expr over(Expr a, Expr b) { return a.is(0) ? a : a / b; }

Expr dot(std::span<const Expr> a, std::span<const Expr> b) {
  Expr sum = times(a[0], b[0]);
  for (std::size_t i = 1; i < a.size(); ++i) sum = plus(sum, times(a[i], b[i]));
  return sum;
}

std::vector<Expr> postorder(std::span<const Expr> roots, const Predicate& is_opaque) {
  struct Visit {
    Expr node;
    int next;
    int arity;
  };
  std::vector<Expr> order;
  std::unordered_set<std::uint32_t> seen;
  std::vector<Visit> stack;
  const auto enter = [&](Expr node) {
    if (!seen.insert(node.id()).second) return;
    stack.push_back({node, 0, is_opaque && is_opaque(node) ? 0 : info(node.op()).arity});
  };
  for (const Expr root : roots) {
    enter(root);
    while (!stack.empty()) {
      Visit& top = stack.back();
      if (top.next < top.arity) {
        enter(top.node.operand(top.next++));
      } else {
        order.push_back(top.node);
        stack.pop_back();
      }
    }
  }
  return order;
}

std::vector<int> leaves(std::span<const Expr> roots, Op op) {
  const Dependence wanted = leaf_dependence(op);
  std::vector<int> indices;
  for (const Expr node : postorder(roots, [wanted](Expr e) { return !e.depends_on(wanted); })) {
    if (node.op() == op) indices.push_back(node.index());
  }
  std::sort(indices.begin(), indices.end());
  return indices;
}

std::vector<Expr> substitute(std::span<const Expr> roots,
                             const std::function<std::optional<Expr>(Expr)>& replacement) {
  Rebuilt rebuilt;
  const auto is_replaced = [&](Expr node) {
    const std::optional<Expr> value = replacement(node);
    if (value) rebuilt.emplace(node.id(), *value);
    return value.has_value();
  };
  for (const Expr node : postorder(roots, is_replaced)) {
    if (!rebuilt.contains(node.id())) rebuilt.emplace(node.id(), with_operands(node, rebuilt));
  }
  std::vector<Expr> found;
  for (const Expr root : roots) found.push_back(rebuilt.at(root.id()));
  return found;
}

}  // namespace stiction::expr
