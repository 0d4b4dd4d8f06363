#include "host/checks/condition_at_gap.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "host/expr/evaluate.hpp"
#include "host/support/text.hpp"

namespace stiction::checks {
namespace {

using namespace model;

// The comparisons of coordinates that need hold at one grid point only.
Vector watched_comparisons(const Model& model) {
  const Observation& observation = model.observation;
  Vector roots;
  if (observation.stop) roots.push_back(*observation.stop);
  for (const Tracker& tracker : observation.trackers) {
    if (tracker.kind == Tracker::Kind::Maximum || tracker.kind == Tracker::Kind::FirstTime)
      roots.push_back(tracker.input);
  }
  for (const Observable& observable : observation.observables) {
    if (observable.value.depends_on(on::history)) roots.push_back(observable.value);
  }
  for (const Event& event : model.dynamics.events) {
    if (event.trigger == Event::Trigger::When) roots.push_back(event.cause);
  }
  Vector comparisons;
  for (const Expr part : expr::postorder(roots)) {
    if (part.op() != expr::Op::Less && part.op() != expr::Op::LessEqual) continue;
    const Expr now = model.without_extremes(part);
    const std::vector<int> states = expr::leaves({&now, 1}, expr::Op::State);
    if (!states.empty() &&
        static_cast<std::size_t>(states.back()) < model.dynamics.mechanics->size())
      comparisons.push_back(now);
  }
  return comparisons;
}

// Just before and just behind the wall, on the way to it from the states in `at`.
std::array<std::vector<double>, 2> sides_of_wall(const Model& model, Expr gap, expr::Inputs at) {
  constexpr int newton_passes = 8;
  constexpr double share_of_way = 1e-3;
  Vector terms = model.dynamics.mechanics->gradient_of(gap);
  const std::size_t n = terms.size();
  terms.push_back(expr::dot(terms, terms));
  terms.push_back(gap);
  expr::Program program(terms);
  const double reach = std::max(share_of_way * std::abs(program(at)[n + 1]), 1e-12);
  const std::vector<double> start(at.states.begin(), at.states.end());
  const auto with_gap = [&](double wanted) {
    std::vector<double> states = start;
    at.states = states;
    for (int pass = 0; pass < newton_passes; ++pass) {
      const std::span<const double> values = program(at);
      for (std::size_t i = 0; i < n; ++i)
        states[i] += (wanted - values[n + 1]) * values[i] / values[n];
    }
    return states;
  };
  return {with_gap(reach), with_gap(-reach)};
}

}  // namespace

void warn_of_condition_at_gap(const Builder& builder, double start_time) {
  const Model& model = builder.model();
  if (model.dynamics.contacts.empty()) return;
  expr::Program comparisons(watched_comparisons(model));
  if (comparisons.size() == 0) return;
  const std::vector<double> parameters = model.parameter_values();
  const std::vector<double> draws = model.median_draws();
  expr::Inputs at{.parameters = parameters, .time = start_time, .draws = draws};
  expr::Program initial(model.dynamics.initial);
  at.states = initial(at);
  const auto truths_at = [&](const std::vector<double>& states) {
    expr::Inputs there = at;
    there.states = states;
    const std::span<const double> truths = comparisons(there);
    return std::vector(truths.begin(), truths.end());
  };
  for (const Contact& contact : model.dynamics.contacts) {
    if (contact.restitution.is(0)) continue;
    const auto [before, behind] = sides_of_wall(model, contact.gap, at);
    if (truths_at(before) == truths_at(behind)) continue;
    return builder.warn(
        "odd-condition", {contact.place.key},
        fmt::format(
            R"(a condition turns true where this gap closes. A body bounces within a step, so )"
            R"(it misses impacts at any step size. Write "impacts({}) >= 1"{}.)",
            contact.name.empty() ? "name" : printable(contact.name),
            contact.name.empty() ? R"(, and give the contact that "name")" : ""));
  }
}

}  // namespace stiction::checks
