#include "host/commands/rare/settings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "host/commands/rare/score_check.hpp"
#include "host/model/equations.hpp"
#include "host/study/observables.hpp"
#include "host/support/limits.hpp"

namespace stiction::commands {
namespace {

using namespace model;
using Halves = std::array<std::int64_t, 2>;

RareSettings rare_values_of(const study::Field& section) {
  RareSettings settings;
  if (const auto error = section.find("relative_error")) {
    settings.relative_error = error->number();
    if (!(settings.relative_error > 0 && settings.relative_error < 1)) {
      error->fail(fmt::format("{} is not a share of the answer. Give 0.05 for 5%.",
                              settings.relative_error));
    }
  }
  if (const auto work = section.find("max_work")) {
    settings.most_work = work->number();
    if (!(work->number() > 0))
      work->fail(fmt::format("{} is not possible. Give a positive number.", work->number()));
  }
  if (const auto replicas = section.find("replicas"))
    settings.first_replicas = replicas->count(2, limits::replicas);
  if (const auto restart = section.find("restart")) settings.restarts = restart->flag();
  return settings;
}

// Any score gives an unbiased answer, so one that does not exist is simply the lowest.
Expr with_finite_range(const study::Draft& draft, Expr score) {
  const Expr greatest = draft.builder.model().constant(draft.study.precision == Precision::Single
                                                           ? std::numeric_limits<float>::max()
                                                           : std::numeric_limits<double>::max());
  return choose(score > -greatest, choose(score < greatest, score, greatest), -greatest);
}

Halves halves_for_rate(const study::Draft& draft) {
  const Grid& grid = draft.timing.grid;
  const auto burn_in = draft.study.source.at("time").find("burn_in");
  const std::int64_t first =
      burn_in ? grid.first_at_or_after(draft.timing.burn_in) : grid.steps() / 2;
  if (burn_in && first == grid.steps())
    burn_in->fail("this leaves no time in which to count a rate. Give an earlier time.");
  return {first, (first + grid.steps()) / 2};
}

// All that acts on a path after its start.
std::vector<Expr> terms_of_run(const Model& model, Expr stop) {
  std::vector<Expr> terms = coefficients_of(model);
  std::ranges::copy(model.with_tracked_inputs(stop), std::back_inserter(terms));
  for (const Event& event : model.dynamics.events) {
    terms.push_back(event.cause);
    std::ranges::copy(event.values, std::back_inserter(terms));
  }
  for (const Filter& filter : model.dynamics.filters)
    std::ranges::copy(filter.next, std::back_inserter(terms));
  for (const Spring& spring : model.dynamics.springs())
    std::ranges::copy(spring.terms, std::back_inserter(terms));
  for (const Contact& contact : model.dynamics.contacts) terms.push_back(contact.gap);
  return terms;
}

void warn_of_looking_ahead(const study::Draft& draft, Expr target) {
  const Observation& observation = draft.builder.model().observation;
  if (target.depends_on(on::time)) return;
  for (const int slot : expr::leaves({&target, 1}, expr::Op::Memory)) {
    const Tracker& used = observation.tracker_at(slot);
    if (used.kind != Tracker::Kind::Snapshot || used.window < 0) continue;
    draft.builder.warn(
        "look-ahead", {"rare.target"},
        fmt::format(
            R"(before t = {0}, at(..., {0}) gives the current value, and the target is tested )"
            R"(at every step. To test it only from then on, add "and t >= {0}".)",
            observation.windows[static_cast<std::size_t>(used.window)]));
  }
}

void warn_of_changing_rate(const study::Draft& draft, Expr stop) {
  const Model& model = draft.builder.model();
  const std::vector<Expr> terms = terms_of_run(model, stop);
  const bool tracks_time =
      std::ranges::any_of(expr::leaves(terms, expr::Op::Memory), [&](int slot) {
        const Tracker& used = model.observation.tracker_at(slot);
        return used.window != Tracker::always_open || used.kind == Tracker::Kind::FirstTime;
      });
  if (!tracks_time && expr::leaves(terms, expr::Op::Time).empty()) return;
  draft.builder.warn(
      "not-steady", {"rare.restart"},
      fmt::format(
          R"(the model, the target or "stop" depends on the time, and a path that restarts does not )"
          R"(go back in time. So the rate is an average over the time that counts, and its inverse )"
          R"(need not be a mean time. For the probability by the end, remove "restart".{})",
          tracks_time ? R"( An observable begins at "burn_in", unless its "from" is the start.)"
                      : ""));
}

}  // namespace

void check_rare_values(const study::Field& section) { rare_values_of(section); }

RareSettings read_rare_settings(const study::Study& study) {
  const study::Field& root = study.source;
  const auto section = root.find("rare");
  if (!section || !section->find("target") || !section->find("score")) {
    section.value_or(root).fail(
        R"("rare" needs a target, and a score that rises towards it. Give both, as in )"
        R"("rare": {"target": "x >= 10", "score": "x"}.)");
  }
  if (study.sweep.size() > limits::estimated_points) {
    root.fail(fmt::format(
        "\"rare\" resamples each sweep point apart, and there are more than the limit of {}. Sweep "
        "fewer values.",
        limits::estimated_points));
  }
  if (const auto pool = root.find("pool"); pool && study.sweep.is_pooled()) {
    pool->fail(
        R"("rare" works on each record apart. Remove "pool", and average their probabilities.)");
  }
  return rare_values_of(*section);
}

void check_rare_expressions(const study::Draft& draft) {
  const study::Field section = draft.study.source.at("rare");
  if (const auto target = section.find("target")) read_condition(draft, *target);
  if (const auto score = section.find("score"))
    draft.scope.expression(*score, on::anything_observed);
}

void observe_particles(const study::Draft& draft) {
  const study::Field section = draft.study.source.at("rare");
  const Model& model = draft.builder.model();
  const Expr target = read_condition(draft, section.at("target"));
  const Expr score = draft.scope.expression(section.at("score"), on::anything_observed);
  if (!model.is_random()) {
    section.fail(R"(nothing in this model is random, so all its paths are the same. Use "run".)");
  }
  warn_of_blind_score(draft, target, score);
  warn_of_looking_ahead(draft, target);

  Tracking& tracking = draft.tracking;
  Observation& observation = draft.builder.observation();
  const Expr zero = model.constant(0);
  const Expr holds = is_condition(target.op()) ? target : negation(equal(target, zero));
  const Expr arrives = observation.stop ? tracking.maximum(holds, draft.timing.grid.start()) > 0.0
                                        : model.constant(1);
  const Expr stop = observation.stop ? either(holds, *observation.stop) : holds;
  const bool restarts = rare_values_of(section).restarts;
  if (restarts) warn_of_changing_rate(draft, stop);
  observation.stop = stop;
  observation.is_resampled = true;
  observation.observables = {
      {"score", with_finite_range(draft, tracking.as_reported(score))},
      {"arrives", arrives},
      {"clock", restarts ? tracking.as_reported(model.graph->leaf(expr::Op::Time)) : zero},
      {"fallbacks", model.counts_fallbacks() ? tracking.fallbacks() : zero}};
  draft.command_data = restarts ? halves_for_rate(draft) : Halves{0, 0};
}

bool keeps_its_draws(const Model& model) {
  const Dynamics& dynamics = model.dynamics;
  std::vector<Expr> kept = terms_of_run(model, model.observation.stop.value_or(model.constant(0)));
  for (std::size_t i = 0; i < dynamics.drift.size(); ++i) {
    const auto sets_it = [i](const Event& event) { return std::ranges::count(event.on, i) > 0; };
    if (dynamics.drift[i].is(0) && noise_on(model, i).empty() &&
        std::ranges::none_of(dynamics.events, sets_it))
      kept.push_back(dynamics.initial[i]);
  }
  return std::ranges::any_of(kept, [](Expr term) { return term.depends_on(on::chance); });
}

Halves counted_halves(const Variant& variant) {
  return std::any_cast<Halves>(variant.command_data);
}

}  // namespace stiction::commands
