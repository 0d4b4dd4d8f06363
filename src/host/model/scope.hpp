// The names of a model, and the reading of fields as expressions. A name's value is worked out when
// it is first used, so that the order of keys never matters.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "host/expr/lower.hpp"
#include "host/model/field.hpp"
#include "host/model/model.hpp"
#include "stiction/types.hpp"

namespace stiction::model {

using expr::Dependence;
using expr::Locals;
namespace on = expr::on;

// One key of an object, after its indices are written out: "T[i] for i in 1..3" gives three.
struct Entry {
  std::string name;
  Field value;
  Locals locals;
};

// A record's file, as read.
struct LoadedRecord {
  std::shared_ptr<const expr::Signal> signal;
  std::string path;
  std::string hash;
  std::vector<Diagnostic> diagnostics;
  bool is_in_g = false;
};

// `column` may be empty. Throws InputError.
using RecordLoader =
    std::function<LoadedRecord(const std::string& file, const std::string& column)>;

// What a model needs from the rest of its study.
struct Surroundings {
  RecordLoader load_record = {};
  std::optional<Field> sensitivities = {};
};

class Scope final : public expr::Names {
 public:
  using Function = std::function<Expr(const expr::Syntax& call, expr::Lowering& lowering)>;

  // `swept` gives the swept parameters' values at one sweep point, and for an input with a list of
  // records the place in that list.
  Scope(Model& model, std::map<std::string, double> swept, Precision precision,
        Surroundings surroundings = {});

  [[nodiscard]] Model& model() const { return model_; }

  // The gap between 1 and the kernel's next number.
  [[nodiscard]] double epsilon() const {
    return precision_ == Precision::Double ? 0x1p-52 : 0x1p-23;
  }

  // The relative error that a check on the model should put down to rounding.
  [[nodiscard]] double rounding() const { return precision_ == Precision::Double ? 1e-12 : 1e-6; }

  // `overrides` gives some of them other values, by their plain names.
  void read_parameters(const Field& parameters, const std::optional<Field>& overrides);
  void read_definitions(const Field& definitions);
  void add_input(const std::string& name, const Field& place, std::function<Expr()> value);
  [[nodiscard]] const Surroundings& surroundings() const { return surroundings_; }
  [[nodiscard]] std::size_t place_in_list(const std::string& input) const;

  // The names in "sensitivities", and for each that has been met a parameter, worth 0, that is
  // added to its value.
  const std::vector<std::string>& differentiated();
  Expr with_offset(const std::string& name, Expr value);
  [[nodiscard]] const std::map<std::string, Expr>& offsets() const { return offsets_; }
  // Whether the model's shape or its grid has used this parameter's value.
  [[nodiscard]] bool has_fixed(Expr parameter) const { return fixed_.contains(parameter.index()); }

  std::size_t add_state(const std::string& name, const Field& place);
  std::size_t add_noise(const std::string& name, const Field& place);

  // From here on, a dW that has not been seen is an error.
  void close_noises() { noises_are_closed_ = true; }

  // Names that the user's own names shadow.
  void add_builtin(const std::string& name, std::function<Expr()> value);
  void add_function(const std::string& name, Function function);

  // An observable yields to every name of the model but the built-in ones, and then this is false.
  bool add_observable(const std::string& name, std::function<Expr()> value);

  // Works out every name, so that a fault in an unused one is reported too.
  void check_unused_names();

  Expr expression(const Field& field, Dependence allowed, const Locals& locals = {});

  // One expression or a list, in which "q[1..n]" and "e for i in 1..n" stand for several.
  std::vector<Expr> expressions(const Field& field, Dependence allowed, const Locals& locals = {});

  // An expression in which normal, uniform and lognormal draw from streams named after `owner`.
  Expr random_expression(const std::string& owner, const Field& field, Dependence allowed,
                         const Locals& locals);

  // A finite value that shapes the model or its grid. Sweep points that differ in it are built
  // apart.
  double number(const Field& field, const Locals& locals = {});

  // One name or a list, with ranges and loops written out.
  std::vector<std::string> names(const Field& field, const Locals& locals = {});
  std::vector<Entry> entries(const Field& object);

  // Calls `body` with the names that `source` stands for, at each turn of its loops.
  void each_name(const Field& field, const std::string& source, const Locals& locals,
                 const std::function<void(const std::vector<std::string>&, const Locals&)>& body);
  std::vector<Entry> expand_key(const Field& object, const std::string& key);
  [[nodiscard]] std::size_t state_index(const std::string& name, const Field& place) const;

  // Parses `source`, which is the text or the key of `field`, and calls `body` for each turn of its
  // loops. It turns an ExpressionError into an InputError that shows the column.
  void each_statement(const Field& field, const std::string& source, Dependence allowed,
                      const Locals& locals,
                      const std::function<void(const expr::Statement&, expr::Lowering&)>& body);

  void require(Expr holds, const Field& place, std::string rule, Expr shown,
               Requirement::When when = Requirement::When::EveryStep);
  void warn(std::string message) { warnings_.push_back(std::move(message)); }

  [[nodiscard]] bool is_parameter(const std::string& name) const;
  [[nodiscard]] bool is_used(const std::string& name) const {
    return names_.at(name).value.has_value();
  }
  [[nodiscard]] std::vector<std::string> parameter_names() const;
  [[nodiscard]] const std::set<std::string>& shaping_parameters() const { return shaping_; }
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

  expr::Graph& graph() override { return *model_.graph; }
  std::optional<Expr> value(const std::string& name, std::size_t offset) override;
  std::optional<Expr> function(const expr::Syntax& call, expr::Lowering& lowering) override;
  [[nodiscard]] std::vector<std::string> known_values() const override;
  [[nodiscard]] std::vector<std::string> known_functions() const override;
  double fix(Expr expression) override;

 private:
  enum class Kind { Parameter, Definition, Input, State, Observable, Builtin };

  struct Name {
    Kind kind;
    std::function<Expr()> make;
    std::optional<Expr> value = {};
    bool is_being_made = false;
  };

  struct Drawing {
    std::string owner;
    const Field* field;
    int count = 0;
  };

  void declare(const std::string& name, const Field& place, Name meaning);
  void declare_function(const Field& body, const expr::Syntax& head);
  Expr make(const std::string& name, Name& meaning, std::size_t offset);
  Expr make_parameter(const Entry& entry);
  Expr differential(const std::string& name, std::size_t offset);
  Expr draw(const expr::Syntax& call, expr::Lowering& lowering);
  Expr nested(const std::string& name, std::size_t offset, const std::function<Expr()>& make);

  Model& model_;
  std::map<std::string, double> swept_;
  Precision precision_;
  Surroundings surroundings_;
  std::optional<std::vector<std::string>> differentiated_;
  std::map<std::string, Expr> offsets_;
  std::set<int> fixed_;
  std::map<std::string, Name> names_;
  std::map<std::string, Name> builtins_;
  std::map<std::string, Function> functions_;
  std::vector<std::string> being_made_;
  std::optional<Drawing> drawing_;
  bool noises_are_closed_ = false;
  std::set<std::string> shaping_;
  std::vector<std::string> warnings_;
};

// Refuses text that an expression could not use as a name.
void require_name(const std::string& text, const Field& place);

}  // namespace stiction::model
