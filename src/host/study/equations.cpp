#include "host/study/equations.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "host/expr/derivative.hpp"
#include "host/support/limits.hpp"
#include "host/support/text.hpp"

namespace stiction::study {

using namespace model;

namespace {

using expr::ExpressionError;
using expr::Lowering;
using expr::Statement;

using EquationBody = std::function<void(const Field& item, const std::string& variable,
                                        const expr::Syntax& right, Lowering&)>;

void each_equation(Scope& scope, const Field& equations, const EquationBody& body) {
  for (const Field& item : equations.one_or_more()) {
    scope.each_statement(
        item, item.text(), on::dynamics | on::differentials, {},
        [&](const Statement& statement, Lowering& lowering) {
          const expr::Syntax& left = statement.left;
          if (!statement.right || left.kind != expr::Syntax::Kind::Name ||
              !left.text.starts_with('d') || !expr::is_name(left.text.substr(1))) {
            throw ExpressionError{left.offset,
                                  "an equation has one differential on its left, and the rest on "
                                  "its right. Write it as \"dx = -x*dt + dW\"."};
          }
          const std::string name = lowering.spell(left);
          if (name == "dt" || name.starts_with("dW")) {
            throw ExpressionError{
                left.offset,
                fmt::format("{} is reserved, so no variable can be called {}. Rename the variable.",
                            quote(name), quote(name.substr(1)))};
          }
          if (!expr::is_name(name)) {
            throw ExpressionError{left.offset,
                                  "an index is negative. Number the sites from 0 or 1."};
          }
          body(item, name.substr(1), *statement.right, lowering);
        });
  }
}

}  // namespace

void declare_variables(Scope& scope, const Field& equations) {
  each_equation(scope, equations,
                [&](const Field& item, const std::string& variable, const auto&, auto&) {
                  scope.table().add_state(variable, item);
                });
  if (scope.model().symbols.states.empty()) {
    equations.fail("this expands to no equation. Check the range of its index.");
  }
}

void read_equations(Scope& scope, const Field& equations) {
  const Model& model = scope.model();
  Dynamics& dynamics = scope.builder().dynamics();
  dynamics.drift.resize(model.symbols.states.size(), model.constant(0));
  std::size_t noise_entries = 0;
  each_equation(
      scope, equations,
      [&](const Field& item, const std::string& variable, const expr::Syntax& syntax,
          Lowering& lowering) {
        const Expr right = lowering.lower(syntax);
        if (!right.depends_on(on::differentials) && !right.is(0)) {
          throw ExpressionError{syntax.offset,
                                "this term has no differential. Multiply it by dt, or by a dW."};
        }
        const std::size_t state = scope.state_index(variable, item);
        dynamics.noise.resize(model.symbols.noises.size());
        for (const auto& [index, coefficient] : expr::linear_coefficients(right)) {
          if (index == 0) {
            dynamics.drift[state] = coefficient;
          } else if (!coefficient.is(0)) {
            dynamics.noise[static_cast<std::size_t>(index) - 1].push_back({state, coefficient});
            ++noise_entries;
          }
        }
        // Each takes an operation in the kernel, and waiting for that would be slow.
        if (noise_entries > limits::kernel_operations) {
          item.fail(too_many("entries in the noise matrix", limits::kernel_operations));
        }
      });
}

}  // namespace stiction::study
