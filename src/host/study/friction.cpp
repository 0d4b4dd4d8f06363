#include "host/study/friction.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "host/expr/derivative.hpp"
#include "host/expr/evaluate.hpp"
#include "host/expr/smoothness.hpp"
#include "host/support/text.hpp"

namespace stiction::study {

using namespace model;

namespace {

using expr::Op;

struct OffsetVariable {
  std::size_t state;
  Expr offset;
};

// Friction on -s is friction on s.
std::optional<OffsetVariable> as_offset_variable(const Model& model, Expr slip) {
  const std::vector<int> states = expr::leaves({&slip, 1}, Op::State);
  if (states.size() != 1 || expr::has_part({slip}, on::state, expr::may_jump)) return std::nullopt;
  const Expr variable = model.state(static_cast<std::size_t>(states[0]));
  const Expr slope = expr::derivative(slip, variable);
  if (!slope.is(1) && !slope.is(-1)) return std::nullopt;
  const Expr rest = expr::substitute({&slip, 1}, [&](Expr node) {
    return node.same_as(variable) ? std::optional(model.constant(0)) : std::nullopt;
  })[0];
  return OffsetVariable{static_cast<std::size_t>(states[0]),
                        slope.is(1) ? expr::minus(model.constant(0), rest) : rest};
}

bool reads_any(Expr value, const std::vector<std::size_t>& states) {
  return std::ranges::any_of(expr::leaves({&value, 1}, Op::State), [&](int state) {
    return std::ranges::count(states, static_cast<std::size_t>(state)) > 0;
  });
}

// The variance that white noise gives the slip in unit time.
Expr noise_on_slip(const Model& model, const Vector& slip) {
  Expr variance = model.constant(0);
  for (const SparseVector& column : model.dynamics.noise) {
    Vector variables;
    Vector sizes;
    for (const auto& [state, size] : column) {
      variables.push_back(model.state(state));
      sizes.push_back(size);
    }
    const Vector changes = expr::directional_derivative(slip, variables, sizes);
    variance = expr::plus(variance, expr::dot(changes, changes));
  }
  return variance;
}

}  // namespace

void each_turn(Scope& scope, const Field& field,
               const std::function<void(const Vector&, const Locals&)>& body) {
  if (!field.is_text()) return body(scope.expressions(field, on::dynamics), {});
  scope.each_expression(field, on::dynamics, {}, body);
}

Friction read_friction(Scope& scope, const Field& field, const std::string& sliding,
                       const Field& on, const Vector& slip, const Locals& locals) {
  const auto not_negative = [&](const Field& given, const std::string& key) {
    const Expr value = scope.expression(given, on::dynamics, locals);
    scope.builder().require(
        value >= 0.0, given.place(),
        fmt::format("the {} must not be negative, or the law is not monotone. Give 0 or more.",
                    key),
        value);
    return value;
  };
  for (std::size_t i = 0; i < slip.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      if (!slip[i].same_as(slip[j])) continue;
      on.fail(fmt::format("{} is listed twice. Keep one.", quote(scope.model().formula(slip[i]))));
    }
  }
  const Expr threshold = not_negative(field.at(sliding), sliding);
  Friction friction{
      .slip = slip, .sliding = threshold, .holding = threshold, .place = field.place()};
  const auto at_rest = field.find("static");
  if (!at_rest) return friction;
  friction.holding = call(Op::Max, threshold, not_negative(*at_rest, "static threshold"));
  return friction;
}

void warn_of_noise_at_rest(Builder& builder, const Field& field, const Friction& friction,
                           std::optional<Expr> rate_of_gap) {
  if (!friction.has_static()) return;
  Vector rates = friction.slip;
  if (rate_of_gap) rates.push_back(*rate_of_gap);
  // A filter's output is as rough as Brownian motion.
  const bool is_rough =
      std::ranges::any_of(rates, [](Expr own) { return own.depends_on(on::filters); });
  const Expr is_noisy =
      is_rough ? builder.model().constant(1) : noise_on_slip(builder.model(), rates) > 0.0;
  builder.warn_at_start(
      "static-under-noise", both(friction.holding > friction.sliding, is_noisy),
      field.at("static").place(),
      "white noise on the velocities leaves no time at rest, so the static threshold of {value} "
      "has no effect in the limit of small steps. Use filtered noise as a force, or remove "
      "\"static\".",
      friction.holding);
}

void require_linear_slip(const Model& model, const Field& on, const Vector& slip) {
  const Mechanics& mechanics = *model.dynamics.mechanics;
  const auto reads_velocity = [&](Expr value) { return reads_any(value, mechanics.moving_states); };
  for (const Expr component : slip) {
    const Vector slopes = expr::gradient(component, mechanics.velocities);
    const auto jumps = [&](Expr part) { return expr::may_jump(part) && reads_velocity(part); };
    if (!sparse(slopes).empty() && !std::ranges::any_of(slopes, reads_velocity) &&
        !std::ranges::any_of(expr::postorder({&component, 1}), jumps)) {
      continue;
    }
    on.fail(fmt::format("{} is not linear in the velocities. Give a slip such as b_dot - a_dot.",
                        quote(model.formula(component))));
  }
}

void add_friction_law(Scope& scope, const Field& on, Friction friction) {
  const Model& model = scope.model();
  std::vector<std::size_t> states;
  Vector offsets;
  for (const Expr slip : friction.slip) {
    const auto own = as_offset_variable(model, slip);
    if (!own || std::ranges::count(states, own->state) > 0) break;
    states.push_back(own->state);
    offsets.push_back(own->offset);
  }
  if (states.size() == friction.slip.size()) {
    Law law = friction_law(states, offsets, friction.sliding, friction.holding,
                           scope.builder().epsilon());
    law.name = std::move(friction.name);
    law.description = std::move(friction.description);
    law.place = std::move(friction.place);
    return scope.builder().laws().push_back(std::move(law));
  }
  if (!model.dynamics.mechanics) {
    on.fail(fmt::format(
        "{} is not a variable plus an offset, such as v - belt. For a slip that is linear in "
        "several velocities, use a \"mechanical\" model.",
        quote(model.formula(friction.slip[states.size()]))));
  }
  require_linear_slip(model, on, friction.slip);
  scope.builder().add_friction(std::move(friction));
}

void couple_friction_if_needed(Builder& builder) {
  const Model& model = builder.model();
  if (!model.dynamics.mechanics) return;
  const Mechanics& mechanics = *model.dynamics.mechanics;
  const std::vector<double> parameters = model.parameter_values();
  const auto mass_of = [&](std::size_t state) {
    const std::size_t own = state - mechanics.size();
    return expr::evaluate(mechanics.mass.at(own, own), {.parameters = parameters});
  };
  std::set<std::size_t> rubbed;
  bool is_needed = model.dynamics.needs_moreau();
  for (const Law& law : model.dynamics.laws) {
    if (!law.friction || !mechanics.are_velocities(law.on)) continue;
    for (const std::size_t state : law.on) {
      is_needed = is_needed || !rubbed.insert(state).second ||
                  mechanics.mass.row(state - mechanics.size()).size() > 1 ||
                  std::abs(mass_of(state) - mass_of(law.on[0])) > 0;
    }
  }
  if (is_needed) builder.couple_friction_laws();
}

}  // namespace stiction::study
