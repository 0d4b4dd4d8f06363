#include "host/schemes/bridge/bridge.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "host/model/constraint_frame.hpp"
#include "host/schemes/bridge/thresholds.hpp"
#include "host/support/limits.hpp"
#include "host/support/text.hpp"

namespace stiction::schemes {

using namespace model;

namespace {

using expr::Op;

bool looks_between(const Tracker& tracker) {
  return tracker.kind == Tracker::Kind::Maximum || tracker.kind == Tracker::Kind::FirstTime;
}

void warn_of_grid(const Builder& builder, const Builder::Subject& subject, std::string_view what) {
  builder.warn(
      "not-bridged", subject,
      fmt::format("the bridge cannot follow {}. That is seen only at the grid points, with a bias "
                  "of order 1/2, and where a bridged path is never quite on its wall.",
                  what));
}

void warn_of_unbridged_walls(const Builder& builder, const BridgeFrame& frame) {
  const Model& model = builder.model();
  for (const Law& law : model.dynamics.laws) {
    const auto is_wall = [](const std::optional<Expr>& end) {
      return end && !end->is(infinity) && !end->is(-infinity);
    };
    if (!law.faces.empty() &&
        std::ranges::any_of(law.coefficients, [&](Expr own) { return frame.is_noisy(own); })) {
      warn_of_grid(builder, {law.place.key}, "a wall that a noisy variable moves");
    } else if (law.can_stick() && (is_wall(law.lower) || is_wall(law.upper)) &&
               frame.is_noisy(model.state(law.on[0]))) {
      warn_of_grid(builder, {law.place.key}, "the end of a graph, as it does a box");
    }
  }
}

std::string observable_of(const Model& model, const Tracker& tracker) {
  for (const Observable& observable : model.observation.observables) {
    const auto is_input = [&](Expr part) { return part.same_as(tracker.input); };
    if (std::ranges::any_of(model.with_tracked_inputs(observable.value), is_input))
      return observable.name;
  }
  return "";
}

// It aims a few last places beyond the threshold, so that the condition holds there however it is
// written. The first steps follow the noise, no farther than a step's noise could. The last ones
// follow the gradient, for what a weak noise has left.
Vector towards_threshold(const Builder& builder, const BridgeFrame& frame,
                         const std::vector<Threshold>& thresholds) {
  const Model& model = builder.model();
  const Expr zero = model.constant(0);
  const Expr reach = 6.0 * call(Op::Sqrt, model.step_size());
  Vector point = model.state_vector();
  for (std::size_t k = 0; k < thresholds.size(); ++k) {
    const Side& side = thresholds[k].side;
    const Expr margin = 8 * builder.epsilon() * (size_of_terms(side.value) + side.begin);
    const Expr miss = -margin - side.end;
    const Expr acts = either(equal(frame.side_met(), model.constant(static_cast<double>(k))),
                             both(thresholds[k].guard, miss > margin));
    // Beyond the kink of an abs, the side's slope has turned.
    const Expr signed_miss = side.floor ? choose(equal(side.end, side.value), miss, -miss) : miss;
    const Vector weights = frame.by_noise(side.gradient);
    const Expr size = length(weights);
    const Expr noise = call(Op::Min, call(Op::Max, signed_miss / size, -reach), reach) / size;
    const Vector motion = frame.motion(weights);
    const Vector slopes = dense(side.gradient, point.size(), zero);
    const Expr descent = signed_miss / expr::dot(slopes, slopes);
    for (std::size_t i = 0; i < point.size(); ++i) {
      if (motion[i].is(0) && slopes[i].is(0)) continue;
      const Expr move = choose(frame.follows_noise(), expr::times(noise, motion[i]),
                               expr::times(descent, slopes[i]));
      point[i] = point[i] + choose(both(acts, is_finite(move)), move, zero);
    }
  }
  if (!is_on_surface(model)) return point;
  return at_state(ConstraintFrame(model, metric_of(model)).newton_step(), point);
}

Vector normal_of_side_met(const Model& model, const BridgeFrame& frame,
                          const std::vector<Threshold>& thresholds) {
  Vector normal = frame.by_noise(thresholds[0].side.gradient);
  for (std::size_t k = 1; k < thresholds.size(); ++k) {
    const Vector own = frame.by_noise(thresholds[k].side.gradient);
    const Expr is_met = equal(frame.side_met(), model.constant(static_cast<double>(k)));
    for (std::size_t j = 0; j < own.size(); ++j) normal[j] = choose(is_met, own[j], normal[j]);
  }
  const Expr size = length(normal);
  for (Expr& part : normal) part = part / size;
  return normal;
}

std::optional<BridgedStop> bridge_stop(const Builder& builder, const BridgeFrame& frame,
                                       Thresholds& thresholds) {
  const Model& model = builder.model();
  if (!model.observation.stop) return std::nullopt;
  const std::vector<Threshold> own = thresholds.of_condition(*model.observation.stop);
  if (thresholds.take_gap())
    warn_of_grid(builder, {model.observation.is_resampled ? "rare.target" : "stop"},
                 R"(a jump, a running extreme or an "and" of noisy parts)");
  if (own.empty()) return std::nullopt;
  const bool is_flat =
      model.dynamics.constraints.empty() &&
      std::ranges::all_of(own, [](const Threshold& one) { return one.side.is_linear(); });
  BridgedStop stop{
      thresholds.crosses(own), thresholds.crossing(own), towards_threshold(builder, frame, own),
      is_flat ? std::min<std::size_t>(own.size(), 2) : 5, normal_of_side_met(model, frame, own)};
  thresholds.stop_at(own);
  return stop;
}

// `memory` is its value so far.
void bridge_tracker(const Builder& builder, Thresholds& thresholds, Tracker& tracker, Expr memory) {
  const Model& model = builder.model();
  const Expr input = tracker.input.op() == Op::Negate ? tracker.input.operand(0) : tracker.input;
  thresholds.set_slack(tracker.kind == Tracker::Kind::FirstTime
                           ? choose(is_finite(memory), model.constant(infinity), model.constant(0))
                       : is_condition(input.op()) ? model.constant(0)
                                                  : memory);
  if (tracker.kind == Tracker::Kind::Maximum) {
    tracker.between = thresholds.highest(tracker.input);
  } else {
    const std::vector<Threshold> own = thresholds.of_condition(tracker.input);
    tracker.between = either(tracker.input, thresholds.crosses(own));
    tracker.fraction = thresholds.crossing(own)[0];
  }
  if (!thresholds.take_gap()) return;
  const std::string name = observable_of(builder.model(), tracker);
  warn_of_grid(builder, {.observable = name},
               fmt::format(R"(a jump, a running extreme or an "and" of noisy parts in {})",
                           name.empty() ? "an observable" : quote(name)));
}

}  // namespace

bool would_gain_from_bridge(const Model& model) {
  if (model.bridge || !model.dynamics.contacts.empty()) return false;
  const BridgeFrame frame(model);
  const Observation& observation = model.observation;
  return (observation.stop && frame.is_noisy(*observation.stop)) ||
         std::ranges::any_of(model.dynamics.laws,
                             [&](const Law& law) { return meets_noise(law, frame); }) ||
         std::ranges::any_of(observation.trackers, [&](const Tracker& tracker) {
           return looks_between(tracker) && frame.is_noisy(tracker.input);
         });
}

bool misses_crossings(const Model& model) {
  const BridgeFrame frame(model);
  const auto is_rough = [&](Expr condition) {
    return frame.is_noisy(condition) || condition.depends_on(on::filters);
  };
  const std::optional<Expr>& stop = model.observation.stop;
  return would_gain_from_bridge(model) || (stop && stop->depends_on(on::filters)) ||
         std::ranges::any_of(model.dynamics.events, [&](const Event& event) {
           return event.trigger == Event::Trigger::When && is_rough(event.cause);
         });
}

void add_bridge(Builder& builder, const Place& place) {
  const Model& model = builder.model();
  BridgeFrame frame(model);
  warn_of_unbridged_walls(builder, frame);
  if (!model.dynamics.contacts.empty() && !model.symbols.noises.empty())
    builder.warn(
        "not-bridged", {place.key},
        "velocities jump at impacts, so a model with contacts keeps the rules of the grid.");
  for (const Event& event : model.dynamics.events) {
    if (event.trigger == Event::Trigger::When && frame.is_noisy(event.cause))
      warn_of_grid(builder, {event.place.key}, "an event's condition");
  }
  if (!would_gain_from_bridge(model)) return;
  for (const Law& law : model.dynamics.laws) {
    if (meets_noise(law, frame)) builder.observation().observes_laws = true;
  }
  const BridgedWalls walls(model, frame);
  Thresholds thresholds(builder, frame, walls);
  const std::optional<BridgedStop> stop = bridge_stop(builder, frame, thresholds);
  Vector roots = walls.push();
  if (stop) {
    roots.insert(roots.end(), {stop->crosses, stop->crossing[0]});
    std::ranges::copy(stop->towards_threshold, std::back_inserter(roots));
  }
  for (Tracker& tracker : builder.observation().trackers) {
    const Expr memory = model.graph->leaf(
        Op::Memory, 2 * static_cast<int>(&tracker - model.observation.trackers.data()));
    if (!looks_between(tracker) ||
        (tracker.kind == Tracker::Kind::Maximum && !frame.is_noisy(tracker.input)))
      continue;
    bridge_tracker(builder, thresholds, tracker, memory);
    roots.insert(roots.end(), {tracker.between.value_or(tracker.input),
                               tracker.fraction.value_or(tracker.input)});
  }
  Bridge bridge = frame.finish(roots);
  if (bridge.excursions.empty()) {
    for (Tracker& tracker : builder.observation().trackers)
      tracker.between = tracker.fraction = std::nullopt;
    return;
  }
  if (bridge.excursions.size() > limits::excursions)
    throw InputError(place, too_many("directions for the bridge to follow", limits::excursions));
  bridge.walls = walls.laws();
  bridge.push = walls.push();
  bridge.stop = stop;
  builder.set_bridge(std::move(bridge));
}

}  // namespace stiction::schemes
