#include "host/model/tracking.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "host/support/limits.hpp"
#include "host/support/text.hpp"

namespace stiction::model {

using expr::ExpressionError;
using expr::Lowering;
using expr::Op;
using expr::Syntax;
using Kind = Tracker::Kind;

Tracking::Tracking(Scope& scope, Grid grid, bool paths_can_stop, bool is_refined)
    : scope_(scope),
      model_(scope.model()),
      grid_(std::move(grid)),
      paths_can_stop_(paths_can_stop),
      is_refined_(is_refined) {
  scope.add_function(
      "at", [this](const Syntax& call, Lowering& lowering) { return value_at(call, lowering); });
  scope.add_function("impulse", [this](const Syntax& call, Lowering& lowering) {
    return track(Kind::Sum, share_on_variable(call, lowering), Tracker::always_open).value;
  });
  scope.add_function("reaction", [this](const Syntax& call, Lowering& lowering) {
    return track(Kind::Snapshot, share_on_variable(call, lowering) / model_.argument(0),
                 Tracker::never_open)
        .value;
  });
  scope.add_function("variation", [this](const Syntax& call, Lowering& lowering) {
    Lowering::require_arguments(call, 1, "variation(law)");
    std::vector<Expr> shares;
    for (const auto& share : shares_of(call.parts[0], lowering)) shares.push_back(share.second);
    const Expr length = shares.size() == 1 ? expr::call(Op::Abs, shares[0])
                                           : expr::call(Op::Sqrt, expr::dot(shares, shares));
    return track(Kind::Sum, length, Tracker::always_open).value;
  });
}

Tracking::Slots Tracking::track(Kind kind, Expr input, int window) {
  std::vector<Tracker>& trackers = model_.trackers;
  const auto same = [&](const Tracker& other) {
    return other.kind == kind && other.input.same_as(input) && other.window == window;
  };
  const auto index =
      static_cast<int>(std::find_if(trackers.begin(), trackers.end(), same) - trackers.begin());
  if (index == static_cast<int>(trackers.size())) {
    warn_of_looking_ahead(input, window);
    trackers.push_back({kind, input, window});
  }
  if (trackers.size() > 2 * limits::observables) throw expr::GraphTooLarge{};
  return {model_.graph->leaf(Op::Memory, 2 * index), model_.graph->leaf(Op::Memory, 2 * index + 1)};
}

void Tracking::warn_of_looking_ahead(Expr input, int window) {
  const auto opening = [this](int index) {
    return index < 0 ? grid_.start() : model_.windows[static_cast<std::size_t>(index)];
  };
  for (const int slot : expr::leaves({&input, 1}, Op::Memory)) {
    const Tracker& used = model_.trackers[static_cast<std::size_t>(slot / 2)];
    if (used.kind != Kind::Snapshot || opening(used.window) <= opening(window)) continue;
    scope_.warn(
        fmt::format("at(..., {0}) is followed from t = {1}, but a path cannot look ahead: until t "
                    "= {0} it stands for the current value. Add \"from\": {0}.",
                    opening(used.window), opening(window)));
  }
}

// No step leads to the first grid point, so a reaction has no value there.
double Tracking::earliest(Expr input, double from) const {
  for (const int slot : expr::leaves({&input, 1}, Op::Memory)) {
    const Tracker& used = model_.trackers[static_cast<std::size_t>(slot / 2)];
    if (used.kind == Kind::Snapshot && used.input.depends_on(on::arguments)) {
      return std::max(from, grid_.time(1));
    }
  }
  return from;
}

int Tracking::window_at(double time) {
  if (time <= grid_.start()) return Tracker::always_open;
  std::vector<double>& windows = model_.windows;
  const auto index =
      static_cast<int>(std::find(windows.begin(), windows.end(), time) - windows.begin());
  if (index == static_cast<int>(windows.size())) windows.push_back(time);
  return index;
}

Expr Tracking::maximum(Expr input, double from) {
  from = earliest(input, from);
  const Expr value = track(Kind::Maximum, input, window_at(from)).value;
  if (paths_can_stop_ && from > grid_.start()) may_be_missing_.insert(value.index());
  return value;
}

Expr Tracking::integral(Expr input, double from) {
  return track(Kind::Integral, input, window_at(from)).value;
}

// Over no time at all the average is the value itself, and before the window it is infinite:
// missing.
Expr Tracking::average(Expr input, double from) {
  from = earliest(input, from);
  const Slots total = track(Kind::Integral, input, window_at(from));
  const Slots elapsed = track(Kind::Integral, model_.constant(1), window_at(from));
  if (paths_can_stop_ && from > grid_.start()) may_be_missing_.insert(elapsed.latest.index());
  return choose(elapsed.value > 0.0, total.value / elapsed.value, total.latest * elapsed.latest);
}

Expr Tracking::first_time(Expr condition, double from) {
  const Expr value = track(Kind::FirstTime, condition, window_at(from)).value;
  may_be_missing_.insert(value.index());
  return value;
}

Expr Tracking::value_at(const Syntax& call, Lowering& lowering) {
  Lowering::require_arguments(call, 2, "at(expression, time)");
  const Expr input = lowering.lower(call.parts[0], on::anything_observed);
  const double time = lowering.fixed_number(call.parts[1]);
  const std::int64_t point = grid_.first_at_or_after(time);
  const bool is_on_grid = grid_.has_point_at(time);
  if (point > grid_.steps() || (point == 0 && !is_on_grid)) {
    throw ExpressionError{call.parts[1].offset,
                          fmt::format("the time {} lies outside the run. Give one from {} to {}.",
                                      time, grid_.start(), grid_.end())};
  }
  if (!is_on_grid && !is_refined_) {
    scope_.warn(fmt::format(
        "at(..., {}) is taken at the next grid point, t = {}. Choose steps that meet the time.",
        time, grid_.time(point)));
  }
  return track(Kind::Snapshot, input, window_at(time)).value;
}

std::vector<std::pair<std::size_t, Expr>> Tracking::shares_of(const Syntax& law_name,
                                                              Lowering& lowering) {
  const std::string name = law_name.kind == Syntax::Kind::Name ? lowering.spell(law_name) : "";
  std::vector<std::pair<std::size_t, Expr>> shares;
  std::vector<std::string> known;
  std::size_t argument = 1;
  const auto look_in = [&](const auto& terms) {
    for (const auto& term : terms) {
      if (!term.name.empty() && std::count(known.begin(), known.end(), term.name) == 0) {
        known.push_back(term.name);
      }
      for (const std::size_t state : term.on) {
        if (!name.empty() && term.name == name) {
          shares.emplace_back(state, model_.argument(argument));
        }
        ++argument;
      }
    }
  };
  look_in(model_.laws);
  look_in(model_.constraints);
  if (shares.empty()) {
    throw ExpressionError{
        law_name.offset,
        fmt::format("no law or constraint is called {}. {} One is observed by its \"name\".",
                    quote(name), suggestion(name, known))};
  }
  model_.observes_laws = true;

  // Constraints that share a name may share a variable.
  std::map<std::size_t, Expr> sums;
  for (const auto& [state, share] : shares) {
    const auto [sum, is_new] = sums.try_emplace(state, share);
    if (!is_new) sum->second = sum->second + share;
  }
  return {sums.begin(), sums.end()};
}

Expr Tracking::share_on_variable(const Syntax& call, Lowering& lowering) {
  Lowering::require_arguments(call, 2, call.text + "(law, variable)");
  const std::string variable =
      call.parts[1].kind == Syntax::Kind::Name ? lowering.spell(call.parts[1]) : "";
  std::vector<std::string> known;
  for (const auto& [state, share] : shares_of(call.parts[0], lowering)) {
    if (model_.states[state] == variable) return share;
    known.push_back(model_.states[state]);
  }
  throw ExpressionError{call.parts[1].offset,
                        fmt::format("{} does not act on this. Name one of its variables: {}.",
                                    quote(call.parts[0].text), listed(known, "or"))};
}

Expr Tracking::fallbacks() {
  std::size_t argument = 1;
  for (const Law& law : model_.laws) argument += law.on.size();
  for (const Constraint& constraint : model_.constraints) argument += constraint.on.size();
  return track(Kind::Sum, model_.argument(argument), Tracker::always_open).value;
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
    if (node.depends_only_on(on::path | on::time)) {
      return track(Kind::Snapshot, node, Tracker::never_open).value;
    }
    return std::nullopt;
  })[0];
}

Observable Tracking::observable(std::string name, Expr value) {
  Observable observable{std::move(name), as_reported(value)};
  // It has a value on every path, and a "probability" of 1 would be taken for its own.
  if (is_condition(value.op())) return observable;
  for (const int slot : expr::leaves({&value, 1}, Op::Memory)) {
    if (!may_be_missing_.contains(slot)) continue;
    const Expr is_infinite = equal(call(Op::Abs, model_.graph->leaf(Op::Memory, slot)),
                                   model_.constant(std::numeric_limits<double>::infinity()));
    observable.is_missing =
        observable.is_missing ? either(*observable.is_missing, is_infinite) : is_infinite;
  }
  return observable;
}

}  // namespace stiction::model
