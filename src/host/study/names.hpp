// The names that a model's expressions may use. A name's value is worked out when it is first used,
// so that the order of keys never matters.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "host/expr/lower.hpp"
#include "host/model/builder.hpp"
#include "host/study/field.hpp"

namespace stiction::study {

class NameTable final : public expr::Names {
 public:
  enum class Kind { Parameter, Definition, Input, State, Observable, Builtin };
  using Make = std::function<expr::Expr()>;
  using Function = std::function<expr::Expr(const expr::Syntax& call, expr::Lowering& lowering)>;

  explicit NameTable(model::Builder& builder) : builder_(builder) {}

  // These refuse a name that is reserved or taken, or one too many.
  void declare(const std::string& name, const Field& place, Kind kind, Make make);
  std::size_t add_state(const std::string& name, const Field& place);
  std::size_t add_noise(const std::string& name, const Field& place);

  // The user's own, which hides a built-in one.
  void define_function(const std::string& name, Function function);

  // Names that the user's own hide.
  void add_builtin(const std::string& name, Make make);
  void add_function(const std::string& name, Function function);

  // An observable yields to every name of the model but the built-in ones, and then this is false.
  bool add_observable(const std::string& name, Make make);

  // Works out the value of `name`, and refuses one that needs itself.
  expr::Expr nested(const std::string& name, std::size_t offset, const Make& make);
  // How many are being worked out, one within another.
  [[nodiscard]] std::size_t nesting() const { return being_made_.size(); }

  // Works out every name of the model, so that a fault in an unused one is reported too.
  void check_unused_names();

  [[nodiscard]] bool is_used(const std::string& name) const {
    return names_.at(name).value.has_value();
  }
  [[nodiscard]] bool is_parameter(const std::string& name) const;
  [[nodiscard]] std::vector<std::string> parameter_names() const;

  expr::Graph& graph() override { return *builder_.model().graph; }
  std::optional<expr::Expr> value(const std::string& name, std::size_t offset) override;
  std::optional<expr::Expr> function(const expr::Syntax& call, expr::Lowering& lowering) override;
  [[nodiscard]] std::vector<std::string> known_values() const override;
  [[nodiscard]] std::vector<std::string> known_functions() const override;
  double fix(expr::Expr expression) override { return builder_.fix(expression); }

 private:
  struct Name {
    Kind kind;
    Make make;
    std::optional<expr::Expr> value = {};
    bool is_being_made = false;
  };

  expr::Expr value_of(const std::string& name, Name& meaning, std::size_t offset);
  expr::Expr differential(const std::string& name, std::size_t offset);

  // After the equations, a dW that they have not used is an error.
  [[nodiscard]] bool takes_new_noises() const {
    return builder_.stage() <= model::Builder::Stage::Equations;
  }

  model::Builder& builder_;
  std::map<std::string, Name> names_;
  std::map<std::string, Name> builtins_;
  std::map<std::string, Function> functions_;
  std::vector<std::string> being_made_;
};

// Refuses text that an expression could not use as a name.
void require_name(const std::string& text, const Field& place);

}  // namespace stiction::study
