#include "host/codegen/fusion.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <unordered_set>

#include "host/codegen/shared_work.hpp"

namespace stiction::codegen {
namespace {

using expr::Expr;
using expr::Op;
namespace on = expr::on;

// Each term of a sum keeps a constant of its own, and a longer sum saves no more operations.
constexpr std::size_t most_terms = 4;

// The host or the path may work these out ahead, and must get the same bits either way.
bool is_known_ahead(Expr node) { return node.depends_only_on(on::path | on::time); }

bool is_arithmetic(Expr node) {
  return node.op() >= Op::Add && node.op() <= Op::Negate && !is_known_ahead(node);
}

// Derivatives are full of these: a + a, and a b + b a.
bool is_doubling(Expr node) {
  if (node.op() != Op::Add) return false;
  const Expr a = node.operand(0);
  const Expr b = node.operand(1);
  return a.same_as(b) || (a.op() == Op::Multiply && b.op() == Op::Multiply &&
                          a.operand(0).same_as(b.operand(1)) && a.operand(1).same_as(b.operand(0)));
}

// The nodes that may be rewritten, and how often each is used.
class Arithmetic {
 public:
  explicit Arithmetic(std::span<const Expr> roots) {
    std::vector<Expr> others =
        expr::postorder(roots, [](Expr node) { return !is_arithmetic(node); });
    std::erase_if(others, is_arithmetic);
    std::unordered_set<std::uint32_t> as_written;
    for (const Expr node : expr::postorder(others, is_known_ahead)) as_written.insert(node.id());

    const auto is_kept = [&](Expr node) { return as_written.contains(node.id()); };
    nodes_ = expr::postorder(roots, is_kept);
    std::erase_if(nodes_, is_kept);
    for (const Expr node : nodes_) uses_.emplace(node.id(), 0);
    for (const Expr root : roots) use(root);
    for (auto node = nodes_.rbegin(); node != nodes_.rend(); ++node) {
      if (uses_.at(node->id()) == 0) continue;
      use(node->operand(0));
      if (node->op() != Op::Negate && !is_doubling(*node)) use(node->operand(1));
    }
    // A model that the graph could hold must not be refused for being made faster.
    if (!roots.empty()) roots[0].graph().make_room(8 * most_terms * nodes_.size());
  }

  // Operands first.
  [[nodiscard]] const std::vector<Expr>& nodes() const { return nodes_; }

  [[nodiscard]] bool has_one_use(Expr node) const {
    const auto found = uses_.find(node.id());
    return found != uses_.end() && found->second == 1;
  }

 private:
  void use(Expr node) {
    if (const auto found = uses_.find(node.id()); found != uses_.end()) ++found->second;
  }

  std::vector<Expr> nodes_;
  std::unordered_map<std::uint32_t, int> uses_;
};

struct Term {
  Expr coefficient;
  Expr factor;

  static Term of(Expr value) { return {value.graph().constant(1), value}; }

  [[nodiscard]] bool has_only_sign() const { return coefficient.is(1) || coefficient.is(-1); }

  [[nodiscard]] Expr value() const {
    return coefficient.is(-1) && factor.op() == Op::Subtract ? factor.operand(1) - factor.operand(0)
                                                             : coefficient * factor;
  }

  [[nodiscard]] Term negated() const { return {-coefficient, factor}; }
};

// A product with one is exact.
bool is_power_of_two(Expr node) {
  int exponent = 0;
  return node.is_constant() && std::abs(std::frexp(node.value(), &exponent)) == 0.5;
}

// Keeps every rounding but a division's, and only moves signs and powers of two.
class AsWritten {
 public:
  explicit AsWritten(const Arithmetic& arithmetic) : arithmetic_(arithmetic) {
    for (const Expr node : arithmetic.nodes()) terms_.emplace(node.id(), rewritten(node));
  }

  // The coefficient of a node with several users is theirs to move only if it is a sign.
  [[nodiscard]] Term term(Expr node) const {
    const auto found = terms_.find(node.id());
    if (found == terms_.end()) return Term::of(node);
    const Term& own = found->second;
    return arithmetic_.has_one_use(node) || own.has_only_sign() ? own : Term::of(own.value());
  }

