// The expression graph. Equal expressions are one node, and the graph fixes the order of
// evaluation, which is what lets every machine give the same bits.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace stiction::expr {

// clang-format off
enum class Op : std::uint8_t {
  Constant, Parameter, Draw, Time, StepSize, State, Memory, Argument, Differential, Filtered,
  Add, Subtract, Multiply, Divide, Negate, Power,
  Record, RecordSlope,  // of a time, and the signal's number
  Fma,                  // a * b + c, rounded once; made last, so nothing differentiates it
  Exprel,               // of x, and the order of its derivative, which is a constant
  Less, LessEqual, Equal, NotEqual, And, Or, Not, If,
  Abs, Sign, Min, Max, Floor, Sqrt, Exp, Log, Sin, Cos,
  Log10, Log1p, Expm1, Hypot,
  Tan, Asin, Acos, Atan, Atan2, Sinh, Cosh, Tanh, Erf,
};
// clang-format on

struct OpInfo {
  std::string_view name;  // an operator's symbol, or a function's name in studies and in kernels
  int arity;
};

const OpInfo& info(Op op);
bool is_condition(Op op);
std::optional<Op> function_named(std::string_view name);
std::vector<std::string_view> function_names();

// What a value depends on, as a set of bits.
using Dependence = unsigned;
namespace on {
inline constexpr Dependence parameters = 1U;
inline constexpr Dependence sweep = 2U;
inline constexpr Dependence chance = 4U;
inline constexpr Dependence time = 8U;
inline constexpr Dependence state = 16U;
inline constexpr Dependence history = 32U;  // a tracker
inline constexpr Dependence arguments = 64U;
inline constexpr Dependence differentials = 128U;
inline constexpr Dependence filters = 256U;  // filtered noise, which is always on time too

inline constexpr Dependence point = parameters | sweep;       // fixed for a sweep point
inline constexpr Dependence path = point | chance;            // fixed for a path
inline constexpr Dependence forcing = path | time | filters;  // all but the state
inline constexpr Dependence dynamics = forcing | state;
inline constexpr Dependence anything_observed = dynamics | history;
}  // namespace on

class Graph;
class Signal;

// A handle to a node. The graph must outlive it.
class Expr {
 public:
  Expr() = default;
  Expr(Graph* graph, std::uint32_t id) : graph_(graph), id_(id) {}

  [[nodiscard]] Graph& graph() const { return *graph_; }
  [[nodiscard]] std::uint32_t id() const { return id_; }
  [[nodiscard]] Op op() const;
  [[nodiscard]] Expr operand(int position) const;
  [[nodiscard]] double value() const;  // of a constant
  [[nodiscard]] int index() const;     // of any other leaf
  [[nodiscard]] Dependence dependence() const;

  [[nodiscard]] bool depends_on(Dependence kinds) const { return (dependence() & kinds) != 0; }
  [[nodiscard]] bool depends_only_on(Dependence kinds) const { return !depends_on(~kinds); }
  [[nodiscard]] bool is_constant() const { return op() == Op::Constant; }
  [[nodiscard]] bool is(double number) const { return is_constant() && value() == number; }
  [[nodiscard]] bool same_as(Expr other) const { return id_ == other.id_; }

 private:
  Graph* graph_ = nullptr;
  std::uint32_t id_ = 0;
};

// Thrown past limits::graph_nodes.
struct GraphTooLarge {};

class Graph {
 public:
  Graph() = default;
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;

  Expr constant(double value);
  Expr leaf(Op op, int index = 0);
  Expr swept_parameter(int index);
  // The signal at the current time. Only the host can evaluate it.
  Expr record(std::shared_ptr<const Signal> signal);
  [[nodiscard]] const std::vector<std::shared_ptr<const Signal>>& signals() const {
    return signals_;
  }
  [[nodiscard]] std::size_t size() const { return nodes_.size(); }
  // Raises the limit, for a rewriting whose growth has a bound of its own.
  void make_room(std::size_t nodes) { room_ += nodes; }

