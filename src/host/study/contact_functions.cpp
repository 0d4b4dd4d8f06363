#include "host/study/contact_functions.hpp"

#include <fmt/core.h>

#include <set>

#include "host/expr/derivative.hpp"
#include "host/support/text.hpp"

namespace stiction::study {

using namespace model;

namespace {

std::vector<NamedValue> by_contact(const Model& model, std::size_t ContactMemory::*first) {
  std::vector<NamedValue> all;
  if (const auto& memory = model.dynamics.contact_memory) {
    for (const Contact& contact : model.dynamics.contacts)
      all.push_back({contact.name, model.state((*memory).*first + all.size())});
  }
  return all;
}

std::vector<NamedValue> sticking(const Builder& builder) {
  const Model& model = builder.model();
  std::vector<NamedValue> all;
  if (const auto& memory = model.dynamics.contact_memory) {
    for (const Friction& friction : model.dynamics.frictions)
      all.push_back({friction.name, model.state(memory->first_stuck + all.size()) > 0.0});
  }
  for (const Law& law : model.dynamics.laws) {
    if (law.friction) all.push_back({law.name, is_at_rest(*law.friction, builder.epsilon())});
  }
  return all;
}

}  // namespace

Expr value_named(const std::vector<NamedValue>& all, const std::string& kind,
                 Expr (*join)(Expr, Expr), const expr::Syntax& call, expr::Lowering& lowering) {
  expr::Lowering::require_arguments(call, 1, call.text + "(name)");
  const expr::Syntax& given = call.parts[0];
  const std::string name = given.kind == expr::Syntax::Kind::Name ? lowering.spell(given) : "";
  std::optional<Expr> joined;
  std::set<std::string> known;
  for (const auto& [own, value] : all) {
    if (own.empty()) continue;
    known.insert(own);
    if (own == name) joined = joined ? join(*joined, value) : value;
  }
  if (joined) return *joined;
  throw expr::ExpressionError{
      given.offset, fmt::format("no {} is called {}. {} One is observed by its \"name\".", kind,
                                quote(name), suggestion(name, {known.begin(), known.end()}))};
}

void add_contact_functions(Scope& scope) {
  const Builder& builder = scope.builder();
  for (const auto& [name, first] : {std::pair("impacts", &ContactMemory::first_impacts),
                                    std::pair("normal_force", &ContactMemory::first_force)}) {
    scope.table().add_function(name, [&builder, first = first](const expr::Syntax& call,
                                                               expr::Lowering& lowering) {
      return value_named(by_contact(builder.model(), first), "contact", expr::plus, call, lowering);
    });
  }
  scope.table().add_function(
      "stuck", [&builder](const expr::Syntax& call, expr::Lowering& lowering) {
        return value_named(sticking(builder), "friction law, or contact with friction,",
                           expr::either, call, lowering);
      });
}

std::map<std::size_t, Expr> contact_reactions(const Model& model,
                                              const std::optional<std::string>& name) {
  std::map<std::size_t, Expr> reactions;
  const Dynamics& dynamics = model.dynamics;
  if (!dynamics.contact_memory || name == "") return reactions;
  const Mechanics& mechanics = *dynamics.mechanics;
  Vector forces(mechanics.size(), model.constant(0));
  std::size_t row = dynamics.contact_memory->first_force;
  const auto add = [&](const std::string& own, const Vector& direction) {
    for (std::size_t i = 0; own == name.value_or(own) && i < forces.size(); ++i)
      forces[i] = expr::plus(forces[i], expr::times(direction[i], model.state(row)));
    ++row;
  };
  for (const Contact& contact : dynamics.contacts)
    add(contact.name, mechanics.gradient_of(contact.gap));
  for (const Friction& friction : dynamics.frictions) {
    for (const Expr slip : friction.slip)
      add(friction.name, expr::gradient(slip, mechanics.velocities));
  }
  for (const auto& [i, rate] : sparse(mechanics.mass_factor.solve(forces)))
    reactions.emplace(mechanics.moving_states[i], rate * model.arguments().last_step());
  return reactions;
}

}  // namespace stiction::study
