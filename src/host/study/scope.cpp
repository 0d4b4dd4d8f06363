#include "host/study/scope.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "host/support/text.hpp"

namespace stiction::study {

using namespace model;

namespace {

using expr::ExpressionError;
using expr::Lowering;
using expr::Statement;
using expr::Syntax;

void refuse_assignment(const Statement& statement) {
  if (statement.right) {
    throw ExpressionError{statement.right->offset,
                          "an \"=\" has no place here. To compare two values, write \"==\"."};
  }
}

}  // namespace

void Scope::each_statement(const Field& field, const std::string& source, Dependence allowed,
                           const Locals& locals,
                           const std::function<void(const Statement&, Lowering&)>& body) {
  try {
    const Statement statement = expr::parse_statement(source);
    Lowering lowering(table_, allowed, locals);
    lowering.for_each(statement.loops, [&] { body(statement, lowering); });
  } catch (const ExpressionError& error) {
    field.fail_at(source, error.offset, error.message);
  }
}

Expr Scope::expression(const Field& field, Dependence allowed, const Locals& locals) {
  if (field.is_number()) return model().constant(field.number());
  if (!field.is_text()) field.fail_type("a number, or an expression in double quotes");
  try {
    return Lowering(table_, allowed, locals).lower(expr::parse_expression(field.text()));
  } catch (const ExpressionError& error) {
    field.fail_at(field.text(), error.offset, error.message);
  }
}

void Scope::each_expression(
    const Field& field, Dependence allowed, const Locals& locals,
    const std::function<void(const std::vector<Expr>&, const Locals&)>& body) {
  each_statement(
      field, field.text(), allowed, locals, [&](const Statement& statement, Lowering& lowering) {
        refuse_assignment(statement);
        const Syntax& left = statement.left;
        if (left.kind != Syntax::Kind::Name) return body({lowering.lower(left)}, lowering.locals());
        std::vector<Expr> values;
        for (const std::string& name : lowering.spell_all(left))
          values.push_back(
              lowering.lower({.kind = Syntax::Kind::Name, .offset = left.offset, .text = name}));
        if (!values.empty()) body(values, lowering.locals());
      });
}

std::vector<Expr> Scope::expressions(const Field& field, Dependence allowed, const Locals& locals) {
  std::vector<Expr> values;
  for (const Field& item : field.one_or_more()) {
    if (!item.is_text()) {
      values.push_back(expression(item, allowed, locals));
      continue;
    }
    each_expression(item, allowed, locals,
                    [&](const std::vector<Expr>& own, const Locals& /*all*/) {
                      values.insert(values.end(), own.begin(), own.end());
                    });
  }
  if (values.empty()) field.fail("this expands to no value. Check the range of its index.");
  return values;
}

double Scope::number(const Field& field, const Locals& locals) {
  const double value = builder_.fix(expression(field, on::point, locals));
  if (!std::isfinite(value)) {
    field.fail(fmt::format("the value is {}. Give a finite number.", value));
  }
  return value;
}

void Scope::each_name(
    const Field& field, const std::string& source, const Locals& locals,
    const std::function<void(const std::vector<std::string>&, const Locals&)>& body) {
  each_statement(field, source, on::point, locals,
                 [&](const Statement& statement, Lowering& lowering) {
                   refuse_assignment(statement);
                   const std::vector<std::string> names = lowering.spell_all(statement.left);
                   if (!names.empty()) body(names, lowering.locals());
                 });
}

std::vector<std::string> Scope::names(const Field& field, const Locals& locals) {
  std::vector<std::string> all;
  for (const Field& item : field.one_or_more()) {
    each_name(item, item.text(), locals,
              [&](const std::vector<std::string>& names, const Locals& /*own*/) {
                all.insert(all.end(), names.begin(), names.end());
              });
  }
  if (all.empty()) field.fail("this names nothing. Check the range of its index.");
  return all;
}

std::vector<Entry> Scope::expand_key(const Field& object, const std::string& key,
                                     const Locals& outer) {
  const Field value = object.at(key);
  std::vector<Entry> expanded;
  each_name(value, key, outer, [&](const std::vector<std::string>& names, const Locals& locals) {
    for (const std::string& name : names) expanded.push_back({name, value, locals});
  });
  return expanded;
}

std::vector<Entry> Scope::entries(const Field& object, const Locals& locals) {
  std::vector<Entry> all;
  std::set<std::string> seen;
  for (const std::string& key : object.keys()) {
    for (Entry& entry : expand_key(object, key, locals)) {
      if (!seen.insert(entry.name).second) {
        entry.value.fail(fmt::format("{} is given twice. Keep one of them.", quote(entry.name)));
      }
      all.push_back(std::move(entry));
    }
  }
  return all;
}

std::size_t Scope::state_index(const std::string& name, const Field& place) const {
  const std::vector<std::string>& states = model().symbols.states;
  const auto found = std::find(states.begin(), states.end(), name);
  if (found == states.end()) {
    place.fail(fmt::format("{} is not a variable of the model. {}", quote(name),
                           suggestion(name, states)));
  }
  return static_cast<std::size_t>(found - states.begin());
}

}  // namespace stiction::study
