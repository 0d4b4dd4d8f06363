#include "host/study/laws.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "host/model/law_sums.hpp"
#include "host/study/friction.hpp"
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

void read_friction_law(Scope& scope, const Field& field, const LawKind& kind) {
  const Model& model = scope.model();
  const Field on = field.at("on");
  const NamesInUse earlier = names_in_use(model);
  each_turn(scope, on, [&](const Vector& slip, const Locals& locals) {
    Friction friction = read_friction(scope, field, "threshold", on, slip, locals);
    warn_of_noise_at_rest(scope.builder(), field, friction);
    friction.name = read_observed_name(scope, field, locals, earlier);
    friction.description = describe_term(model, kind.name + " on", slip, field, kind.keys);
    add_friction_law(scope, on, std::move(friction));
    if (model.dynamics.laws.size() + model.dynamics.frictions.size() > limits::laws)
      field.fail(too_many("laws", limits::laws));
  });
}

// "on": "v[i] for i in 1..n" repeats the law, with the index known to its coefficients.
void read_law(Scope& scope, const Field& field, bool project_initial) {
  const Model& model = scope.model();
  const LawKind& kind = kind_of(field);
  if (kind.read == nullptr) return read_friction_law(scope, field, kind);
  const NamesInUse earlier = names_in_use(model);
  const Field on = field.at("on");
  const auto add = [&](const std::vector<std::string>& variables, const Locals& locals) {
    const std::string name = read_observed_name(scope, field, locals, earlier);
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
      Vector own;
      for (const std::size_t state : law.on) own.push_back(model.state(state));
      law.description = describe_term(model, kind.name + " on", own, field, kind.keys);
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

std::string describe_term(const Model& model, const std::string& lead, const Vector& subjects,
                          const Field& field, const std::vector<std::string>& keys) {
  std::vector<std::string> formulas;
  for (const Expr subject : subjects) formulas.push_back(printable(model.formula(subject), 200));
  std::string text = fmt::format("{} {}", lead, listed(formulas));
  for (const std::string& key : keys) {
    if (const auto value = field.find(key)) {
      text += fmt::format(", {} {}", key,
                          printable(value->is_text() ? value->text() : value->json_text(), 200));
    }
  }
  return text;
}

NamesInUse names_in_use(const Model& model) {
  NamesInUse names;
  const auto add = [&](const auto& terms) {
    for (const auto& term : terms) names.insert(term.name);
  };
  add(model.dynamics.laws);
  add(model.dynamics.constraints);
  add(model.dynamics.contacts);
  add(model.dynamics.frictions);
  add(model.dynamics.springs());
  return names;
}

std::string read_observed_name(Scope& scope, const Field& field, const Locals& locals,
                               const NamesInUse& earlier) {
  const auto given = field.find("name");
  if (!given) return "";
  const bool is_indexed = given->text().find('[') != std::string::npos;
  const std::vector<std::string> names =
      is_indexed ? scope.names(*given, locals) : std::vector{given->text()};
  if (names.size() > 1) given->fail("this expands to several names. Give one, such as w[i].");
  require_name(names[0], *given);
  if (earlier.contains(names[0])) {
    given->fail(fmt::format(
        "another law, contact, constraint, spring or event is called {} too. Rename one of them.",
        quote(names[0])));
  }
  return names[0];
}

void read_laws(Scope& scope, const Field& laws, bool project_initial) {
  for (const Field& field : laws.items()) read_law(scope, field, project_initial);
  couple_friction_if_needed(scope.builder());
  combine_laws(scope.builder(), project_initial);
}

}  // namespace stiction::study
