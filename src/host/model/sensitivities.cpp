#include "host/model/sensitivities.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "host/expr/signal.hpp"
#include "host/model/equations.hpp"
#include "host/model/jumps.hpp"
#include "host/model/mechanics/mechanics.hpp"
#include "host/model/slips.hpp"
#include "host/support/text.hpp"

namespace stiction::model {
namespace {

using expr::Op;

constexpr std::string_view use_a_sweep =
    "Sweep the value instead: sweep points share their noise, so the differences between them are "
    "sharp.";

// The grid's points follow the start, less and less, up to the first time at which something is
// observed. Without noise the first step alone changes, so that nothing moves across a jump in
// time. With noise that would put all the change into one increment, and swell the variance.
Sensitivity to_start(Model& model, const Grid& grid, const Field& place) {
  if (!model.filters.empty()) {
    place.fail(fmt::format(
        "a filtered input starts afresh at the start, so it has no derivative for that. {}",
        use_a_sweep));
  }
  std::int64_t fixed_point = model.has_noise() ? grid.steps() : 1;
  for (const double window : model.windows) {
    fixed_point = std::clamp<std::int64_t>(grid.first_at_or_after(window), 1, fixed_point);
  }
  // A record jumps from 0 and to 0 at its ends.
  for (const auto& signal : model.graph->signals()) {
    for (const double edge : {signal->begin(), signal->end()}) {
      if (edge > grid.start()) {
        fixed_point = std::clamp<std::int64_t>(grid.first_at_or_after(edge) - 1, 1, fixed_point);
      }
    }
  }
  const Expr start = model.run_time_value(grid.start());
  model.initial = expr::substitute(model.initial, [&](Expr node) {
    return node.op() == Op::Time ? std::optional(start) : std::nullopt;
  });

  const Expr time = model.graph->leaf(Op::Time);
  const Expr fixed = model.run_time_value(grid.time(fixed_point));
  const auto while_moving = [&](Expr length) {
    return choose(time < fixed, length / (fixed - start), model.constant(0));
  };
  return {"start",
          {time, model.step_size()},
          {while_moving(fixed - time), while_moving(-model.step_size())}};
}

Sensitivity to_value(Scope& scope, const std::string& name, const Field& place) {
  const Model& model = scope.model();
  const auto shown = model.states.begin() + static_cast<std::ptrdiff_t>(model.shown_states());
  if (!scope.is_parameter(name) && std::find(model.states.begin(), shown, name) == shown) {
    std::vector<std::string> known = scope.parameter_names();
    known.insert(known.end(), model.states.begin(), shown);
    known.emplace_back("start");
    place.fail(fmt::format("{} is not a parameter, a variable or \"start\". {}", quote(name),
                           suggestion(name, known)));
  }
  const auto offset = scope.offsets().find(name);
  if (offset == scope.offsets().end() || scope.has_fixed(offset->second)) {
    place.fail(fmt::format(
        "{} is used where a value is fixed before the run, as in a time, an index, a histogram's "
        "range or a coupled damping, and the derivative would miss that use. {}",
        quote(name), use_a_sweep));
  }
  return {name, {offset->second}, {model.constant(1)}};
}

class JumpCheck {
 public:
  JumpCheck(const Model& model, const Grid& grid, const Sweep& sweep, const Field& place)
      : model_(model), grid_(grid), sweep_(sweep), place_(place) {}

  void dynamics() const {
    // Turning one calculus into the other puts the noise's derivative into the drift.
    const bool is_plain =
        model_.stepper.name == "euler" && model_.equations.calculus == Calculus::Ito;
    for (const Calculus calculus : {Calculus::Ito, Calculus::Stratonovich}) {
      const std::vector<Expr> drift = drift_in(model_, is_plain ? Calculus::Ito : calculus);
      for (std::size_t i = 0; i < drift.size(); ++i) {
        require_continuous(drift[i], "the drift of " + quote(model_.states[i]));
      }
    }
    for (const auto& column : model_.equations.noise) {
      for (const auto& [state, value] : column) {
        require_continuous(value, "the noise of " + quote(model_.states[state]));
      }
    }
    for (std::size_t i = 0; i < model_.initial.size(); ++i) {
      require_continuous(model_.initial[i], "the initial value of " + quote(model_.states[i]));
    }
    for (const Law& law : model_.laws) {
      for (const Expr coefficient : law.coefficients) {
        require_continuous(coefficient, "the law " + law.description);
      }
      if (!law.function.empty()) require_continuous(law.function[0], "the law " + law.description);
    }
  }

  void observable(const Observable& observable) const {
    const std::string what = "the observable " + quote(observable.name);
    if (model_.holds_first_time(observable.value)) {
      refuse(what + " holds a hitting time, which jumps from one grid point to another");
    }
    for (const Expr part : model_.with_tracked_inputs(observable.value)) {
      require_continuous(part, what);
    }
  }