  // Folds constants, and drops only what changes no bit: a factor of 1, two minus signs.
  Expr apply(Op op, Expr a, Expr b = {}, Expr c = {});

 private:
  friend class Expr;

  struct Node {
    Op op;
    std::array<std::uint32_t, 3> operands;
    std::uint64_t payload;
    Dependence dependence;

    bool operator==(const Node&) const = default;
  };

  struct NodeHash {
    std::size_t operator()(const Node& node) const;
  };

  Expr intern(const Node& node);

  std::size_t room_ = 0;
  std::vector<Node> nodes_;
  std::vector<std::shared_ptr<const Signal>> signals_;
  std::unordered_map<Node, std::uint32_t, NodeHash> ids_;
};

inline Expr operator+(Expr a, Expr b) { return a.graph().apply(Op::Add, a, b); }
inline Expr operator-(Expr a, Expr b) { return a.graph().apply(Op::Subtract, a, b); }
inline Expr operator*(Expr a, Expr b) { return a.graph().apply(Op::Multiply, a, b); }
inline Expr operator/(Expr a, Expr b) { return a.graph().apply(Op::Divide, a, b); }
inline Expr operator-(Expr a) { return a.graph().apply(Op::Negate, a); }
inline Expr operator+(double a, Expr b) { return b.graph().constant(a) + b; }
inline Expr operator-(double a, Expr b) { return b.graph().constant(a) - b; }
inline Expr operator*(double a, Expr b) { return b.graph().constant(a) * b; }
inline Expr operator/(double a, Expr b) { return b.graph().constant(a) / b; }
inline Expr operator<(Expr a, Expr b) { return a.graph().apply(Op::Less, a, b); }
inline Expr operator<=(Expr a, Expr b) { return a.graph().apply(Op::LessEqual, a, b); }
inline Expr operator>(Expr a, Expr b) { return b < a; }
inline Expr operator>=(Expr a, Expr b) { return b <= a; }
inline Expr operator>(Expr a, double b) { return a > a.graph().constant(b); }
inline Expr operator>=(Expr a, double b) { return a >= a.graph().constant(b); }
inline Expr equal(Expr a, Expr b) { return a.graph().apply(Op::Equal, a, b); }
inline Expr both(Expr a, Expr b) { return a.graph().apply(Op::And, a, b); }
inline Expr either(Expr a, Expr b) { return a.graph().apply(Op::Or, a, b); }
inline Expr negation(Expr a) { return a.graph().apply(Op::Not, a); }
inline Expr choose(Expr condition, Expr yes, Expr no) {
  return yes.graph().apply(Op::If, condition, yes, no);
}
inline Expr call(Op op, Expr a, Expr b = {}) { return a.graph().apply(op, a, b); }

Expr is_finite(Expr a);

// Whole powers become products, because pow(x, 3) and x*x*x differ in the last bit.
Expr power(Expr base, Expr exponent);

// Arithmetic in which a constant zero is a term that is absent, so that 0 * infinity is still 0.
Expr plus(Expr a, Expr b);
Expr minus(Expr a, Expr b);
Expr times(Expr a, Expr b);
Expr over(Expr a, Expr b);
Expr dot(std::span<const Expr> a, std::span<const Expr> b);

using Predicate = std::function<bool(Expr)>;

// Every node under `roots` once, operands first. It does not look inside nodes for which
// `is_opaque` holds. It does not recurse, because a long sum is a deep graph.
std::vector<Expr> postorder(std::span<const Expr> roots, const Predicate& is_opaque = {});

// The indices of the leaves of kind `op` under `roots`, in rising order.
std::vector<int> leaves(std::span<const Expr> roots, Op op);

// Rebuilds `roots`, with each node for which `replacement` gives a value replaced by that value.
std::vector<Expr> substitute(std::span<const Expr> roots,
                             const std::function<std::optional<Expr>(Expr)>& replacement);

}  // namespace stiction::expr
