#include "host/model/model.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <stdexcept>

#include "host/expr/print.hpp"

namespace stiction::model {

using expr::Op;

std::vector<Expr> Model::state_vector() const {
  std::vector<Expr> all;
  for (std::size_t i = 0; i < symbols.states.size(); ++i) all.push_back(state(i));
  return all;
}

std::vector<double> Model::parameter_values() const {
  std::vector<double> values;
  for (const Parameter& parameter : symbols.parameters) values.push_back(parameter.value);
  return values;
}

std::vector<double> Model::median_draws() const {
  std::vector<double> draws;
  for (std::size_t i = 0; i < symbols.draws.size(); ++i) draws.insert(draws.end(), {0, 0.5});
  return draws;
}

std::size_t Model::filter_states() const {
  std::size_t count = 0;
  for (const Filter& filter : dynamics.filters) count += filter.initial.size();
  return count;
}

bool Model::is_random() const {
  return has_noise() || !symbols.draws.empty() ||
         std::ranges::any_of(dynamics.events, &Event::is_random);
}

bool Model::step_iterates() const {
  return stepping.stepper.is_implicit || !dynamics.constraints.empty() ||
         dynamics.contacts.size() + dynamics.frictions.size() > 1 ||
         dynamics.type == ModelType::RigidBodies ||
         std::ranges::any_of(dynamics.laws, [](const Law& law) { return !law.function.empty(); });
}

void Model::set_finest_grid(const Grid& grid) {
  symbols.parameters[static_cast<std::size_t>(stepping.late_step.index())].value =
      std::max(grid.step(grid.steps() - 1), grid.step(std::max<std::int64_t>(grid.steps() - 2, 0)));
  for (std::size_t i = 0; i < stepping.fixed_steps.size(); ++i) {
    symbols.parameters[static_cast<std::size_t>(stepping.fixed_steps[i].index())].value =
        grid.step(i == 0 ? 0 : grid.steps());
  }
}

Expr Model::guard(Requirement::When when) const {
  Expr all = constant(1);
  for (const Requirement& requirement : requirements) {
    if (requirement.when == when && requirement.needs_guard()) all = both(all, requirement.holds);
  }
  return all;
}

std::vector<Expr> Model::with_tracked_inputs(Expr value) const {
  std::vector<Expr> parts{value};
  std::set<int> seen;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    for (const int slot : expr::leaves({&parts[i], 1}, Op::Memory)) {
      if (seen.insert(slot / 2).second) {
        parts.push_back(observation.tracker_at(slot).input);
      }
    }
  }
  return parts;
}

Expr Model::without_extremes(Expr value) const {
  return expr::substitute({&value, 1}, [&](Expr node) -> std::optional<Expr> {
    if (node.op() != Op::Memory) return std::nullopt;
    const Tracker& tracker = observation.tracker_at(node.index());
    return tracker.kind == Tracker::Kind::Maximum ? without_extremes(tracker.input) : node;
  })[0];
}

bool Model::holds(Tracker::Kind kind, Expr value) const {
  const std::vector<int> slots = expr::leaves(with_tracked_inputs(value), Op::Memory);
  return std::any_of(slots.begin(), slots.end(),
                     [&](int slot) { return observation.tracker_at(slot).kind == kind; });
}

bool Model::is_event(Expr value) const {
  // A minimum is the negated maximum of the negated input.
  bool is_negated = false;
  while (value.op() == Op::Negate || value.op() == Op::Memory) {
    if (value.op() == Op::Negate) {
      is_negated = !is_negated;
      value = value.operand(0);
      continue;
    }
    const Tracker& tracker = observation.tracker_at(value.index());
    if (!tracker.picks_one_input()) return false;
    value = tracker.input;
  }
  return !is_negated && is_condition(value.op());
}

Expr Model::at_start(Expr expression) const {
  if (dynamics.initial.empty()) throw std::logic_error("the initial values are not known yet");
  return expr::at_point({expression}, dynamics.initial)[0];
}

std::string Model::formula(Expr expression, bool opens_root) const {
  return expr::print_formula(expression, [&](Expr node) -> std::string {
    const auto index = static_cast<std::size_t>(node.index());
    const auto label = symbols.labels.find(node.id());
    if (label != symbols.labels.end() && !(opens_root && node.same_as(expression)))
      return label->second;
    switch (node.op()) {
      case Op::Parameter:
        return symbols.parameters[index].name.empty()
                   ? fmt::format("{}", symbols.parameters[index].value)
                   : symbols.parameters[index].name;
      case Op::Record: return symbols.records[static_cast<std::size_t>(node.operand(1).value())];
      case Op::Filtered: return fmt::format("filter{}", index + 1);
      case Op::State: return symbols.states[index];
      case Op::Time: return "t";
      case Op::Draw: return index % 2 == 0 ? "normal(0, 1)" : "uniform(0, 1)";
      default: return expr::info(node.op()).arity == 0 ? "?" : "";
    }
  });
}

}  // namespace stiction::model
