// Parses and lowers a statement in x and y, then differentiates, evaluates and prints its sides.
#include <array>

#include "fuzz/targets.hpp"
#include "host/codegen/fusion.hpp"
#include "host/expr/derivative.hpp"
#include "host/expr/print.hpp"
#include "host/study/document.hpp"
#include "stiction/error.hpp"
#include "support/formulas.hpp"

namespace stiction::fuzz {
namespace {

using expr::Expr;

void use(Expr value) {
  expr::Graph& graph = value.graph();
  const std::array states{graph.leaf(expr::Op::State, 0), graph.leaf(expr::Op::State, 1)};
  std::vector<Expr> roots = expr::gradient(value, states);
  roots.push_back(expr::derivative(value, states[0]));
  roots.push_back(value);
  const std::array at{0.75, -2.0};
  expr::Program{codegen::fused(roots, codegen::Gathering::ParametersAndStep)}({.states = at});
  const auto name_of = [](Expr node) { return node.op() == expr::Op::State ? "x" : ""; };
  expr::print_formula(value, name_of);
  expr::print_cpp(
      roots, [](Expr) { return false; }, name_of);
}

void lower(std::string_view text) {
  test::Formulas names;
  expr::Lowering lowering(names, expr::on::dynamics);
  const expr::Statement statement = expr::parse_statement(text);
  Expr last = names("0");
  lowering.for_each(statement.loops, [&] {
    if (statement.right) lowering.spell_all(statement.left);
    last = lowering.lower(statement.right ? *statement.right : statement.left);
  });
  use(last);
}

}  // namespace

bool expression(std::string_view text) try {
  lower(text);
  return true;
} catch (const expr::GraphTooLarge&) {
  return false;
} catch (const expr::ExpressionError& error) {
  require(error.offset <= text.size(), "a fault lies within its expression");
  static const study::Document document("{}", "study.json");
  try {
    document.root().fail_at(text, error.offset, error.message);
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace stiction::fuzz
