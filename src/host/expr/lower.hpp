// From a syntax tree to the graph: names, indices, sums, built-in functions, and the rule that an
// equation is linear in its differentials.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "host/expr/graph.hpp"
#include "host/expr/syntax.hpp"

namespace stiction::expr {

// A loop's index, or the argument of a definition.
struct Local {
  Expr value;
  bool is_index = false;
};

using Locals = std::map<std::string, Local>;

class Lowering;

// What the model lends to its expressions.
class Names {
 public:
  Names() = default;
  Names(const Names&) = delete;
  Names& operator=(const Names&) = delete;
  virtual ~Names() = default;

  virtual Graph& graph() = 0;
  virtual std::optional<Expr> value(const std::string& name, std::size_t offset) = 0;
  virtual std::optional<Expr> function(const Syntax& call, Lowering& lowering) = 0;
  [[nodiscard]] virtual std::vector<std::string> known_values() const = 0;
  [[nodiscard]] virtual std::vector<std::string> known_functions() const = 0;

  // The value of an expression of parameters, on which the model's shape then depends.
  virtual double fix(Expr expression) = 0;

  // The terms expanded so far, as limits::expansion counts them.
  [[nodiscard]] std::size_t work() const { return work_; }

 private:
  friend class Lowering;

  // Shared by the lowerings of all definitions, which nest.
  int depth_ = 0;
  std::size_t work_ = 0;
};

// Its methods throw ExpressionError.
class Lowering {
 public:
  Lowering(Names& names, Dependence allowed, Locals locals = {})
      : names_(names), allowed_(allowed), locals_(std::move(locals)) {}

  Expr lower(const Syntax& syntax);
  Expr lower(const Syntax& syntax, Dependence allowed);
  Local lower_argument(const Syntax& syntax);

  // Of a built-in function, inside which no differential may stand.
  std::vector<Expr> lower_arguments(const Syntax& call);

  // The value of an expression of parameters alone.
  double fixed_number(const Syntax& syntax);

  // A name with its indices worked in: q[i + 1]_dot becomes q3_dot.
  std::string spell(const Syntax& name);

  // The same for a name that may hold ranges, such as q[1..n].
  std::vector<std::string> spell_all(const Syntax& name);

  // Calls `body` for each value of the loops' indices, with those as locals.
  void for_each(std::span<const Loop> loops, const std::function<void()>& body);

  [[nodiscard]] const Locals& locals() const { return locals_; }

  static void require_arguments(const Syntax& call, std::size_t count, std::string_view usage);

 private:
  Expr lower_name(const Syntax& syntax);
  Expr lower_chain(const Syntax& syntax);
  Expr lower_call(const Syntax& syntax);
  Expr lower_if(const Syntax& syntax);
  Expr lower_sum(const Syntax& syntax);
  Expr lower_extreme(const Syntax& syntax, Op op);
  void each_term(const Syntax& call, const std::function<void(const Syntax&)>& body);
  [[nodiscard]] Syntax with_subscripts_as_indices(Syntax name) const;
  [[nodiscard]] bool is_site_index(const std::string& name) const;
  [[noreturn]] void refuse_name(const Syntax& syntax, const std::string& name);
  [[noreturn]] void refuse_call(const Syntax& syntax);
  Expr lower_function(const Syntax& syntax, Op op);
  Expr checked(Expr value, const Syntax& source, const std::string& name) const;
  Expr plain(const Syntax& syntax, std::string_view where);
  std::int64_t whole_number(const Syntax& syntax);
  std::pair<std::int64_t, std::int64_t> bounds(const Syntax& first, const Syntax& last);
  void count_work(std::size_t offset, std::size_t terms = 1);
  double fix(Expr value, std::size_t offset);
  void over_range(const std::string& index, const Syntax& first, const Syntax& last,
                  const std::function<void()>& body);

  Names& names_;
  Dependence allowed_;
  Locals locals_;
  std::size_t index_uses_ = 0;
};

}  // namespace stiction::expr
