#include "host/study/lyapunov.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "host/checks/differentiability.hpp"
#include "host/expr/derivative.hpp"
#include "host/model/equations.hpp"

namespace stiction::study {

using namespace model;

namespace {

// As s to -s or to 1 - s does: it neither stretches a perturbation, nor takes one from elsewhere.
bool only_switches(const Model& model, Expr value, const std::vector<bool>& is_noise) {
  return std::ranges::all_of(expr::leaves({&value, 1}, expr::Op::State), [&](int leaf) {
    const auto state = static_cast<std::size_t>(leaf);
    const Expr slope = expr::derivative(value, model.state(state));
    return is_noise[state] && (slope.is(0) || slope.is(1) || slope.is(-1));
  });
}

// A variable that only switches at random is a noise, such as a telegraph signal. A perturbation of
// it would stay, and hide a negative exponent.
std::vector<std::size_t> perturbed_variables(const Model& model) {
  std::vector<bool> is_noise;
  for (std::size_t i = 0; i < model.variables(); ++i)
    is_noise.push_back(model.dynamics.drift[i].is(0) && noise_on(model, i).empty());
  for (bool has_changed = true; std::exchange(has_changed, false);) {
    for (const Event& event : model.dynamics.events) {
      for (std::size_t k = 0; k < event.on.size(); ++k) {
        const bool stays = event.is_random() && only_switches(model, event.values[k], is_noise);
        if (stays || !is_noise[event.on[k]]) continue;
        is_noise[event.on[k]] = false;
        has_changed = true;
      }
    }
  }
  const bool has_others = std::ranges::count(is_noise, false) > 0;
  std::vector<std::size_t> variables;
  for (std::size_t i = 0; i < is_noise.size(); ++i) {
    if (!is_noise[i] || !has_others) variables.push_back(i);
  }
  return variables;
}

}  // namespace

Expr read_lyapunov(Scope& scope, Tracking& tracking, const Sweep& sweep, const Field& field,
                   double from) {
  const Model& model = scope.model();
  const Grid& grid = tracking.grid();
  if (!field.flag()) field.fail("this can only be true. To leave it out, remove the observable.");
  if (grid.first_at_or_after(from) >= grid.steps())
    field.fail("an exponent needs some time after the burn-in. Give a later end.");
  std::vector<std::size_t>& perturbed = scope.builder().observation().perturbed;
  perturbed = perturbed_variables(model);
  if (const auto jump = checks::jump_timed_by(model, grid, sweep, perturbed)) {
    field.fail(fmt::format(
        "the model has {}. A perturbation changes the time of that jump, which the Lyapunov "
        "exponent would miss. Smooth the jump, or remove this observable.",
        *jump));
  }
  if (std::ranges::any_of(model.dynamics.laws, &Law::can_stick)) {
    scope.builder().warn(
        "tangent-through-friction", {field.path()},
        "where a slip reverses, a step keeps or drops a perturbation by chance, so the exponent "
        "can be far too low at any step. If the slip reverses, use a smooth friction such as "
        "tanh(v/0.01) in the drift.");
  }
  return tracking.growth_rate(from);
}

}  // namespace stiction::study
