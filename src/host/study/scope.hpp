// Reading fields as expressions, numbers and names, in terms of a model's own names.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "host/study/names.hpp"

namespace stiction::study {

class RecordStore;

using expr::Dependence;
using expr::Locals;

// One key of an object, after its indices are written out: "T[i] for i in 1..3" gives three.
struct Entry {
  std::string name;
  Field value;
  Locals locals;
};

class Scope {
 public:
  // Without `files`, no matrix can be read from one.
  explicit Scope(model::Builder& builder, RecordStore* files = nullptr)
      : builder_(builder), table_(builder), files_(files) {}

  [[nodiscard]] model::Builder& builder() const { return builder_; }
  [[nodiscard]] const model::Model& model() const { return builder_.model(); }
  [[nodiscard]] RecordStore* files() const { return files_; }
  NameTable& table() { return table_; }

  expr::Expr expression(const Field& field, Dependence allowed, const Locals& locals = {});

  // One expression or a list, in which "q[1..n]" and "e for i in 1..n" stand for several.
  std::vector<expr::Expr> expressions(const Field& field, Dependence allowed,
                                      const Locals& locals = {});

  // Calls `body` at each turn of the loops in a text, with the expressions that it stands for.
  void each_expression(
      const Field& field, Dependence allowed, const Locals& locals,
      const std::function<void(const std::vector<expr::Expr>&, const Locals&)>& body);

  // A finite value on which the model's structure or its grid depends: see Builder::fix.
  double number(const Field& field, const Locals& locals = {});

  // One name or a list, with ranges and loops written out.
  std::vector<std::string> names(const Field& field, const Locals& locals = {});
  std::vector<Entry> entries(const Field& object, const Locals& locals = {});

  // Calls `body` with the names that `source` stands for, at each turn of its loops.
  void each_name(const Field& field, const std::string& source, const Locals& locals,
                 const std::function<void(const std::vector<std::string>&, const Locals&)>& body);
  std::vector<Entry> expand_key(const Field& object, const std::string& key,
                                const Locals& outer = {});
  [[nodiscard]] std::size_t state_index(const std::string& name, const Field& place) const;

  // Parses `source`, which is the text or the key of `field`, and calls `body` for each turn of its
  // loops. It turns an ExpressionError into an InputError that shows the column.
  void each_statement(const Field& field, const std::string& source, Dependence allowed,
                      const Locals& locals,
                      const std::function<void(const expr::Statement&, expr::Lowering&)>& body);

 private:
  model::Builder& builder_;
  NameTable table_;
  RecordStore* files_;
};

}  // namespace stiction::study
