#include "host/commands/converge/settings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "host/schemes/request.hpp"
#include "host/study/scheme.hpp"
#include "host/study/timing.hpp"
#include "host/support/limits.hpp"
#include "host/support/text.hpp"

namespace stiction::commands {
namespace {

using namespace model;
using expr::Op;
using Against = Convergence::Against;

void read_reference(study::Scope& scope, const study::Field& reference, std::int64_t last_steps,
                    Convergence& convergence) {
  reference.allow_only({"steps", "scheme"});
  const study::Field field = reference.at("steps");
  const std::int64_t steps = field.as_count(scope.number(field), 1, limits::steps);
  if (steps % last_steps != 0) {
    field.fail(
        fmt::format("the reference's grid must contain every level's, and the last level has {} "
                    "steps. Give a multiple of that, such as {}, or fewer \"levels\".",
                    last_steps, 8 * last_steps));
  }
  convergence.against = Against::Reference;
  convergence.finest_ratio = steps / last_steps;
  if (const auto scheme = reference.find("scheme")) {
    convergence.finest = read_scheme(scope, scheme, reference);
  }
  if (convergence.finest_ratio < 8 &&
      convergence.finest.name == scope.model().stepping.stepper.name) {
    scope.builder().warn(
        "coarse-reference",
        fmt::format("the reference is too near the last level: the finer levels share its error, "
                    "and the order comes out too high. Give it {} steps or more.",
                    8 * last_steps));
  }
}

// Whether the exact solution of the `known` variables is enough to work out `value`.
bool follows_from(const Model& model, const std::vector<bool>& known, Expr value) {
  const std::vector<Expr> parts = model.with_tracked_inputs(value);
  const std::vector<int> states = expr::leaves(parts, Op::State);
  return expr::leaves(parts, Op::Argument).empty() &&
         std::all_of(states.begin(), states.end(),
                     [&](int state) { return known[static_cast<std::size_t>(state)]; });
}

// A start at 0 has no size against which to judge its rounding, so a later value lends one.
Expr later_size(const Model& model, Expr solution) {
  const Expr span = 0.37 * model.stepping.duration;
  const Expr size = call(Op::Abs, expr::substitute({&solution, 1}, [&](Expr node) {
                           if (node.op() == Op::Argument)
                             return std::optional(call(Op::Sqrt, span));
                           return node.op() == Op::Time ? std::optional(node + span) : std::nullopt;
                         })[0]);
  // Growth must not excuse a wrong start.
  return choose(size < model.constant(1), size, model.constant(1));
}

std::vector<bool> read_exact(study::Scope& scope, const study::Field& exact,
                             Convergence& convergence) {
  const Model& model = scope.model();
  if (model.observation.stop) {
    exact.fail(
        "an exact solution does not stop when a path does. Remove \"stop\", or compare with a "
        "\"reference\".");
  }
  if (!model.dynamics.events.empty() || !model.observation.perturbed.empty())
    exact.fail(
        R"(an exact solution has no events and no Lyapunov exponent. Compare with a "reference".)");
  std::vector<Expr> solution(model.symbols.states.size(), model.constant(0));
  std::vector<bool> known(model.symbols.states.size(), false);
  for (study::Entry& entry : scope.entries(exact)) {
    const std::size_t state = scope.state_index(entry.name, entry.value);
    for (std::size_t j = 0; j < model.symbols.noises.size(); ++j) {
      // A mechanical model's own noises have no names that could be typed, and go by their places.
      const bool is_named = expr::is_name(model.symbols.noises[j]);
      entry.locals.insert({is_named ? model.symbols.noises[j].substr(1) : fmt::format("W{}", j + 1),
                           {model.arguments().brownian_motion(j)}});
      if (!is_named && model.symbols.noises.size() == 1)
        entry.locals["W"] = {model.arguments().brownian_motion(j)};
    }
    const Expr value =
        scope.expression(entry.value, on::path | on::time | on::arguments, entry.locals);
    solution[state] = value;
    known[state] = true;
    const Expr start = expr::substitute({&value, 1}, [&](Expr node) {
      return node.op() == Op::Argument ? std::optional(model.constant(0)) : std::nullopt;
    })[0];
    const Expr size = call(Op::Abs, start) + later_size(model, value);
    scope.builder().recommend(
        {"exact-start",
         {call(Op::Abs, start - model.dynamics.initial[state]) <= 1e-9 * size, entry.value.place(),
          "the exact solution does not start at the initial value, so the "
          "errors cannot vanish. Make it agree with \"initial\".",
          start, Requirement::When::AtStart}});
  }
  if (std::count(known.begin(), known.end(), true) == 0) {
    exact.fail("no variable is given. Write {\"x\": \"an expression in t and W\"}.");
  }
  convergence.against = Against::Exact;
  convergence.finest = {
      "exact", schemes::scheme_kernel("exact", "Exact"), {{"solution", solution}}};
  return known;
}

void read_compared(study::Scope& scope, Tracking& tracking, const std::optional<study::Field>& on,
                   const std::vector<bool>& known, Convergence& convergence) {
  const Model& model = scope.model();
  std::vector<Expr> values;
  if (on) values = scope.expressions(*on, on::anything_observed);
  for (std::size_t i = 0; !on && i < model.shown_states(); ++i) {
    if (known[i]) values.push_back(model.state(i));
  }
  if (on && values.size() > limits::observables) {
    on->fail(fmt::format("there are more values than the limit of {}. Compare fewer.",
                         limits::observables));
  }
  for (const Expr value : values) {
    if (on && convergence.against == Against::Exact && !follows_from(model, known, value)) {
      on->fail(
          "this uses what \"exact\" does not give. Add those variables to \"exact\", or compare "
          "fewer.");
    }
    convergence.compared_names.push_back(
        value.depends_on(on::history) && on ? on->json_text() : model.formula(value));
    convergence.compared.push_back(tracking.as_reported(value));
  }
}

}  // namespace

bool follows_the_path(const Model& model, Expr value) {
  const std::vector<int> slots = expr::leaves({&value, 1}, Op::Memory);
  return std::any_of(slots.begin(), slots.end(), [&](int slot) {
    const Tracker::Kind kind = model.observation.tracker_at(slot).kind;
    return kind != Tracker::Kind::Snapshot && kind != Tracker::Kind::Clock;
  });
}

void read_convergence(const study::Draft& draft) {
  study::Scope& scope = draft.scope;
  const Grid& grid = draft.timing.grid;
  const study::Field& study = draft.study.source;
  const Model& model = scope.model();
  const auto settings = study.find("converge");
  const auto find = [&](const std::string& key) {
    return settings ? settings->find(key) : std::nullopt;
  };
  const study::Field place = settings ? *settings : study.at("time");

  Convergence convergence;
  convergence.finest = model.stepping.stepper;
  if (const auto levels = find("levels")) {
    convergence.levels = static_cast<int>(levels->count(1, limits::levels));
  }
  if (const auto moment = find("p")) {
    convergence.moment = moment->number();
    if (convergence.moment <= 0 || convergence.moment > 16) {
      moment->fail(fmt::format("{} is not possible here. Give a moment above 0 and up to 16.",
                               convergence.moment));
    }
  }
  const std::int64_t doubling = std::int64_t{1} << (convergence.levels - 1);
  const auto reference = find("reference");
  const auto exact = find("exact");
  if (reference && exact) {
    place.fail("the levels are compared with one thing only. Keep \"reference\" or \"exact\".");
  }
  if (reference) read_reference(scope, *reference, grid.steps() * doubling, convergence);
  const std::vector<bool> known = exact ? read_exact(scope, *exact, convergence)
                                        : std::vector(model.symbols.states.size(), true);

  const std::int64_t refinement = doubling * convergence.finest_ratio;
  if (refinement > limits::refinement || grid.steps() * refinement > limits::steps) {
    place.fail(
        fmt::format("the finest grid would have {} steps, {} times the coarsest. The limits are {} "
                    "and {}. Use fewer \"levels\", or other steps.",
                    grid.steps() * refinement, refinement, limits::steps, limits::refinement));
  }
  require_distinct_times(grid.refined(refinement), place);
  read_compared(scope, draft.tracking, find("on"), known, convergence);
  for (const Observable& observable : model.observation.observables) {
    const bool is_given = exact && !observable.is_internal;
    if (is_given && !follows_from(model, known, observable.value)) continue;
    convergence.observables.push_back(observable);
    if (is_given && follows_the_path(model, observable.value)) {
      draft.builder.warn(
          "exact-on-grid", {.observable = observable.name},
          fmt::format("the exact solution gives {} only as seen on the finest grid, so its weak "
                      "order comes out too high. For that, remove \"exact\".",
                      quote(observable.name)));
    }
  }
  draft.convergence = std::move(convergence);
}

}  // namespace stiction::commands