  [[noreturn]] void refuse(const std::string& cause, std::string_view hint = "") const {
    place_.fail(fmt::format("{}, so a derivative along each path would be wrong. {}{}", cause,
                            use_a_sweep, hint));
  }

 private:
  // The time that an average has covered is the same on all paths, whatever moves.
  [[nodiscard]] bool is_elapsed_time(Expr leaf) const {
    const Tracker& tracker = model_.trackers[static_cast<std::size_t>(leaf.index() / 2)];
    return tracker.kind == Tracker::Kind::Integral && tracker.input.is_constant();
  }

  [[nodiscard]] bool moves(Expr value) const {
    const std::vector<Expr> parts = expr::postorder({&value, 1});
    return std::any_of(parts.begin(), parts.end(), [&](Expr part) {
      const Op op = part.op();
      if (op == Op::Memory) return !is_elapsed_time(part);
      if (op == Op::State || op == Op::Argument || op == Op::Filtered) return true;
      if (op == Op::Time && !model_.has_noise()) return false;
      return std::any_of(
          model_.sensitivities.begin(), model_.sensitivities.end(),
          [&](const Sensitivity& wanted) { return wanted.variables[0].same_as(part); });
    });
  }

  void require_continuous(Expr value, const std::string& what) const {
    if (const auto jump =
            find_jump(model_, grid_, sweep_, value, [this](Expr side) { return moves(side); })) {
      refuse(fmt::format("{} jumps at {}", what, printable(model_.formula(*jump), 100)),
             jump->op() == Op::Sign || jump->op() == Op::Divide
                 ? " For dry friction, use the law \"friction\"."
                 : "");
    }
  }

  const Model& model_;
  const Grid& grid_;
  const Sweep& sweep_;
  const Field& place_;
};

// The size of the noise on a variable, if it has some and that is the same throughout.
std::optional<Expr> steady_noise_on(const Model& model, std::size_t state) {
  const std::vector<Expr> sizes = noise_on(model, state);
  if (sizes.empty() || !expr::dot(sizes, sizes).depends_only_on(on::path)) return std::nullopt;
  return call(Op::Sqrt, expr::dot(sizes, sizes));
}

// A velocity that reverses either lands in the band where it sticks, and forgets its derivative, or
// steps over it. Only the mean over paths that reverse in many different steps is the derivative
// of the equation itself. A random start does not ensure that: an oscillator reverses on time at
// any amplitude.
void warn_of_reversals(Scope& scope, const Field& place) {
  Model& model = scope.model();
  const std::string rule =
      "where friction reverses at nearly the same time on all paths, the scheme's derivative is "
      "not the equation's. ";
  std::vector<std::size_t> gripped;
  for (const Law& law : model.laws) {
    if (law.can_stick) gripped.insert(gripped.end(), law.on.begin(), law.on.end());
  }
  const std::optional<Expr> surface =
      model.mechanics ? model.mechanics->surface_friction : std::nullopt;
  if (!model.has_noise() && (!gripped.empty() || (surface && !surface->is(0)))) {
    scope.warn(place.path() + ": " + rule +
               "Without noise, check it against a sweep of the value.");
  }
  if (!model.filters.empty()) return;
  for (const std::size_t state : gripped) {
    const std::optional<Expr> noise = steady_noise_on(model, state);
    if (!noise) continue;
    const Expr spread = *noise * call(Op::Sqrt, model.duration);
    const Expr stride = model.step_size() * call(Op::Abs, model.equations.drift[state]);
    warn_at_start(model, spread < stride, place.place(),
                  rule +
                      "The noise spreads that time over the share of a step shown. Take shorter "
                      "steps, or check against a sweep of the value.",
                  spread / stride);
  }
}

}  // namespace

void read_sensitivities(Scope& scope, const Grid& grid, const Sweep& sweep, const Field& study) {
  const std::vector<std::string> names = scope.differentiated();
  if (names.empty()) return;
  const Field place = study.at("sensitivities");

  Model& model = scope.model();
  for (const std::string& name : names) {
    if (std::count(names.begin(), names.end(), name) > 1) {
      place.fail(fmt::format("{} is listed twice. Keep one.", quote(name)));
    }
    model.sensitivities.push_back(name == "start" ? to_start(model, grid, place)
                                                  : to_value(scope, name, place));
  }

  const JumpCheck check(model, grid, sweep, place);
  if (model.stop) check.refuse("with \"stop\" a path's end jumps from one grid point to another");
  check.dynamics();
  for (const Observable& observable : model.observables) check.observable(observable);
  warn_of_reversals(scope, place);
}

}  // namespace stiction::model
