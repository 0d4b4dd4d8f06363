#include "host/study/initial.hpp"

#include <algorithm>
#include <utility>

namespace stiction::study {

using namespace model;

void read_initial(ModelReader& reader, const std::optional<Field>& initial, Vector defaults) {
  Scope& scope = reader.scope;
  const Model& model = scope.model();
  Vector values = std::move(defaults);
  const std::vector<Entry> entries = initial ? scope.entries(*initial) : std::vector<Entry>();
  for (const Entry& entry : entries) {
    const std::size_t state = scope.state_index(entry.name, entry.value);
    values[state] =
        reader.draws.expression("initial " + entry.name, entry.value, on::dynamics, entry.locals);
  }

  for (std::size_t i = 0; i < model.symbols.states.size(); ++i) {
    values[i] = reader.perturbations.perturbed(model.symbols.states[i], values[i]);
  }

  // Each round resolves the values that use only resolved ones.
  const auto is_resolved = [&](int state) {
    return !values[static_cast<std::size_t>(state)].depends_on(on::state);
  };
  for (bool progress = true; progress;) {
    progress = false;
    for (Expr& value : values) {
      const std::vector<int> used = expr::leaves({&value, 1}, expr::Op::State);
      if (used.empty() || !std::all_of(used.begin(), used.end(), is_resolved)) continue;
      value = expr::at_point({value}, values)[0];
      progress = true;
    }
  }
  scope.builder().set_initial(values);
  for (const Entry& entry : entries) {
    const Expr value = values[scope.state_index(entry.name, entry.value)];
    if (value.depends_on(on::state)) {
      entry.value.fail(
          "the initial values use each other in a circle. Give one of them a value of its own.");
    }
    scope.builder().require(
        is_finite(value), entry.value.place(),
        "an initial value must be a finite number. Check its roots, logarithms and divisors.",
        value, Requirement::When::AtStart);
  }
}

}  // namespace stiction::study
