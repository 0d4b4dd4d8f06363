// Scope's table of names: declaring them, and working out their values.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "host/expr/evaluate.hpp"
#include "host/model/scope.hpp"
#include "host/support/limits.hpp"
#include "host/support/text.hpp"

namespace stiction::model {
namespace {

using expr::ExpressionError;
using expr::Op;
using expr::Syntax;

constexpr Dependence anything = ~Dependence{0};

bool is_noise(const std::string& name) { return name.starts_with("dW"); }

bool is_reserved(const std::string& name) {
  return name == "t" || name == "dt" || name == "step" || name == "steps" || name == "scheme" ||
         name == "start" || is_noise(name);
}

}  // namespace

Scope::Scope(Model& model, std::map<std::string, double> swept, Precision precision,
             Surroundings surroundings)
    : model_(model),
      swept_(std::move(swept)),
      precision_(precision),
      surroundings_(std::move(surroundings)) {
  for (const char* name : {"normal", "uniform", "lognormal"}) {
    add_function(name, [this](const Syntax& call, expr::Lowering& lowering) {
      return draw(call, lowering);
    });
  }
}

void Scope::declare(const std::string& name, const Field& place, Name meaning) {
  if (is_reserved(name)) {
    place.fail(
        fmt::format("the name {} is reserved, as are t, dt, dW..., step, steps, scheme and start. "
                    "Choose another.",
                    quote(name)));
  }
  if (names_.size() >= limits::names) {
    place.fail(too_many("names", limits::names));
  }
  const auto [entry, is_new] = names_.try_emplace(name, std::move(meaning));
  if (is_new) return;
  const Kind kind = entry->second.kind;
  place.fail(fmt::format("{} is already the name of {}. Rename or remove one of them.", quote(name),
                         kind == Kind::Parameter ? "a parameter"
                         : kind == Kind::State   ? "a variable"
                         : kind == Kind::Input   ? "an input"
                                                 : "a definition"));
}

// Plain names come first, because the range of an index may use them.
void Scope::read_parameters(const Field& parameters, const std::optional<Field>& overrides) {
  std::vector<std::string> keys = parameters.keys();
  std::stable_partition(keys.begin(), keys.end(), expr::is_name);
  for (const std::string& key : keys) {
    for (Entry& entry : expand_key(parameters, key)) {
      if (const auto own = overrides ? overrides->find(entry.name) : std::nullopt) {
        entry.value = *own;
      }
      declare(entry.name, entry.value, {Kind::Parameter, [this, entry] {
                                          return with_offset(entry.name, make_parameter(entry));
                                        }});
    }
  }
  for (const std::string& name : overrides ? overrides->keys() : std::vector<std::string>()) {
    if (is_parameter(name)) continue;
    overrides->at(name).fail(fmt::format("{} is not a parameter of the model. {}", quote(name),
                                         suggestion(name, parameter_names())));
  }
}

Expr Scope::make_parameter(const Entry& entry) {
  const auto index = [this] { return static_cast<int>(model_.parameters.size()) - 1; };
  if (const auto swept = swept_.find(entry.name); swept != swept_.end()) {
    model_.parameters.push_back({entry.name, swept->second, true});
    return graph().swept_parameter(index());
  }
  if (entry.value.is_list()) {
    entry.value.fail_type(R"(one number or expression, and list several under "sweep")");
  }
  Expr value = random_expression("parameter " + entry.name, entry.value, on::path, entry.locals);
  if (value.is_constant()) {
    model_.parameters.push_back({entry.name, value.value(), false});
    value = graph().leaf(Op::Parameter, index());
  } else if (value.op() != Op::Parameter) {
    model_.labels.emplace(value.id(), entry.name);
  }
  require(equal(value, value), entry.value,
          "a parameter must be a number. Check its roots, logarithms and divisors.", value,
          Requirement::When::AtStart);
  return value;
}

void Scope::read_definitions(const Field& definitions) {
  std::vector<std::string> keys = definitions.keys();
  std::stable_partition(keys.begin(), keys.end(),
                        [](const std::string& key) { return key.find('[') == std::string::npos; });
  for (const std::string& key : keys) {
    const Field body = definitions.at(key);
    each_statement(
        body, key, anything, {}, [&](const expr::Statement& head, expr::Lowering& lowering) {
          if (head.right) {
            throw ExpressionError{head.right->offset,
                                  "a key holds no \"=\". Write \"name\": \"expression\"."};
          }
          if (head.left.kind == Syntax::Kind::Call) return declare_function(body, head.left);
          for (const std::string& name : lowering.spell_all(head.left)) {
            declare(name, body, {Kind::Definition, [this, body, locals = lowering.locals()] {
                                   return expression(body, anything, locals);
                                 }});
          }
        });
  }
}

void Scope::declare_function(const Field& body, const Syntax& head) {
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
  declare(head.text + "()", body, {Kind::Definition, [this, body] {
                                     if (!body.is_number()) {
                                       each_statement(body, body.text(), anything, {},
                                                      [](const auto&, auto&) {});
                                     }
                                     return graph().constant(0);
                                   }});
  functions_[head.text] = [this, body, arguments](const Syntax& call, expr::Lowering& lowering) {
    expr::Lowering::require_arguments(call, arguments.size(),
                                      fmt::format("it as in {}", body.path()));
    Locals locals;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      locals[arguments[i]] = lowering.lower_argument(call.parts[i]);
    }
    return nested(call.text + "(...)", call.offset,
                  [&] { return expression(body, anything, locals); });
  };
}

