#include "host/expr/print.hpp"

#include <fmt/core.h>

#include <cmath>
#include <unordered_map>

#include "host/expr/binding.hpp"
#include "host/support/text.hpp"

namespace stiction::expr {
namespace {

std::string literal(double value) {
  if (std::isnan(value)) return "not_a_number<R>()";
  if (std::isinf(value)) return value > 0 ? "infinity<R>()" : "(-infinity<R>())";
  return fmt::format("splat<R>({:.16e})", value);
}

// Conditions stay masks, and become 0 or 1 only where they are used as numbers.
class CppPrinter {
 public:
  void supply(Expr node, std::string text) {
    spellings_.emplace(node.id(), Spelling{std::move(text), false});
  }

  void define(Expr node, const std::string& scope) {
    const bool is_mask = is_condition(node.op());
    std::string name = fmt::format("{}{}", is_mask ? 'm' : 't', temporaries_++);
    body_ += fmt::format("    const {} {} = {}{};\n", is_mask ? "Mask<R>" : "R", name, scope,
                         operation(node));
    spellings_.emplace(node.id(), Spelling{std::move(name), is_mask});
  }

  void output(std::size_t index, Expr node) {
    body_ += fmt::format("    out[{}] = {};\n", index, number(node));
  }

  [[nodiscard]] bool knows(Expr node) const { return spellings_.contains(node.id()); }
  [[nodiscard]] const std::string& body() const { return body_; }

 private:
  struct Spelling {
    std::string text;
    bool is_mask;
  };

  [[nodiscard]] std::string number(Expr node) const {
    const Spelling& spelling = spellings_.at(node.id());
    return spelling.is_mask ? "indicator<R>(" + spelling.text + ")" : spelling.text;
  }

  [[nodiscard]] std::string mask(Expr node) const {
    const Spelling& spelling = spellings_.at(node.id());
    return spelling.is_mask ? spelling.text : spelling.text + " != zero<R>()";
  }

  [[nodiscard]] std::string operation(Expr node) const {
    const Op op = node.op();
    const auto [name, arity] = info(op);
    const Expr a = node.operand(0);
    const Expr b = node.operand(1);
    switch (op) {
      case Op::Negate: return '-' + number(a);
      case Op::And: return fmt::format("both({}, {})", mask(a), mask(b));
      case Op::Or: return fmt::format("either({}, {})", mask(a), mask(b));
      case Op::Not: return fmt::format("invert({})", mask(a));
      case Op::If:
        return fmt::format("select({}, {}, {})", mask(a), number(b), number(node.operand(2)));
      case Op::Fma:
        return fmt::format("fma({}, {}, {})", number(a), number(b), number(node.operand(2)));
      default: break;
    }
    if (arity == 1) return fmt::format("{}({})", name, number(a));
    if (op == Op::Power || op == Op::Exprel || op > Op::If) {
      return fmt::format("{}({}, {})", name, number(a), number(b));
    }
    return fmt::format("{} {} {}", number(a), name, number(b));
  }

  std::unordered_map<std::uint32_t, Spelling> spellings_;
  std::string body_;
  int temporaries_ = 0;
};

Binding binding_of(Op op) {
  switch (op) {
    case Op::Or: return Disjunction;
    case Op::And: return Conjunction;
    case Op::Not: return Negation;
    case Op::Add:
    case Op::Subtract: return Sum;
    case Op::Multiply:
    case Op::Divide: return Product;
    case Op::Negate: return Sign;
    case Op::Power: return Exponent;
    default: return is_condition(op) ? Comparison : Atom;
  }
}

struct Formula {
  std::string text;
  Binding binding;

  [[nodiscard]] std::string within(int outer) const {
    return binding < outer ? "(" + text + ")" : text;
  }
};

Formula formula_of(Expr node, const std::unordered_map<std::uint32_t, Formula>& known) {
  const Op op = node.op();
  const auto [name, arity] = info(op);
  const Binding binding = binding_of(op);
  const auto operand = [&](int position) -> const Formula& {
    return known.at(node.operand(position).id());
  };
  if (op == Op::Exprel) {
    const std::string primes(static_cast<std::size_t>(node.operand(1).value()), '\'');
    return {fmt::format("{}{}({})", name, primes, operand(0).text), Atom};
  }
  if (binding == Atom) {
    std::string arguments = operand(0).text;
    for (int i = 1; i < arity; ++i) arguments += ", " + operand(i).text;
    return {fmt::format("{}({})", name, arguments), Atom};
  }
  if (arity == 1) {
    return {fmt::format("{}{}", op == Op::Not ? "not " : "-", operand(0).within(binding + 1)),
            binding};
  }
  if (op == Op::Power) {
    return {operand(0).within(Atom) + "^" + operand(1).within(Exponent), binding};
  }
  if (op == Op::Multiply && node.operand(0).same_as(node.operand(1))) {
    return {operand(0).within(Atom) + "^2", Exponent};
  }
  const std::string symbol = binding == Product ? std::string(name) : fmt::format(" {} ", name);
  return {operand(0).within(binding == Comparison ? Sum : binding) + symbol +
              operand(1).within(binding + 1),
          binding};
}

}  // namespace

std::string print_cpp(std::span<const Expr> roots, const Predicate& is_supplied,
                      const NodeText& text_of, const NodeText& scope_of) {
  CppPrinter printer;
  const auto is_opaque = [&](Expr node) { return printer.knows(node) || is_supplied(node); };
  for (std::size_t i = 0; i < roots.size(); ++i) {
    for (const Expr node : postorder(roots.subspan(i, 1), is_opaque)) {
      if (printer.knows(node)) continue;
      if (node.is_constant()) {
        printer.supply(node, literal(node.value()));
      } else if (info(node.op()).arity == 0 || is_supplied(node)) {
        printer.supply(node, text_of(node));
      } else {
        printer.define(node, scope_of ? scope_of(node) : "");
      }
    }
    printer.output(i, roots[i]);
  }
  return printer.body();
}

std::string print_formula(Expr root, const NodeText& name_of) {
  constexpr std::size_t longest = 300;
  std::unordered_map<std::uint32_t, Formula> known;
  const auto is_named = [&](Expr node) { return !node.is_constant() && !name_of(node).empty(); };
  for (const Expr node : postorder({&root, 1}, is_named)) {
    Formula formula{"", Atom};
    if (node.is_constant()) {
      formula = {fmt::format("{}", node.value()), std::signbit(node.value()) ? Sign : Atom};
    } else if (is_named(node)) {
      formula.text = name_of(node);
    } else {
      formula = formula_of(node, known);
    }
    formula.text = printable(formula.text, longest);
    known.emplace(node.id(), std::move(formula));
  }
  return known.at(root.id()).text;
}

}  // namespace stiction::expr
