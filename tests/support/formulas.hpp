// Expressions in x and y, with no model around them.
#pragma once

#include <array>
#include <string_view>

#include "host/expr/evaluate.hpp"
#include "host/expr/lower.hpp"

namespace stiction::test {

class Formulas : public expr::Names {
 public:
  expr::Expr operator()(std::string_view text) {
    return expr::Lowering(*this, expr::on::dynamics).lower(expr::parse_expression(text));
  }

  static double at(expr::Expr formula, double x, double y) {
    const std::array states{x, y};
    return expr::evaluate(formula, {.states = states});
  }

 private:
  expr::Graph& graph() override { return graph_; }

  std::optional<expr::Expr> value(const std::string& name, std::size_t /*offset*/) override {
    if (name != "x" && name != "y") return std::nullopt;
    return graph_.leaf(expr::Op::State, name == "x" ? 0 : 1);
  }

  std::optional<expr::Expr> function(const expr::Syntax& /*call*/,
                                     expr::Lowering& /*lowering*/) override {
    return std::nullopt;
  }

  [[nodiscard]] std::vector<std::string> known_values() const override { return {"x", "y"}; }
  [[nodiscard]] std::vector<std::string> known_functions() const override { return {}; }
  double fix(expr::Expr expression) override { return expr::evaluate(expression, {}); }

  expr::Graph graph_;
};

}  // namespace stiction::test
