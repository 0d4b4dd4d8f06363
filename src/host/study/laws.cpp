#include "host/study/laws.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "host/model/law_sums.hpp"
#include "host/study/law_kinds.hpp"
#include "host/support/limits.hpp"
#include "host/support/text.hpp"

namespace stiction::study {

using namespace model;

namespace {

const LawKind& kind_of(const Field& field) {
  std::vector<std::string> names;
  for (const LawKind& kind : law_kinds()) names.push_back(kind.name);
  const LawKind& kind = law_kinds()[field.at("law").choice(names)];
  std::vector<std::string> keys{"law", "on", "name"};
  keys.insert(keys.end(), kind.keys.begin(), kind.keys.end());
  field.allow_only(keys);
  return kind;
}

std::string describe(const Model& model, const Field& field, const LawKind& kind, const Law& law) {
  std::vector<std::string> variables;
  for (const std::size_t state : law.on) variables.push_back(model.symbols.states[state]);
  std::string text = fmt::format("{} on {}", kind.name, listed(variables));
  for (const std::string& key : kind.keys) {
    if (const auto value = field.find(key)) {
      text += fmt::format(", {} {}", key,
                          printable(value->is_text() ? value->text() : value->json_text(), 200));
    }
  }
  return text;
}

// "on": "v[i] for i in 1..n" repeats the law, with the index known to its coefficients.
void read_law(Scope& scope, const Field& field, bool project_initial) {
  const Model& model = scope.model();
  const LawKind& kind = kind_of(field);
  const std::size_t earlier_laws = model.dynamics.laws.size();
  const Field on = field.at("on");
  const auto add = [&](const std::vector<std::string>& variables, const Locals& locals) {
    const std::string name = read_observed_name(scope, field, locals, earlier_laws);
    LawEntry entry{scope, field, locals, {}, project_initial};
    for (const std::string& variable : variables) {
      const std::size_t state = scope.state_index(variable, on);
      if (std::count(entry.on.begin(), entry.on.end(), state) != 0) {
        on.fail(fmt::format("{} is listed twice. Keep one.", quote(variable)));
      }
      entry.on.push_back(state);
    }
    for (Law& law : kind.read(entry)) {
      law.name = name;
      law.place = field.place();
      law.description = describe(model, field, kind, law);
      scope.builder().laws().push_back(std::move(law));
    }
    if (model.dynamics.laws.size() > limits::laws) {
      field.fail(too_many("laws", limits::laws));
    }
  };
  if (!on.is_text()) return add(scope.names(on), {});
  scope.each_name(on, on.text(), {}, add);
}

}  // namespace

std::string read_observed_name(Scope& scope, const Field& field, const Locals& locals,
                               std::size_t earlier_laws) {
  const auto given = field.find("name");
  if (!given) return "";
  const bool is_indexed = given->text().find('[') != std::string::npos;
  const std::vector<std::string> names =
      is_indexed ? scope.names(*given, locals) : std::vector{given->text()};
  if (names.size() > 1) given->fail("this expands to several names. Give one, such as w[i].");
  require_name(names[0], *given);
  const Model& model = scope.model();
  const auto has_it = [&](const auto& other) { return other.name == names[0]; };
  if (std::any_of(model.dynamics.laws.data(), model.dynamics.laws.data() + earlier_laws, has_it) ||
      std::any_of(model.dynamics.constraints.begin(), model.dynamics.constraints.end(), has_it)) {
    given->fail(fmt::format("another law or constraint is called {} too. Rename one of them.",
                            quote(names[0])));
  }
  return names[0];
}

void read_laws(Scope& scope, const Field& laws, bool project_initial) {
  for (const Field& field : laws.items()) read_law(scope, field, project_initial);
  combine_laws(scope.builder(), project_initial);
}

}  // namespace stiction::study