void Scope::add_input(const std::string& name, const Field& place, std::function<Expr()> value) {
  declare(name, place, {Kind::Input, std::move(value)});
}

std::size_t Scope::place_in_list(const std::string& input) const {
  const auto found = swept_.find(input);
  return found == swept_.end() ? 0 : static_cast<std::size_t>(found->second);
}

// The parameters in the list's own ranges are made while it is still empty, and so get no offset.
const std::vector<std::string>& Scope::differentiated() {
  if (!differentiated_) {
    differentiated_.emplace();
    const std::optional<Field>& list = surroundings_.sensitivities;
    if (list && !(list->is_list() && list->items().empty())) differentiated_ = names(*list);
    if (list && differentiated_->size() > limits::sensitivities) {
      list->fail(fmt::format(
          "there are more sensitivities than the limit of {}. Ask for fewer in one run.",
          limits::sensitivities));
    }
  }
  return *differentiated_;
}

Expr Scope::with_offset(const std::string& name, Expr value) {
  const std::vector<std::string>& wanted = differentiated();
  if (std::count(wanted.begin(), wanted.end(), name) == 0) return value;
  // Adding -0 changes no bit of any number.
  const Expr sum = value + offsets_.emplace(name, model_.run_time_value(-0.0)).first->second;
  if (is_parameter(name)) model_.labels.emplace(sum.id(), name);
  return sum;
}

std::size_t Scope::add_state(const std::string& name, const Field& place) {
  const std::size_t index = model_.states.size();
  if (index == limits::states) {
    place.fail(too_many("variables", limits::states));
  }
  declare(name, place, {Kind::State, {}, model_.state(index)});
  model_.states.push_back(name);
  return index;
}

std::size_t Scope::add_noise(const std::string& name, const Field& place) {
  if (model_.noises.size() == limits::noises) {
    place.fail(too_many("noises", limits::noises));
  }
  model_.noises.push_back(name);
  return model_.noises.size() - 1;
}

void Scope::add_builtin(const std::string& name, std::function<Expr()> value) {
  builtins_.insert({name, {Kind::Builtin, std::move(value)}});
}

void Scope::add_function(const std::string& name, Function function) {
  functions_.try_emplace(name, std::move(function));
}

bool Scope::add_observable(const std::string& name, std::function<Expr()> value) {
  return !is_reserved(name) && names_.insert({name, {Kind::Observable, std::move(value)}}).second;
}

void Scope::check_unused_names() {
  for (auto& [name, meaning] : names_) make(name, meaning, 0);
}

Expr Scope::nested(const std::string& name, std::size_t offset, const std::function<Expr()>& make) {
  if (const auto first = std::find(being_made_.begin(), being_made_.end(), name);
      first != being_made_.end()) {
    std::string circle;
    for (auto link = first; link != being_made_.end() && circle.size() < 200; ++link) {
      circle += printable(*link) + " -> ";
    }
    throw ExpressionError{
        offset,
        fmt::format("the definitions go in a circle: {}{}. Give one of them a value of its own.",
                    circle, printable(name))};
  }
  being_made_.push_back(name);
  auto outer = std::exchange(drawing_, std::nullopt);
  const Expr value = make();
  drawing_ = std::move(outer);
  being_made_.pop_back();
  return value;
}

Expr Scope::make(const std::string& name, Name& meaning, std::size_t offset) {
  if (meaning.value) return *meaning.value;
  meaning.is_being_made = true;
  const Expr value =
      meaning.kind == Kind::Builtin ? meaning.make() : nested(name, offset, meaning.make);
  meaning.is_being_made = false;
  meaning.value = value;
  return value;
}

