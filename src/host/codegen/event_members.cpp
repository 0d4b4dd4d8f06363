#include "host/codegen/event_members.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "host/codegen/members.hpp"
#include "host/model/constraint_frame.hpp"

namespace stiction::codegen {
namespace {

using model::Event;
using model::Model;

model::Vector at_middle_of_step(const Model& model, const model::Vector& values) {
  return expr::substitute(values, [&](expr::Expr node) {
    return node.op() == expr::Op::Time ? std::optional(node + 0.5 * model.step_size())
                                       : std::nullopt;
  });
}

// A rate of the time since a firing must see the time that the firing saw, or that would be
// negative.
std::string rate_members(const Model& model, const model::Vector& rates,
                         FunctionPrinter& function) {
  std::set<int> stamped;  // variables
  for (const Event& event : model.dynamics.events) {
    for (std::size_t k = 0; k < event.on.size(); ++k) {
      if (!expr::leaves({&event.values[k], 1}, expr::Op::Time).empty())
        stamped.insert(static_cast<int>(event.on[k]));
    }
  }
  model::Vector early = at_middle_of_step(model, rates);
  model::Vector late;
  model::KernelIndices places;
  for (std::size_t i = 0; i < rates.size(); ++i) {
    const auto is_stamped = [&](int state) { return stamped.contains(state); };
    if (std::ranges::none_of(expr::leaves({&rates[i], 1}, expr::Op::State), is_stamped)) continue;
    places.values.push_back(i);
    late.push_back(rates[i]);
    early[i] = model.constant(0);
  }
  const std::string members =
      member("LateRates", places) + function("rate", early, Runs::EveryStep);
  return members + (late.empty() ? "" : function("late_rate", late, Runs::EveryStep));
}

// The state, with what must follow a jump of the other variables: velocities are tangent to the
// surface, a contact that has opened is not held, and a slip that has begun is not stuck.
model::Vector followed_state(const Model& model) {
  constexpr double rounding = 1e-6;
  const model::Dynamics& dynamics = model.dynamics;
  model::Vector state = model.state_vector();
  if (!dynamics.constraints.empty() && dynamics.mechanics) {
    const model::Vector tangent =
        model::ConstraintFrame(model, metric_of(model)).tangent(dynamics.mechanics->velocities);
    std::ranges::copy(tangent, state.begin() + std::ssize(tangent));
  }
  if (!dynamics.contact_memory) return state;
  for (std::size_t i = 0; i < dynamics.contacts.size(); ++i) {
    const expr::Expr gap = dynamics.contacts[i].gap;
    expr::Expr& streak = state[dynamics.contact_memory->first_streak + i];
    streak = choose(gap > rounding * model::size_of_terms(gap), model.constant(0), streak);
  }
  for (std::size_t i = 0; i < dynamics.frictions.size(); ++i) {
    expr::Expr& stuck = state[dynamics.contact_memory->first_stuck + i];
    stuck = choose(is_at_rest(dynamics.frictions[i], rounding), stuck, model.constant(0));
  }
  return state;
}

std::string confinement(const Model& model, const std::vector<std::string>& laws,
                        FunctionPrinter& function) {
  const model::Dynamics& dynamics = model.dynamics;
  std::vector<std::string> walls;
  model::KernelIndices guessed;
  for (std::size_t k = 0; k < laws.size(); ++k) {
    const model::Law& law = dynamics.laws[k];
    if (!law.function.empty()) guessed.values.push_back(law.on[0]);
    if (law.lower || law.upper || law.projects || !law.faces.empty() || !law.function.empty())
      walls.push_back(laws[k]);
  }
  const bool is_confined =
      !walls.empty() || !dynamics.constraints.empty() || dynamics.contact_memory;
  std::string members = member("is_confined", is_confined) + list_of("Walls", walls) +
                        member("Guessed", guessed) +
                        member("observes_laws", model.observation.observes_laws);
  if (!is_confined) return members;
  members += member("constrained", dynamics.constraints.empty() ? 0 : moved_states(model));
  if (!dynamics.constraints.empty()) {
    members +=
        function("towards_surface", model::ConstraintFrame(model, metric_of(model)).newton_step(),
                 Runs::AtFirings);
  }
  return members + function("follow", followed_state(model), Runs::AtFirings);
}

}  // namespace

std::string event_structs(const Model& model, const std::vector<std::string>& laws,
                          FunctionPrinter& function) {
  const std::vector<Event>& events = model.dynamics.events;
  const std::vector<std::size_t>& places = function.layout().tracker_places;
  std::array<std::vector<std::string>, 3> names;  // by trigger
  std::array<model::Vector, 3> causes;
  std::string text;
  for (std::size_t index = 0; index < events.size(); ++index) {
    const Event& event = events[index];
    const auto trigger = static_cast<std::size_t>(event.trigger);
    const std::size_t place = event.trigger == Event::Trigger::Every ? function.cell_of(event.cause)
                                                                     : causes.at(trigger).size();
    causes.at(trigger).push_back(event.cause);
    const bool has_gaussian = std::ranges::any_of(expr::leaves(event.values, expr::Op::Argument),
                                                  [](int leaf) { return leaf % 2 == 0; });
    std::string members =
        member("has_gaussian", has_gaussian) + member("index", index) + member("place", place) +
        member("count", places[event.count]) + member("clock", places[event.clock]) +
        member("has_rate", event.trigger == Event::Trigger::Rate) + member("draws", event.draws) +
        member("On", model::KernelIndices{event.on});
    if (!event.on.empty()) members += function("values", event.values, Runs::AtFirings);
    text +=
        generated_struct(names.at(trigger).emplace_back(fmt::format("Event{}", index)), members);
  }
  const auto& [conditions, rates, periods] = causes;
  std::string members = list_of("OnCondition", names[0]) + list_of("AtRate", names[1]) +
                        list_of("Periodic", names[2]) + member("conditions", conditions.size()) +
                        member("rates", rates.size()) +
                        member("checks_rates", !std::ranges::all_of(rates, [](expr::Expr rate) {
                                 return rate.depends_only_on(expr::on::point);
                               }));
  if (!conditions.empty()) members += function("test", conditions, Runs::EveryStep);
  if (!rates.empty()) members += rate_members(model, rates, function);
  return text + generated_struct("EventTable", members + confinement(model, laws, function));
}

}  // namespace stiction::codegen
