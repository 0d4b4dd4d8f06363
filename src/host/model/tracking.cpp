#include "host/model/tracking.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "host/model/reactions.hpp"
#include "host/support/limits.hpp"

namespace stiction::model {

using expr::Op;
using Kind = Tracker::Kind;

Tracking::Tracking(Builder& builder, Grid grid, bool paths_can_stop, bool is_refined)
    : builder_(builder),
      model_(builder.model()),
      grid_(std::move(grid)),
      paths_can_stop_(paths_can_stop),
      is_refined_(is_refined) {}

Expr Tracking::for_observable(std::string name, const std::function<Expr()>& make) {
  std::swap(name, observable_);
  const Expr value = make();
  observable_ = std::move(name);
  return value;
}

Tracking::Slots Tracking::track(Kind kind, Expr input, int window) {
  const std::vector<Tracker>& trackers = model_.observation.trackers;
  const auto same = [&](const Tracker& other) {
    return other.kind == kind && other.input.same_as(input) && other.window == window;
  };
  const auto index =
      static_cast<int>(std::find_if(trackers.begin(), trackers.end(), same) - trackers.begin());
  if (index == static_cast<int>(trackers.size())) {
    warn_of_looking_ahead(input, window);
    builder_.add_tracker({kind, input, window});
  }
  if (trackers.size() > 2 * limits::observables) throw expr::GraphTooLarge{};
  return {model_.graph->leaf(Op::Memory, 2 * index), model_.graph->leaf(Op::Memory, 2 * index + 1)};
}

void Tracking::warn_of_looking_ahead(Expr input, int window) {
  const auto opening = [this](int index) {
    return index < 0 ? grid_.start() : model_.observation.windows[static_cast<std::size_t>(index)];
  };
  for (const int slot : expr::leaves({&input, 1}, Op::Memory)) {
    const Tracker& used = model_.observation.tracker_at(slot);
    if (used.kind != Kind::Snapshot || opening(used.window) <= opening(window)) continue;
    builder_.warn("look-ahead", {.observable = observable_},
                  fmt::format("at(..., {0}) is used from t = {1} on, but a path cannot look ahead. "
                              "Before t = {0} it gives the current value. Add \"from\": {0}.",
                              opening(used.window), opening(window)));
  }
}

bool Tracking::reads_contact_force(Expr input) const {
  const auto& memory = model_.dynamics.contact_memory;
  return memory && std::ranges::any_of(expr::leaves({&input, 1}, Op::State), [&](int leaf) {
           const auto state = static_cast<std::size_t>(leaf);
           return state >= memory->first_force && state < memory->first_streak;
         });
}

// The trapezoid rule would weigh an impact wrongly at either end, and between unequal steps.
Tracking::Slots Tracking::integrate(Expr input, double from) {
  return track(reads_contact_force(input) ? Kind::StepIntegral : Kind::Integral, input,
               window_at(from));
}

Expr Tracking::once_known(Expr condition) {
  if (!reads_contact_force(condition)) return condition;
  return both(condition, model_.graph->leaf(Op::Time) > builder_.run_time_value(grid_.start()));
}

// No step leads to the first grid point, so a reaction has no value there.
double Tracking::earliest(Expr input, double from) const {
  if (reads_contact_force(input)) return std::max(from, grid_.time(1));
  for (const int slot : expr::leaves({&input, 1}, Op::Memory)) {
    const Tracker& used = model_.observation.tracker_at(slot);
    if (used.kind == Kind::Snapshot && used.input.depends_on(on::arguments)) {
      return std::max(from, grid_.time(1));
    }
  }
  return from;
}

int Tracking::window_at(double time) {
  return time <= grid_.start() ? Tracker::always_open : builder_.window_at(time);
}

Expr Tracking::maximum(Expr input, double from) {
  from = earliest(input, from);
  const Expr value = track(Kind::Maximum, input, window_at(from)).value;
  if (paths_can_stop_ && from > grid_.start()) may_be_missing_.insert(value.index());
  return value;
}

Expr Tracking::integral(Expr input, double from) { return integrate(input, from).value; }

// Over no time at all the average is the value itself, and before the window it is infinite:
// missing.
Expr Tracking::average(Expr input, double from) {
  if (!reads_contact_force(input)) from = earliest(input, from);
  const Slots total = integrate(input, from);
  const Slots elapsed = integrate(model_.constant(1), from);
  if (paths_can_stop_ && from > grid_.start()) may_be_missing_.insert(elapsed.latest.index());
  return choose(elapsed.value > 0.0, total.value / elapsed.value, total.latest * elapsed.latest);
}

Expr Tracking::first_time(Expr condition, double from) {
  const Expr value = track(Kind::FirstTime, once_known(condition), window_at(from)).value;
  may_be_missing_.insert(value.index());
  return value;
}

// A perturbation that has vanished leaves the rate missing.
Expr Tracking::growth_rate(double from) {
  const Slots growth = track(Kind::Growth, model_.constant(0), Tracker::always_open);
  const Expr so_far = growth.value + 0.5 * call(Op::Log, growth.latest);
  const Expr before = track(Kind::Snapshot, so_far, window_at(from)).value;
  const Expr elapsed = integrate(model_.constant(1), from).value;
  return choose(equal(growth.latest, model_.constant(0)), model_.constant(-infinity),
                (so_far - before) / elapsed);
}

Expr Tracking::value_at(Expr input, double time) {
  if (!grid_.has_point_at(time)) times_off_grid_.insert(time);
  if (!grid_.has_point_at(time) && !is_refined_) {
    builder_.warn("off-grid-time", {.observable = observable_},
                  fmt::format("at(..., {}) is taken at the next grid point, t = {}. Choose steps "
                              "that meet the time, or set \"bridge\": true.",
                              time, grid_.time(grid_.first_at_or_after(time))));
  }
  return track(Kind::Snapshot, input, window_at(time)).value;
}

Expr Tracking::sum_over_steps(Expr input) {
  return track(Kind::Sum, input, Tracker::always_open).value;
}

Expr Tracking::latest(Expr input) {
  return track(Kind::Snapshot, input, Tracker::never_open).value;
}

Expr Tracking::fallbacks() {
  if (const auto& memory = model_.dynamics.contact_memory) return model_.state(memory->unconverged);
  return sum_over_steps(model_.arguments().reaction(ReactionLayout(model_).fallback_count()));
}

Expr Tracking::as_reported(Expr value) {
  const auto clock = [this] {
    return track(Kind::Clock, model_.constant(0), Tracker::always_open).value;
  };
  if (value.op() == Op::Time) return clock();
  if (!paths_can_stop_) return value;
  return expr::substitute({&value, 1}, [&](Expr node) -> std::optional<Expr> {
    if (!node.depends_on(on::time)) return node;
    if (node.op() == Op::Time) return clock();
    if (node.depends_only_on(on::path | on::time)) return latest(node);
    return std::nullopt;
  })[0];
}

Observable Tracking::observable(std::string name, Expr value) {
  Observable observable{std::move(name), as_reported(value)};
  if (model_.holds(Kind::Growth, value)) {
    const Expr square = track(Kind::Growth, model_.constant(0), Tracker::always_open).latest;
    observable.is_exponent = !is_condition(value.op());
    if (observable.is_exponent) observable.is_missing = equal(square, model_.constant(0));
  }
  // It has a value on every path, and a "probability" of 1 would be taken for its own.
  if (is_condition(value.op())) return observable;
  for (const int slot : expr::leaves({&value, 1}, Op::Memory)) {
    if (!may_be_missing_.contains(slot)) continue;
    const Expr is_infinite =
        equal(call(Op::Abs, model_.graph->leaf(Op::Memory, slot)), model_.constant(infinity));
    observable.is_missing =
        observable.is_missing ? either(*observable.is_missing, is_infinite) : is_infinite;
  }
  return observable;
}

}  // namespace stiction::model
