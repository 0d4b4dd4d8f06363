// How tightly operators bind, for the parser and the printer.
#pragma once

namespace stiction::expr {

// Power is right-associative, and binds tighter than a sign.
enum Binding : int {
  Disjunction,
  Conjunction,
  Negation,
  Comparison,
  Sum,
  Product,
  Sign,
  Exponent,
  Atom
};

}  // namespace stiction::expr
