#include "host/checks/differentiability.hpp"

#include <algorithm>

#include "host/checks/discontinuity.hpp"
#include "host/model/equations.hpp"

namespace stiction::checks {

using namespace model;

namespace {

using expr::Op;

class ContinuityCheck {
 public:
  ContinuityCheck(const Model& model, const Grid& grid, const Sweep& sweep)
      : model_(model), grid_(grid), sweep_(sweep) {}

  [[nodiscard]] bool dynamics_jump() const {
    if (model_.observation.stop || model_.dynamics.needs_moreau() ||
        !model_.dynamics.events.empty())
      return true;
    // Turning one calculus into the other puts the noise's derivative into the drift.
    const bool is_plain =
        model_.stepping.stepper.name == "euler" && model_.dynamics.calculus == Calculus::Ito;
    if (jumps(drift_in(model_, Calculus::Ito)) || jumps(model_.dynamics.initial) ||
        (!is_plain && jumps(drift_in(model_, Calculus::Stratonovich)))) {
      return true;
    }
    Vector terms;
    for (const auto& column : model_.dynamics.noise) {
      for (const expr::SparseEntry& entry : column) terms.push_back(entry.value);
    }
    for (const Law& law : model_.dynamics.laws) {
      if (law.friction && law.friction->has_static()) return true;
      terms.insert(terms.end(), law.coefficients.begin(), law.coefficients.end());
      if (!law.function.empty()) terms.push_back(law.function[0]);
    }
    return jumps(terms);
  }

  [[nodiscard]] bool jumps(const Observable& observable) const {
    return model_.is_event(observable.value) || model_.holds_first_time(observable.value) ||
           model_.holds(Tracker::Kind::Growth, observable.value) ||
           jumps(model_.with_tracked_inputs(observable.value));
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

  [[nodiscard]] bool jumps(const Vector& values) const {
    return std::ranges::any_of(values, [this](Expr value) {
      return find_discontinuity(model_, grid_, sweep_, value,
                                [this](Expr side) { return moves(side); })
          .has_value();
    });
  }

  const Model& model_;
  const Grid& grid_;
  const Sweep& sweep_;
};

}  // namespace

void mark_jumping_observables(Builder& builder, const Grid& grid, const Sweep& sweep) {
  const ContinuityCheck check(builder.model(), grid, sweep);
  const bool all_jump = check.dynamics_jump();
  for (Observable& observable : builder.observation().observables)
    observable.jumps = all_jump || check.jumps(observable);
}

std::optional<std::string> jump_timed_by(const Model& model, const Grid& grid, const Sweep& sweep,
                                         const std::vector<std::size_t>& variables) {
  const auto moves = [&](Expr value) {
    return std::ranges::any_of(expr::leaves({&value, 1}, Op::State), [&](int state) {
      return std::ranges::binary_search(variables, static_cast<std::size_t>(state));
    });
  };
  const Dynamics& dynamics = model.dynamics;
  if (dynamics.needs_moreau()) return R"(contacts, or friction that needs "moreau")";
  if (!dynamics.springs().empty()) return "hysteretic springs";
  for (const Event& event : dynamics.events) {
    if (moves(event.cause))
      return event.trigger == Event::Trigger::When ? R"(an event with "when")"
                                                   : "an event whose rate depends on the state";
  }
  for (const Law& law : dynamics.laws) {
    if (law.friction && law.friction->has_static()) return "static friction";
  }
  for (const Expr term : coefficients_of(model)) {
    if (find_discontinuity(model, grid, sweep, term, moves)) return "a coefficient that jumps";
  }
  return std::nullopt;
}

}  // namespace stiction::checks
