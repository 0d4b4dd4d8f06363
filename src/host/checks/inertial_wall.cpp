#include "host/checks/inertial_wall.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "host/expr/derivative.hpp"
#include "host/expr/evaluate.hpp"
#include "host/model/equations.hpp"
#include "host/support/text.hpp"

namespace stiction::checks {

using namespace model;

namespace {

// NaN if it depends on the path.
double fixed_value(const Model& model, Expr value) {
  return expr::evaluate(value, {.parameters = model.parameter_values()});
}

// The v of an equation dx = v*dt or dx = v/m*dt.
std::optional<std::size_t> velocity_of(const Model& model, std::size_t position) {
  const Expr drift = model.dynamics.drift[position];
  const std::vector<int> read = expr::leaves({&drift, 1}, expr::Op::State);
  if (read.size() != 1) return std::nullopt;
  const auto velocity = static_cast<std::size_t>(read[0]);
  if (velocity == position || !noise_on(model, position).empty()) return std::nullopt;
  // A speed that only events change is a self-propulsion, and has no inertia.
  if (!model.dynamics.events.empty() && model.dynamics.drift[velocity].is(0) &&
      noise_on(model, velocity).empty()) {
    return std::nullopt;
  }
  const Expr factor = expr::derivative(drift, model.state(velocity));
  if (!factor.depends_only_on(on::path) || fixed_value(model, factor) <= 0) return std::nullopt;
  return velocity;
}

bool has_free_position(const Model& model, std::size_t velocity) {
  for (std::size_t state = 0; state < model.dynamics.drift.size(); ++state) {
    if (velocity_of(model, state) == velocity && !has_law(model, state)) return true;
  }
  return false;
}

// A spring pulls on the velocity, and yields on both sides of its rest.
bool is_spring(const Model& model, const Law& law, std::size_t state, std::size_t velocity) {
  const std::vector<int> read = expr::leaves({&model.dynamics.drift[velocity], 1}, expr::Op::State);
  if (!std::ranges::binary_search(read, static_cast<int>(state))) return false;
  if (!law.lower || !law.upper) return !law.is_box;
  const double lower = fixed_value(model, *law.lower);
  const double upper = fixed_value(model, *law.upper);
  const bool is_one_sided = std::isinf(lower) != std::isinf(upper);
  const bool misses_rest = (lower >= 0 && upper > 0) || (upper <= 0 && lower < 0);
  return !is_one_sided && !misses_rest;
}

}  // namespace

void warn_of_wall_on_position(const Builder& builder) {
  const Model& model = builder.model();
  for (const Law& law : model.dynamics.laws) {
    if (!law.is_box && !law.projects) continue;
    for (const std::size_t state : law.on) {
      const auto velocity = velocity_of(model, state);
      if (!velocity || is_spring(model, law, state, *velocity) ||
          has_free_position(model, *velocity)) {
        continue;
      }
      builder.warn(
          "inertial-wall", {law.place.key},
          fmt::format("this wall holds {0}, but its velocity {1} is not stopped and does not "
                      "bounce. If {0} is the position of a mass, use a \"mechanical\" model, and "
                      "write the wall in its \"contacts\".",
                      quote(model.symbols.states[state]), quote(model.symbols.states[*velocity])));
      return;
    }
  }
}

}  // namespace stiction::checks
