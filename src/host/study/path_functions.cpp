#include "host/study/path_functions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "host/model/equations.hpp"
#include "host/model/reactions.hpp"
#include "host/study/contact_functions.hpp"
#include "host/support/text.hpp"

namespace stiction::study {

using namespace model;

namespace {

using expr::ExpressionError;
using expr::Lowering;
using expr::Op;
using expr::Syntax;

Expr value_at(Tracking& tracking, const Syntax& call, Lowering& lowering) {
  Lowering::require_arguments(call, 2, "at(expression, time)");
  const Expr input = lowering.lower(call.parts[0], on::anything_observed);
  const double time = lowering.fixed_number(call.parts[1]);
  const Grid& grid = tracking.grid();
  const std::int64_t point = grid.first_at_or_after(time);
  if (point > grid.steps() || (point == 0 && !grid.has_point_at(time))) {
    throw ExpressionError{call.parts[1].offset,
                          fmt::format("the time {} lies outside the run. Give one from {} to {}.",
                                      time, grid.start(), grid.end())};
  }
  return tracking.value_at(input, time);
}

// What the laws or constraints of one name add to each of their variables in a step.
std::map<std::size_t, Expr> reactions_of(Builder& builder, const Syntax& law, Lowering& lowering) {
  const std::string name = law.kind == Syntax::Kind::Name ? lowering.spell(law) : "";
  const Dynamics& dynamics = builder.model().dynamics;
  const ReactionLayout layout(builder.model());
  std::map<std::size_t, Expr> sums = contact_reactions(builder.model(), name);
  std::vector<std::string> known;
  const auto look_in = [&](const auto& term, std::size_t first) {
    if (term.name.empty()) return;
    if (std::ranges::count(known, term.name) == 0) known.push_back(term.name);
    for (std::size_t i = 0; term.name == name && i < term.on.size(); ++i) {
      const Expr reaction = builder.observe_reaction(first + i);
      const auto [sum, is_new] = sums.try_emplace(term.on[i], reaction);
      if (!is_new) sum->second = sum->second + reaction;
    }
  };
  for (std::size_t k = 0; k < dynamics.laws.size(); ++k)
    look_in(dynamics.laws[k], layout.first_of_law(k));
  for (std::size_t k = 0; k < dynamics.constraints.size(); ++k)
    look_in(dynamics.constraints[k], layout.first_of_constraint(k));
  if (!sums.empty()) return sums;
  throw ExpressionError{
      law.offset,
      fmt::format("no law or constraint is called {}. {} One is observed by its \"name\".",
                  quote(name), suggestion(name, known))};
}

Expr reaction_on_variable(Builder& builder, const Syntax& call, Lowering& lowering) {
  Lowering::require_arguments(call, 2, call.text + "(law, variable)");
  const std::string variable =
      call.parts[1].kind == Syntax::Kind::Name ? lowering.spell(call.parts[1]) : "";
  std::vector<std::string> known;
  for (const auto& [state, reaction] : reactions_of(builder, call.parts[0], lowering)) {
    known.push_back(builder.model().symbols.states[state]);
    if (known.back() == variable) return reaction;
  }
  throw ExpressionError{call.parts[1].offset,
                        fmt::format("{} does not act on this. Name one of its variables: {}.",
                                    quote(call.parts[0].text), listed(known, "or"))};
}

Expr size_of_reaction(Builder& builder, const Syntax& call, Lowering& lowering) {
  Lowering::require_arguments(call, 1, "variation(law)");
  Vector parts;
  for (const auto& own : reactions_of(builder, call.parts[0], lowering))
    parts.push_back(own.second);
  return parts.size() == 1 ? expr::call(Op::Abs, parts[0]) : length(parts);
}

// The forces of laws, constraints and contacts are their means over the last step.
Expr acceleration_of(Builder& builder, Tracking& tracking, std::size_t state) {
  const Model& model = builder.model();
  if (!noise_on(model, state).empty()) {
    throw ExpressionError{0, fmt::format("white noise acts on {}, so it has no acceleration. Drive "
                                         "the model with a filtered input.",
                                         quote(model.symbols.states[state]))};
  }
  const auto of_contacts = contact_reactions(model, std::nullopt);
  Expr added = of_contacts.contains(state) ? of_contacts.at(state) : model.constant(0);
  const ReactionLayout layout(model);
  const auto add = [&](const std::vector<std::size_t>& on, std::size_t first) {
    for (std::size_t i = 0; i < on.size(); ++i) {
      if (on[i] == state) added = expr::plus(added, builder.observe_reaction(first + i));
    }
  };
  for (std::size_t k = 0; k < model.dynamics.laws.size(); ++k)
    add(model.dynamics.laws[k].on, layout.first_of_law(k));
  for (std::size_t k = 0; k < model.dynamics.constraints.size(); ++k)
    add(model.dynamics.constraints[k].on, layout.first_of_constraint(k));
  const Expr drift = model.dynamics.drift[state];
  return added.is(0) ? drift : drift + tracking.latest(added / model.arguments().last_step());
}

}  // namespace

void add_path_functions(Scope& scope, Tracking& tracking) {
  Builder& builder = scope.builder();
  NameTable& table = scope.table();
  add_contact_functions(scope);
  if (const Dynamics& dynamics = builder.model().dynamics; dynamics.type == ModelType::Mechanical) {
    for (std::size_t i = 0; i < dynamics.mechanics->size(); ++i) {
      table.add_builtin(dynamics.mechanics->names[i] + "_ddot",
                        [&, state = dynamics.mechanics->moving_states[i]] {
                          return acceleration_of(builder, tracking, state);
                        });
    }
  }
  table.add_function("at", [&](const Syntax& call, Lowering& lowering) {
    return value_at(tracking, call, lowering);
  });
  table.add_function("impulse", [&](const Syntax& call, Lowering& lowering) {
    return tracking.sum_over_steps(reaction_on_variable(builder, call, lowering));
  });
  table.add_function("reaction", [&](const Syntax& call, Lowering& lowering) {
    return tracking.latest(reaction_on_variable(builder, call, lowering) /
                           builder.model().arguments().last_step());
  });
  table.add_function("variation", [&](const Syntax& call, Lowering& lowering) {
    return tracking.sum_over_steps(size_of_reaction(builder, call, lowering));
  });
}

}  // namespace stiction::study