std::optional<Expr> Scope::value(const std::string& name, std::size_t offset) {
  if (name == "t") return graph().leaf(Op::Time);
  if (name == "dt" || is_noise(name)) return differential(name, offset);
  const auto own = names_.find(name);
  const auto builtin = builtins_.find(name);
  // In {"energy": {"average": "energy"}} the inner name is the built-in one.
  const bool is_hidden =
      own == names_.end() || (own->second.kind == Kind::Observable && own->second.is_being_made);
  if (is_hidden && builtin != builtins_.end()) return make(name, builtin->second, offset);
  if (own == names_.end()) return std::nullopt;
  return make(name, own->second, offset);
}

Expr Scope::differential(const std::string& name, std::size_t offset) {
  if (name == "dt") return graph().leaf(Op::Differential, 0);
  std::vector<std::string>& noises = model_.noises;
  const auto index =
      static_cast<std::size_t>(std::find(noises.begin(), noises.end(), name) - noises.begin());
  if (index == noises.size()) {
    if (noises_are_closed_) {
      throw ExpressionError{
          offset,
          fmt::format(
              "the noise {} appears in no equation, and only equations may use one. Remove it.",
              quote(name))};
    }
    if (index == limits::noises) {
      throw ExpressionError{offset, too_many("noises", limits::noises)};
    }
    noises.push_back(name);
  }
  return graph().leaf(Op::Differential, static_cast<int>(index) + 1);
}

std::optional<Expr> Scope::function(const Syntax& call, expr::Lowering& lowering) {
  const auto found = functions_.find(call.text);
  if (found == functions_.end()) return std::nullopt;
  return found->second(call, lowering);
}

Expr Scope::draw(const Syntax& call, expr::Lowering& lowering) {
  if (!drawing_) {
    throw ExpressionError{call.offset,
                          fmt::format("{} draws once per path, in \"parameters\" and \"initial\" "
                                      "only. Name the draw in \"parameters\".",
                                      call.text)};
  }
  const bool is_uniform = call.text == "uniform";
  expr::Lowering::require_arguments(call, 2, call.text + (is_uniform ? "(a, b)" : "(mean, sd)"));
  if (model_.draws.size() == limits::random_draws) {
    throw ExpressionError{call.offset, too_many("random draws", limits::random_draws)};
  }
  const Field& field = *drawing_->field;
  const Expr standard =
      graph().leaf(Op::Draw, 2 * static_cast<int>(model_.draws.size()) + (is_uniform ? 1 : 0));
  model_.draws.push_back(fmt::format("{} {}", drawing_->owner, drawing_->count++));
  const Expr a = lowering.lower(call.parts[0]);
  const Expr b = lowering.lower(call.parts[1]);
  if (is_uniform) {
    require(a <= b, field, "uniform(a, b) needs a <= b. Swap them.", b, Requirement::When::AtStart);
    return expr::plus(a, expr::minus(b, a) * standard);
  }
  require(b >= 0.0, field, "a standard deviation cannot be negative. Give 0 or more.", b,
          Requirement::When::AtStart);
  const Expr gaussian = expr::plus(a, b * standard);
  return call.text == "normal" ? gaussian : expr::call(Op::Exp, gaussian);
}

Expr Scope::random_expression(const std::string& owner, const Field& field, Dependence allowed,
                              const Locals& locals) {
  auto outer = std::exchange(drawing_, Drawing{owner, &field});
  const Expr value = expression(field, allowed, locals);
  drawing_ = std::move(outer);
  return value;
}

double Scope::fix(Expr expression) {
  if (expression.is_constant()) return expression.value();
  for (const int index : expr::leaves({&expression, 1}, Op::Parameter)) {
    const Parameter& parameter = model_.parameters[static_cast<std::size_t>(index)];
    if (parameter.is_swept) shaping_.insert(parameter.name);
    fixed_.insert(index);
  }
  if (expression.op() == Op::Parameter) {
    return model_.parameters[static_cast<std::size_t>(expression.index())].value;
  }
  return expr::evaluate(expression, {.parameters = model_.parameter_values()});
}

bool Scope::is_parameter(const std::string& name) const {
  const auto found = names_.find(name);
  return found != names_.end() && found->second.kind == Kind::Parameter;
}

std::vector<std::string> Scope::parameter_names() const {
  std::vector<std::string> found;
  for (const auto& [name, meaning] : names_) {
    if (meaning.kind == Kind::Parameter) found.push_back(name);
  }
  return found;
}

std::vector<std::string> Scope::known_values() const {
  std::vector<std::string> known{"t"};
  for (const auto* table : {&names_, &builtins_}) {
    for (const auto& [name, meaning] : *table) {
      if (expr::is_name(name) && !meaning.is_being_made) known.push_back(name);
    }
  }
  if (!noises_are_closed_) known.insert(known.end(), {"dt", "dW"});
  return known;
}

std::vector<std::string> Scope::known_functions() const {
  std::vector<std::string> known;
  for (const auto& function : functions_) known.push_back(function.first);
  return known;
}

}  // namespace stiction::model
