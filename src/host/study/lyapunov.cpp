#include "host/study/lyapunov.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "host/checks/differentiability.hpp"
#include "host/model/equations.hpp"

namespace stiction::study {

using namespace model;

namespace {

// A variable that only jumps at random, by no other kind of variable, is a noise such as a
// telegraph signal. A perturbation of it would stay, and hide a negative exponent.
std::vector<std::size_t> perturbed_variables(const Model& model) {
  std::vector<bool> is_noise;
  for (std::size_t i = 0; i < model.variables(); ++i)
    is_noise.push_back(model.dynamics.drift[i].is(0) && noise_on(model, i).empty());
  for (bool has_changed = true; std::exchange(has_changed, false);) {
    for (const Event& event : model.dynamics.events) {
      for (std::size_t k = 0; k < event.on.size(); ++k) {
        const bool stays = event.is_random() &&
                           std::ranges::all_of(expr::leaves({&event.values[k], 1}, expr::Op::State),
                                               [&](int state) {
                                                 return is_noise[static_cast<std::size_t>(state)];
                                               });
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
  return tracking.growth_rate(from);
}

}  // namespace stiction::study
