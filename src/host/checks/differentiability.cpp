#include "host/checks/differentiability.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "host/checks/discontinuity.hpp"
#include "host/model/equations.hpp"
#include "host/support/text.hpp"

namespace stiction::checks {

using namespace model;

namespace {

using expr::Op;

class ContinuityCheck {
 public:
  ContinuityCheck(const Model& model, const Grid& grid, const Sweep& sweep, const Place& place)
      : model_(model), grid_(grid), sweep_(sweep), place_(place) {}

  void dynamics() const {
    // Turning one calculus into the other puts the noise's derivative into the drift.
    const bool is_plain =
        model_.stepping.stepper.name == "euler" && model_.dynamics.calculus == Calculus::Ito;
    for (const Calculus calculus : {Calculus::Ito, Calculus::Stratonovich}) {
      const std::vector<Expr> drift = drift_in(model_, is_plain ? Calculus::Ito : calculus);
      for (std::size_t i = 0; i < drift.size(); ++i) {
        require_continuous(drift[i], "the drift of " + quote(model_.symbols.states[i]));
      }
    }
    for (const auto& column : model_.dynamics.noise) {
      for (const auto& [state, value] : column) {
        require_continuous(value, "the noise of " + quote(model_.symbols.states[state]));
      }
    }
    for (std::size_t i = 0; i < model_.dynamics.initial.size(); ++i) {
      require_continuous(model_.dynamics.initial[i],
                         "the initial value of " + quote(model_.symbols.states[i]));
    }
    for (const Law& law : model_.dynamics.laws) {
      for (const Expr coefficient : law.coefficients) {
        require_continuous(coefficient, "the law " + law.description);
      }
      if (!law.function.empty()) require_continuous(law.function[0], "the law " + law.description);
    }
  }

  void observable(const Observable& observable) const {
    const std::string what = "the observable " + quote(observable.name);
    if (model_.holds_first_time(observable.value)) {
      refuse(what + " contains a hitting time, which jumps from one grid point to another");
    }
    for (const Expr part : model_.with_tracked_inputs(observable.value)) {
      require_continuous(part, what);
    }
  }

  [[noreturn]] void refuse(const std::string& cause, std::string_view hint = "") const {
    throw InputError(place_, fmt::format("{}, so a pathwise derivative would be wrong. {}{}", cause,
                                         use_a_sweep, hint));
  }

 private:
  // The time that an average has covered is the same on all paths, whatever moves.
  [[nodiscard]] bool is_elapsed_time(Expr leaf) const {
    const Tracker& tracker = model_.observation.tracker_at(leaf.index());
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
          model_.observation.sensitivities.begin(), model_.observation.sensitivities.end(),
          [&](const Sensitivity& wanted) { return wanted.variables[0].same_as(part); });
    });
  }

  void require_continuous(Expr value, const std::string& what) const {
    if (const auto jump = find_discontinuity(model_, grid_, sweep_, value,
                                             [this](Expr side) { return moves(side); })) {
      refuse(fmt::format("{} jumps at {}", what, printable(model_.formula(*jump), 100)),
             jump->op() == Op::Sign || jump->op() == Op::Divide
                 ? " For dry friction, use the law \"friction\"."
                 : "");
    }
  }

  const Model& model_;
  const Grid& grid_;
  const Sweep& sweep_;
  const Place& place_;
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
void warn_of_reversals(Builder& builder, const Place& place) {
  const Model& model = builder.model();
  const std::string rule =
      "where friction reverses at nearly the same time on all paths, the scheme's pathwise "
      "derivative differs from the equation's. ";
  std::vector<std::size_t> sticking;
  for (const Law& law : model.dynamics.laws) {
    if (law.can_stick()) sticking.insert(sticking.end(), law.on.begin(), law.on.end());
  }
  const std::optional<Expr> surface =
      model.dynamics.mechanics ? model.dynamics.mechanics->surface_friction : std::nullopt;
  if (!model.has_noise() && (!sticking.empty() || (surface && !surface->is(0)))) {
    builder.warn("friction-reversal", {place.key},
                 rule + "Without noise, check it against a sweep of the value.");
  }
  if (!model.dynamics.filters.empty()) return;
  for (const std::size_t state : sticking) {
    const std::optional<Expr> noise = steady_noise_on(model, state);
    if (!noise) continue;
    const Expr spread = *noise * call(Op::Sqrt, model.stepping.duration);
    const Expr stride = model.step_size() * call(Op::Abs, model.dynamics.drift[state]);
    builder.warn_at_start("friction-reversal", spread < stride, place,
                          rule +
                              "The noise spreads that time over only {value} of a step. Take "
                              "shorter steps, or check against a sweep of the value.",
                          spread / stride);
  }
}

}  // namespace

void check_differentiable(Builder& builder, const Grid& grid, const Sweep& sweep,
                          const Place& place) {
  const Model& model = builder.model();
  const ContinuityCheck check(model, grid, sweep, place);
  if (model.observation.stop)
    check.refuse("with \"stop\" a path's end jumps from one grid point to another");
  check.dynamics();
  for (const Observable& observable : model.observation.observables) check.observable(observable);
  warn_of_reversals(builder, place);
}

}  // namespace stiction::checks