  [[nodiscard]] Term rewritten(Expr node) const {
    const Expr a = node.operand(0);
    const Expr b = node.operand(1);
    if (node.op() == Op::Negate) return term(a).negated();
    if (node.op() == Op::Multiply) return product(a, b);
    if (node.op() == Op::Divide) {
      return b.depends_only_on(on::path) ? product(a, 1.0 / b)
                                         : Term::of(term(a).value() / term(b).value());
    }
    if (is_doubling(node)) return product(a, node.graph().constant(2));
    const Term first = with_sign(a);
    const Term second = node.op() == Op::Add ? with_sign(b) : with_sign(b).negated();
    return {first.coefficient, first.coefficient.same_as(second.coefficient)
                                   ? first.factor + second.factor
                                   : first.factor - second.factor};
  }

 private:
  [[nodiscard]] Term with_sign(Expr node) const {
    const Term own = term(node);
    return own.has_only_sign() ? own : Term::of(own.value());
  }

  [[nodiscard]] Term with_power_of_two(Expr node) const {
    const Term own = term(node);
    return is_power_of_two(own.coefficient) ? own : Term::of(own.value());
  }

  [[nodiscard]] Term product(Expr a, Expr b) const {
    if (a.depends_only_on(on::path)) std::swap(a, b);
    const Term first = is_power_of_two(b) ? term(a) : with_power_of_two(a);
    if (b.depends_only_on(on::path)) return {first.coefficient * b, first.factor};
    const Term second = with_power_of_two(b);
    return {first.coefficient * second.coefficient, first.factor * second.factor};
  }

  const Arithmetic& arithmetic_;
  std::unordered_map<std::uint32_t, Term> terms_;
};

// Whether a product of parameters was written with a minus sign.
bool is_written_negative(Expr coefficient) {
  bool is_negative = false;
  const auto is_factor = [](Expr node) {
    return node.op() < Op::Multiply || node.op() > Op::Negate;
  };
  for (const Expr node : expr::postorder({&coefficient, 1}, is_factor)) {
    is_negative ^= node.op() == Op::Negate || (node.is_constant() && node.value() < 0);
  }
  return is_negative;
}

class Fuser {
 public:
  Fuser(std::span<const Expr> roots, Gathering gathering, const std::set<std::size_t>& noisy_states)
      : noisy_states_(noisy_states),
        arithmetic_(roots),
        as_written_(arithmetic_),
        gathers_(gathering != Gathering::None) {
    if (gathering == Gathering::ParametersAndStep) step_constants_ = step_constant_nodes(roots);
    for (const Expr node : expr::postorder(roots)) drivers_.emplace(node.id(), drivers_of(node));
    for (const Expr node : arithmetic_.nodes()) sums_.emplace(node.id(), rewritten(node));
  }

  [[nodiscard]] Expr value(Expr node) const { return value_of(terms(node)); }

 private:
  using Sum = std::vector<Term>;

  // A bit for the step's length, and one for each argument, such as an increment of the noise.
  [[nodiscard]] std::uint64_t drivers_of(Expr node) const {
    if (node.op() == Op::StepSize) return 1;
    if (node.op() == Op::Argument)
      return std::uint64_t{2} << static_cast<unsigned>(node.index() % 63);
    std::uint64_t drivers = 0;
    for (int i = 0; i < info(node.op()).arity; ++i) drivers |= drivers_.at(node.operand(i).id());
    return drivers;
  }

  // Such as k x + c v, where the noise drives v and not x, so that the two cannot mirror each
  // other.
  [[nodiscard]] bool is_spring_and_damper(const Sum& sum) const {
    const auto is_linear = [](const Term& term) {
      return term.factor.op() == Op::State && !is_power_of_two(term.coefficient);
    };
    return sum.size() == 2 && is_linear(sum[0]) && is_linear(sum[1]) &&
           is_noisy(sum[0]) != is_noisy(sum[1]) &&
           !sum[0].coefficient.same_as(sum[1].coefficient) &&
           is_written_negative(sum[0].coefficient) == is_written_negative(sum[1].coefficient);
  }

  [[nodiscard]] bool is_noisy(const Term& term) const {
    return noisy_states_.contains(static_cast<std::size_t>(term.factor.index()));
  }

  static bool is_product(const Term& term) {
    return !is_known_ahead(term.factor) &&
           (!term.has_only_sign() || term.factor.op() == Op::Multiply);
  }

