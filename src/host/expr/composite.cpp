#include "host/expr/composite.hpp"

#include <array>

namespace stiction::expr {
namespace {

using Operands = std::span<const Expr>;

Expr clamped(Operands x) { return call(Op::Min, call(Op::Max, x[0], x[1]), x[2]); }

// A quotient that rounds up to a whole number would leave a tiny remainder of the wrong sign.
Expr modulo(Operands x) {
  const Expr zero = x[0].graph().constant(0);
  const Expr rest = x[0] - x[1] * call(Op::Floor, x[0] / x[1]);
  return choose(rest / x[1] < zero, zero, rest);
}

// floor(x + 0.5) would round the sum, and carry the number just below a half upwards.
Expr nearest_whole(Operands x) {
  const Expr size = call(Op::Abs, x[0]);
  const Expr whole = call(Op::Floor, size);
  return call(Op::Sign, x[0]) * (whole + (size - whole >= 0.5));
}

constexpr std::array<Composite, 7> composite_table{{
    {"clamp", 3, "(x, lower, upper)", clamped},
    {"mod", 2, "(a, b)", modulo},
    {"heaviside", 1, "(x)", [](Operands x) { return x[0] >= 0.0; }},
    {"ceil", 1, "(x)", [](Operands x) { return 0.0 - call(Op::Floor, -x[0]); }},
    {"round", 1, "(x)", nearest_whole},
    {"ln", 1, "(x)", [](Operands x) { return call(Op::Log, x[0]); }},
    {"exprel", 1, "(x)",
     [](Operands x) { return call(Op::Exprel, x[0], x[0].graph().constant(0)); }},
}};

}  // namespace

std::span<const Composite> composites() { return composite_table; }

const Composite* composite_named(std::string_view name) {
  for (const Composite& composite : composite_table) {
    if (composite.name == name) return &composite;
  }
  return nullptr;
}

}  // namespace stiction::expr
