#include "host/study/names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "host/support/limits.hpp"
#include "host/support/text.hpp"

namespace stiction::study {

using namespace model;

namespace {

using expr::ExpressionError;
using expr::Op;
using expr::Syntax;

bool is_noise(const std::string& name) { return name.starts_with("dW"); }

bool is_reserved(const std::string& name) {
  return name == "t" || name == "dt" || name == "step" || name == "steps" || name == "scheme" ||
         name == "start" || is_noise(name);
}

}  // namespace

void NameTable::declare(const std::string& name, const Field& place, Kind kind, Make make) {
  if (is_reserved(name)) {
    place.fail(
        fmt::format("the name {} is reserved, as are t, dt, dW..., step, steps, scheme and start. "
                    "Choose another.",
                    quote(name)));
  }
  if (names_.size() >= limits::names) {
    place.fail(too_many("names", limits::names));
  }
  const auto [entry, is_new] = names_.try_emplace(name, Name{kind, std::move(make)});
  if (is_new) return;
  const Kind taken = entry->second.kind;
  place.fail(fmt::format("{} is already the name of {}. Rename or remove one of them.", quote(name),
                         taken == Kind::Parameter ? "a parameter"
                         : taken == Kind::State   ? "a variable"
                         : taken == Kind::Input   ? "an input"
                                                  : "a definition"));
}

std::size_t NameTable::add_state(const std::string& name, const Field& place) {
  const std::size_t index = builder_.model().symbols.states.size();
  if (index == limits::states) place.fail(too_many("variables", limits::states));
  declare(name, place, Kind::State, {});
  names_.at(name).value = builder_.model().state(index);
  return builder_.add_state(name);
}

std::size_t NameTable::add_noise(const std::string& name, const Field& place) {
  if (builder_.model().symbols.noises.size() == limits::noises)
    place.fail(too_many("noises", limits::noises));
  return builder_.add_noise(name);
}

void NameTable::define_function(const std::string& name, Function function) {
  functions_[name] = std::move(function);
}

void NameTable::add_builtin(const std::string& name, Make make) {
  builtins_.insert({name, {Kind::Builtin, std::move(make)}});
}

void NameTable::add_function(const std::string& name, Function function) {
  functions_.try_emplace(name, std::move(function));
}

bool NameTable::add_observable(const std::string& name, Make make) {
  return !is_reserved(name) && names_.insert({name, {Kind::Observable, std::move(make)}}).second;
}

void NameTable::check_unused_names() {
  for (auto& [name, meaning] : names_) {
    if (meaning.kind != Kind::Observable) value_of(name, meaning, 0);
  }
}

Expr NameTable::nested(const std::string& name, std::size_t offset, const Make& make) {
  if (const auto first = std::find(being_made_.begin(), being_made_.end(), name);
      first != being_made_.end()) {
    std::string circle;
    for (auto link = first; link != being_made_.end() && circle.size() < 200; ++link) {
      circle += printable(*link) + " -> ";
    }
    throw ExpressionError{offset, fmt::format("the definitions depend on each other in a circle: "
                                              "{}{}. Give one of them a value of its own.",
                                              circle, printable(name))};
  }
  being_made_.push_back(name);
  const Expr value = make();
  being_made_.pop_back();
  return value;
}

Expr NameTable::value_of(const std::string& name, Name& meaning, std::size_t offset) {
  if (meaning.value) return *meaning.value;
  meaning.is_being_made = true;
  const Expr value =
      meaning.kind == Kind::Builtin ? meaning.make() : nested(name, offset, meaning.make);
  meaning.is_being_made = false;
  meaning.value = value;
  return value;
}

std::optional<Expr> NameTable::value(const std::string& name, std::size_t offset) {
  if (name == "t") return graph().leaf(Op::Time);
  if (name == "dt" || is_noise(name)) return differential(name, offset);
  const auto own = names_.find(name);
  const auto builtin = builtins_.find(name);
  // In {"energy": {"average": "energy"}} the inner name is the built-in one.
  const bool is_hidden =
      own == names_.end() || (own->second.kind == Kind::Observable && own->second.is_being_made);
  if (is_hidden && builtin != builtins_.end()) return value_of(name, builtin->second, offset);
  if (own == names_.end()) return std::nullopt;
  return value_of(name, own->second, offset);
}

Expr NameTable::differential(const std::string& name, std::size_t offset) {
  if (name == "dt") return graph().leaf(Op::Differential, 0);
  const std::vector<std::string>& noises = builder_.model().symbols.noises;
  const auto index =
      static_cast<std::size_t>(std::find(noises.begin(), noises.end(), name) - noises.begin());
  if (index == noises.size()) {
    if (!takes_new_noises()) {
      throw ExpressionError{
          offset,
          fmt::format(
              "the noise {} appears in no equation, and only equations may use one. Remove it.",
              quote(name))};
    }
    if (index == limits::noises) {
      throw ExpressionError{offset, too_many("noises", limits::noises)};
    }
    builder_.add_noise(name);
  }
  return graph().leaf(Op::Differential, static_cast<int>(index) + 1);
}

std::optional<Expr> NameTable::function(const Syntax& call, expr::Lowering& lowering) {
  const auto found = functions_.find(call.text);
  if (found == functions_.end()) return std::nullopt;
  return found->second(call, lowering);
}

bool NameTable::is_parameter(const std::string& name) const {
  const auto found = names_.find(name);
  return found != names_.end() && found->second.kind == Kind::Parameter;
}

std::vector<std::string> NameTable::parameter_names() const {
  std::vector<std::string> found;
  for (const auto& [name, meaning] : names_) {
    if (meaning.kind == Kind::Parameter) found.push_back(name);
  }
  return found;
}

std::vector<std::string> NameTable::known_values() const {
  std::vector<std::string> known{"t"};
  for (const auto* table : {&names_, &builtins_}) {
    for (const auto& [name, meaning] : *table) {
      if (expr::is_name(name) && !meaning.is_being_made) known.push_back(name);
    }
  }
  if (takes_new_noises()) known.insert(known.end(), {"dt", "dW"});
  return known;
}

std::vector<std::string> NameTable::known_functions() const {
  std::vector<std::string> known;
  for (const auto& function : functions_) known.push_back(function.first);
  return known;
}

void require_name(const std::string& text, const Field& place) {
  if (expr::is_name(text)) return;
  place.fail("this name is used in expressions. Make it of letters, digits and _.");
}

}  // namespace stiction::study