  static Expr added(const Term& term, Expr addend) {
    if (!is_product(term)) return addend + term.coefficient * term.factor;
    if (!term.has_only_sign()) {
      return addend.graph().apply(Op::Fma, term.coefficient, term.factor, addend);
    }
    // The sign goes on the factor that varies, where the instruction takes it for nothing.
    const int varying = is_known_ahead(term.factor.operand(1)) ? 0 : 1;
    return addend.graph().apply(Op::Fma, term.factor.operand(1 - varying),
                                term.coefficient * term.factor.operand(varying), addend);
  }

  // Products are added to the rest, and the state's last, as the next step waits for them.
  static Expr value_of(Sum sum) {
    std::stable_partition(sum.begin(), sum.end(),
                          [](const Term& term) { return !term.factor.depends_on(on::state); });
    std::stable_partition(sum.begin(), sum.end(),
                          [](const Term& term) { return !is_product(term); });
    Expr value = sum[0].value();
    for (const Term& term : std::span(sum).subspan(1)) value = added(term, value);
    return value;
  }

  [[nodiscard]] bool is_coefficient(Expr node) const {
    return node.depends_only_on(on::path) || step_constants_.contains(node.id());
  }

  [[nodiscard]] Sum terms(Expr node) const {
    const auto found = sums_.find(node.id());
    if (found == sums_.end()) return {Term::of(node)};
    const Sum& own = found->second;
    const bool is_sign = own.size() == 1 && own[0].has_only_sign();
    return is_sign || arithmetic_.has_one_use(node) ? own : Sum{Term::of(value_of(own))};
  }

  [[nodiscard]] Term one_term(Expr node) const {
    const Sum sum = terms(node);
    const bool may_gather = sum.size() == 1 && (gathers_ || sum[0].has_only_sign());
    return may_gather ? sum[0] : Term::of(value_of(sum));
  }

  [[nodiscard]] Sum product(Expr a, Expr b) const {
    if (is_coefficient(a)) std::swap(a, b);
    if (!is_coefficient(b)) {
      const Term first = one_term(a);
      const Term second = one_term(b);
      return {{first.coefficient * second.coefficient, first.factor * second.factor}};
    }
    Sum sum = gathers_ ? terms(a) : Sum{one_term(a)};
    for (Term& term : sum) term.coefficient = term.coefficient * b;
    return sum;
  }

  static Sum negated(Sum sum) {
    for (Term& term : sum) term = term.negated();
    return sum;
  }

  [[nodiscard]] Sum rewritten(Expr node) const {
    const Op op = node.op();
    const Expr a = node.operand(0);
    const Expr b = node.operand(1);
    if (op == Op::Negate) return negated(terms(a));
    if (op == Op::Multiply) return product(a, b);
    if (op == Op::Divide && b.depends_only_on(on::path)) return product(a, 1.0 / b);
    if (op == Op::Divide || is_doubling(node)) return {as_written_.rewritten(node)};

    const Sum first = terms(a);
    const Sum second = op == Op::Add ? terms(b) : negated(terms(b));
    Sum all = first;
    all.insert(all.end(), second.begin(), second.end());
    // Terms that are not driven alike, as a drift and a noise, cannot be each other's opposites.
    if (drivers_.at(a.id()) == drivers_.at(b.id())) {
      if (!is_spring_and_damper(all)) return {as_written_.rewritten(node)};
      return is_noisy(all[0]) ? Sum{all[1], all[0]} : all;
    }
    // The state takes its whole increment at once, as each addition rounds at the state's size.
    const auto is_scaled = [](const Term& term) { return !is_power_of_two(term.coefficient); };
    if (all.size() <= most_terms && std::all_of(all.begin(), all.end(), is_scaled)) return all;
    const auto whole = [](const Sum& sum) {
      return sum.size() == 1 ? sum[0] : Term::of(value_of(sum));
    };
    return {Term::of(value_of({whole(first), whole(second)}))};
  }

  const std::set<std::size_t>& noisy_states_;
  Arithmetic arithmetic_;
  AsWritten as_written_;
  bool gathers_;
  std::unordered_set<std::uint32_t> step_constants_;
  std::unordered_map<std::uint32_t, std::uint64_t> drivers_;
  std::unordered_map<std::uint32_t, Sum> sums_;
};

}  // namespace

std::vector<Expr> fused(std::span<const Expr> roots, Gathering gathering,
                        const std::set<std::size_t>& noisy_states) {
  const Fuser fuser(roots, gathering, noisy_states);
  std::vector<Expr> values;
  for (const Expr root : roots) values.push_back(fuser.value(root));
  return values;
}

}  // namespace stiction::codegen
