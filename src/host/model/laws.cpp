#include "host/model/laws.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "host/model/law_kinds.hpp"
#include "host/support/limits.hpp"
#include "host/support/text.hpp"
#include "stiction/error.hpp"

namespace stiction::model {
namespace {

using expr::Op;
using When = Requirement::When;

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
  for (const std::size_t state : law.on) variables.push_back(model.states[state]);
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
  Model& model = scope.model();
  const LawKind& kind = kind_of(field);
  const std::size_t earlier_laws = model.laws.size();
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
      model.laws.push_back(std::move(law));
    }
    if (model.laws.size() > limits::laws) {
      field.fail(too_many("laws", limits::laws));
    }
  };
  if (!on.is_text()) return add(scope.names(on), {});
  scope.each_name(on, on.text(), {}, add);
}

void refuse_inexact_sum(const Model& model, std::size_t state, const std::vector<Law*>& laws) {
  const Law& first = *laws[0];
  const Law& second = *laws[1];
  if (first.on.size() == 1 && second.is_box) return;
  throw InputError(
      fmt::format("{}: {} already has a law ({}), and the two cannot be solved exactly as a sum. "
                  "Only a box may share a "
                  "variable, and only with a law on that one variable. Join the two in one graph "
                  "or polyhedron.",
                  second.place, quote(model.states[state]), first.description));
}

// The kernel needs the walls around a monotone function, and only within them need it rise.
void confine_function(Model& model, Law& law, Expr lower, Expr upper) {
  law.coefficients.insert(law.coefficients.end(), {lower, upper});
  const auto value_near = [&](Expr point) {
    const Expr inside = call(Op::Min, call(Op::Max, point, lower), upper);
    return expr::substitute({law.function.data(), 1}, [&](Expr node) {
      return node.op() == Op::Argument ? std::optional(inside) : std::nullopt;
    })[0];
  };
  const Expr left = value_near(model.argument(0));
  const Expr right = value_near(model.argument(1));
  const Expr rounding = 1e-12 * (call(Op::Abs, left) + call(Op::Abs, model.argument(0)));
  model.requirements.push_back({negation(right < left - rounding), law.place + ".function",
                                "the function must be increasing (monotone), but it falls near the "
                                "value shown. Move the falling part to the "
                                "equation, or add a box that keeps the variable where it rises.",
                                model.argument(1), When::ForRisingArguments});
}

// All the walls on one variable, as one interval. Gives the start, moved into it.
Expr combine_walls(Scope& scope, std::size_t state, const std::vector<Law*>& laws,
                   bool project_initial) {
  Model& model = scope.model();
  Expr lower = model.constant(-infinity);
  Expr upper = model.constant(infinity);
  const Expr start = model.initial[state];
  for (Law* law : laws) {
    law->shares_its_variable = laws.size() > 1;
    if (law->lower) lower = lower.is(-infinity) ? *law->lower : call(Op::Max, lower, *law->lower);
    if (law->upper) upper = upper.is(infinity) ? *law->upper : call(Op::Min, upper, *law->upper);
  }
  if (!laws[0]->function.empty()) confine_function(model, *laws[0], lower, upper);
  if (lower.is(-infinity) && upper.is(infinity)) return start;

  const std::string& place = laws.back()->place;
  const std::string name = quote(model.states[state]);
  model.requirements.push_back({lower <= upper, place,
                                fmt::format("the lower wall of {} lies above its upper wall, which "
                                            "leaves no room. Check \"lower\" and \"upper\".",
                                            name),
                                lower});
  const Expr inside =
      model.at_start(call(Op::Min, call(Op::Max, model.state(state), lower), upper));
  if (!project_initial) {
    model.requirements.push_back(
        {call(Op::Abs, inside - start) <= scope.rounding() * call(Op::Abs, inside), place,
         fmt::format("the initial value of {} lies outside its walls. Change \"initial\", or set "
                     "\"project_initial\": true.",
                     name),
         start, When::AtStart});
  }
  return inside;
}

}  // namespace

std::string read_observed_name(Scope& scope, const Field& field, const Locals& locals,
                               std::size_t earlier_laws) {
  const auto given = field.find("name");
  if (!given) return "";
  const bool is_indexed = given->text().find('[') != std::string::npos;
  const std::vector<std::string> names =
      is_indexed ? scope.names(*given, locals) : std::vector{given->text()};
  if (names.size() > 1) given->fail("this stands for several names. Give one, such as w[i].");
  require_name(names[0], *given);
  const Model& model = scope.model();
  const auto has_it = [&](const auto& other) { return other.name == names[0]; };
  if (std::any_of(model.laws.data(), model.laws.data() + earlier_laws, has_it) ||
      std::any_of(model.constraints.begin(), model.constraints.end(), has_it)) {
    given->fail(fmt::format("another law or constraint is called {} too. Rename one of them.",
                            quote(names[0])));
  }
  return names[0];
}

void read_laws(Scope& scope, const Field& laws, bool project_initial) {
  Model& model = scope.model();
  for (const Field& field : laws.items()) read_law(scope, field, project_initial);
  std::stable_partition(model.laws.begin(), model.laws.end(),
                        [](const Law& law) { return !law.is_box; });

  std::vector<std::vector<Law*>> laws_on(model.states.size());
  for (Law& law : model.laws) {
    for (const std::size_t state : law.on) laws_on[state].push_back(&law);
  }
  std::vector<Expr> start = model.initial;
  for (std::size_t state = 0; state < laws_on.size(); ++state) {
    if (laws_on[state].size() > 1) refuse_inexact_sum(model, state, laws_on[state]);
    if (!laws_on[state].empty()) {
      start[state] = combine_walls(scope, state, laws_on[state], project_initial);
    }
  }
  model.initial = start;
}

}  // namespace stiction::model
