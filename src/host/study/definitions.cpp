#include "host/study/definitions.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace stiction::study {
namespace {

using expr::ExpressionError;
using expr::Syntax;

constexpr Dependence anything = ~Dependence{0};

void declare_function(Scope& scope, const Field& body, const Syntax& head) {
  std::vector<std::string> arguments;
  for (const Syntax& part : head.parts) {
    if (part.kind != Syntax::Kind::Name || !part.parts.empty() ||
        std::count(arguments.begin(), arguments.end(), part.text) != 0) {
      throw ExpressionError{part.offset,
                            "the arguments of a definition are plain names, all different. Write a "
                            "key such as \"V(r, s)\"."};
    }
    arguments.push_back(part.text);
  }
  // Declaring the name with its brackets catches a second definition, and checks the body's syntax
  // even if it is never called.
  scope.table().declare(head.text + "()", body, NameTable::Kind::Definition, [&scope, body] {
    if (!body.is_number()) {
      scope.each_statement(body, body.text(), anything, {}, [](const auto&, auto&) {});
    }
    return scope.model().constant(0);
  });
  scope.table().define_function(
      head.text, [&scope, body, arguments](const Syntax& call, expr::Lowering& lowering) {
        expr::Lowering::require_arguments(call, arguments.size(),
                                          fmt::format("it as in {}", body.path()));
        Locals locals;
        for (std::size_t i = 0; i < arguments.size(); ++i) {
          locals[arguments[i]] = lowering.lower_argument(call.parts[i]);
        }
        return scope.table().nested(call.text + "(...)", call.offset,
                                    [&] { return scope.expression(body, anything, locals); });
      });
}

}  // namespace

void read_definitions(Scope& scope, const Field& definitions) {
  std::vector<std::string> keys = definitions.keys();
  std::stable_partition(keys.begin(), keys.end(),
                        [](const std::string& key) { return key.find('[') == std::string::npos; });
  for (const std::string& key : keys) {
    const Field body = definitions.at(key);
    scope.each_statement(
        body, key, anything, {}, [&](const expr::Statement& head, expr::Lowering& lowering) {
          if (head.right) {
            throw ExpressionError{head.right->offset,
                                  "a key holds no \"=\". Write \"name\": \"expression\"."};
          }
          if (head.left.kind == Syntax::Kind::Call) return declare_function(scope, body, head.left);
          for (const std::string& name : lowering.spell_all(head.left)) {
            scope.table().declare(name, body, NameTable::Kind::Definition,
                                  [&scope, body, locals = lowering.locals()] {
                                    return scope.expression(body, anything, locals);
                                  });
          }
        });
  }
}

}  // namespace stiction::study
