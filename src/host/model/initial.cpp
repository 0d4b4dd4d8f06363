#include "host/model/initial.hpp"

#include <algorithm>

namespace stiction::model {

void read_initial(Scope& scope, const std::optional<Field>& initial) {
  Model& model = scope.model();
  model.initial.resize(model.states.size(), model.constant(0));

  const std::size_t earlier_requirements = model.requirements.size();
  const std::vector<Entry> entries = initial ? scope.entries(*initial) : std::vector<Entry>();
  for (const Entry& entry : entries) {
    const std::size_t state = scope.state_index(entry.name, entry.value);
    model.initial[state] =
        scope.random_expression("initial " + entry.name, entry.value, on::dynamics, entry.locals);
  }

  for (std::size_t i = 0; i < model.states.size(); ++i) {
    model.initial[i] = scope.with_offset(model.states[i], model.initial[i]);
  }

  // Each round resolves the values that use only resolved ones.
  const auto is_resolved = [&](int state) {
    return !model.initial[static_cast<std::size_t>(state)].depends_on(on::state);
  };
  for (bool progress = true; progress;) {
    progress = false;
    for (Expr& value : model.initial) {
      const std::vector<int> used = expr::leaves({&value, 1}, expr::Op::State);
      if (used.empty() || !std::all_of(used.begin(), used.end(), is_resolved)) continue;
      value = model.at_start(value);
      progress = true;
    }
  }
  for (std::size_t i = earlier_requirements; i < model.requirements.size(); ++i) {
    model.requirements[i].holds = model.at_start(model.requirements[i].holds);
  }
  for (const Entry& entry : entries) {
    const Expr value = model.initial[scope.state_index(entry.name, entry.value)];
    if (value.depends_on(on::state)) {
      entry.value.fail(
          "the initial values use each other in a circle. Give one of them a value of its own.");
    }
    scope.require(
        is_finite(value), entry.value,
        "an initial value must be a finite number. Check its roots, logarithms and divisors.",
        value, Requirement::When::AtStart);
  }
}

}  // namespace stiction::model
