#include "host/schemes/runge_kutta.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "host/expr/smoothness.hpp"
#include "host/model/equations.hpp"
#include "host/schemes/stage_equations.hpp"
#include "host/support/text.hpp"

namespace stiction::schemes {

using namespace model;

namespace {

using expr::Op;

// Replaces each largest expression of time without state by an argument, and gives those.
Vector take_out_signals(const Model& model, Vector& drift) {
  Vector signals;
  std::unordered_map<std::uint32_t, std::size_t> numbers;
  drift = expr::substitute(drift, [&](Expr node) -> std::optional<Expr> {
    if (!node.depends_on(on::time)) return node;
    if (node.depends_on(on::state)) return std::nullopt;
    const auto [entry, is_new] = numbers.try_emplace(node.id(), signals.size());
    if (is_new) signals.push_back(node);
    return model.arguments().first(signals.size())[entry->second];
  });
  return signals;
}

// Stage by stage. Those at the step's end are arguments.
Vector stage_signals(const Model& model, const Tableau& tableau, const Vector& signals) {
  Vector all;
  for (std::size_t stage = 0; stage < tableau.stages(); ++stage) {
    const double part = tableau.node(stage);
    Vector shifted = expr::substitute(signals, [&](Expr node) -> std::optional<Expr> {
      if (part == 0 || !node.depends_on(on::time)) return node;
      return node.op() == Op::Time ? std::optional(node + part * model.step_size()) : std::nullopt;
    });
    if (part == 1) shifted = model.arguments().first(signals.size()).all();
    all.insert(all.end(), shifted.begin(), shifted.end());
  }
  return all;
}

// What kernel::Stages needs, and the routine that takes the step.
void add_runge_kutta(const Model& model, const Place& place, const Tableau& tableau,
                     Stepper& stepper) {
  Vector drift = drift_in(model, Calculus::Ito);
  const Vector signals = take_out_signals(model, drift);
  Vector entries;
  bool reaches_end = false;
  for (std::size_t stage = 0; stage < tableau.stages(); ++stage) {
    for (const double entry : tableau.a[stage]) entries.push_back(model.constant(entry));
    reaches_end = reaches_end || tableau.node(stage) == 1;
  }
  for (const double weight : tableau.b) entries.push_back(model.constant(weight));
  stepper.define("stages", tableau.stages());
  stepper.define("signals", signals.size());
  stepper.routines = {{"tableau", entries},
                      {"end_signals", reaches_end ? signals : Vector()},
                      {"stage_signals", stage_signals(model, tableau, signals)}};
  if (tableau.is_explicit()) {
    stepper.kernel = scheme_kernel("explicit_runge_kutta", "ExplicitRungeKutta");
    stepper.routines.push_back({"drift", drift});
  } else {
    stepper.kernel = scheme_kernel("implicit_runge_kutta", "ImplicitRungeKutta");
    stepper.is_implicit = true;
    add_stage_equations(model, place, drift, signals.size(), tableau.stages(), stepper);
  }
}

}  // namespace

void require_plain_equations(const Model& model, const std::string& scheme, const Place& place) {
  const char* others = model.dynamics.mechanics ? "variational-euler, baoab or implicit-euler"
                                                : "heun, euler or implicit-euler";
  if (model.has_noise()) {
    throw InputError(
        place,
        fmt::format(
            "{} is for models without noise, and this one has {}. Remove the noise, or use {}.",
            scheme,
            model.symbols.noises.empty() ? "an input of filtered noise"
                                         : "the noise " + printable(model.symbols.noises[0]),
            others));
  }
  if (!model.dynamics.laws.empty()) {
    throw InputError(place,
                     fmt::format("{} is for models without laws, and this one has {}. A law is "
                                 "applied once a step, which would reduce the method's order. Use "
                                 "{}, or write a smooth law as part of the equations.",
                                 scheme, quote(model.dynamics.laws[0].description), others));
  }
}

void prepare_implicit_euler(const Request& request, Stepper& stepper) {
  if (has_part(request.model().dynamics.drift, on::state, expr::may_jump)) {
    request.builder.warn(
        "discontinuous-drift",
        "the drift has a comparison, a sign or a floor of the state. Where that makes it jump, a "
        "step of implicit-euler may have no solution, and its path fails. Write a jump as friction "
        "or a graph.");
  }
  add_runge_kutta(request.model(), request.place, named_tableau(stepper.name), stepper);
}

void prepare_runge_kutta(const Request& request, Stepper& stepper) {
  const Model& model = request.model();
  if (has_part(model.dynamics.drift, on::state | on::time, expr::may_jump)) {
    request.builder.warn("reduced-order",
                         fmt::format("the equations have a comparison, a sign or a floor. Where "
                                     "that makes them jump, {} has "
                                     "order 1 at best. Measure it with \"stiction converge\".",
                                     stepper.name));
  }
  add_runge_kutta(model, request.place,
                  request.options.tableau ? *request.options.tableau : named_tableau(stepper.name),
                  stepper);
}

}  // namespace stiction::schemes
