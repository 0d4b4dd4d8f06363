#include "host/schemes/bridge/thresholds.hpp"

#include <algorithm>

#include "host/expr/evaluate.hpp"
#include "host/expr/smoothness.hpp"
#include "host/support/limits.hpp"

namespace stiction::schemes {

using namespace model;
using expr::Op;

std::vector<Side> Thresholds::sides_of(Expr value) {
  const auto is_noisy = [this](Expr part) { return frame_.is_noisy(part); };
  if (!is_noisy(value)) return {};
  const auto jumps = [&](Expr part) { return expr::may_jump(part) && is_noisy(part); };
  if (value.depends_on(on::arguments) || std::ranges::any_of(expr::postorder({&value, 1}), jumps)) {
    has_gap_ = true;
    return {};
  }
  const std::vector<double> parameters = model_.parameter_values();
  const auto sign_of = [&](Expr factor) {
    if (!factor.depends_only_on(on::parameters)) return 0;
    return expr::evaluate(factor, {.parameters = parameters}) < 0 ? -1 : 1;
  };
  std::vector<Side> sides;
  for (const expr::Piece& piece : expr::pieces_of(value, is_noisy, sign_of, limits::excursions)) {
    if (is_noisy(piece.value)) sides.push_back(frame_.side_of(piece, slack_));
  }
  return sides;
}

// Also through an extreme or a first time, which move within a step as the noise does.
bool Thresholds::follows_noise(Expr value) const {
  return frame_.is_noisy(value) ||
         std::ranges::any_of(expr::leaves({&value, 1}, Op::Memory), [&](int slot) {
           const Tracker& tracker = model_.observation.tracker_at(slot);
           return (tracker.kind == Tracker::Kind::Maximum ||
                   tracker.kind == Tracker::Kind::FirstTime) &&
                  frame_.is_noisy(tracker.input);
         });
}

// "peak >= 1" first holds when its input reaches 1, and "tau <= t" when its own condition does.
Expr Thresholds::in_present_terms(Expr condition) const {
  if (condition.op() != Op::Less && condition.op() != Op::LessEqual) return condition;
  const auto input_of = [&](Expr value, Tracker::Kind kind) -> std::optional<Expr> {
    if (value.op() != Op::Memory) return std::nullopt;
    const Tracker& tracker = model_.observation.tracker_at(value.index());
    if (tracker.kind != kind || tracker.window != Tracker::always_open) return std::nullopt;
    return tracker.input;
  };
  const Expr low = condition.operand(0);
  const Expr high = condition.operand(1);
  if (const auto input = input_of(high, Tracker::Kind::Maximum);
      input && low.depends_only_on(on::path))
    return call(condition.op(), low, *input);
  if (low.op() == Op::Negate && high.depends_only_on(on::path)) {
    if (const auto input = input_of(low.operand(0), Tracker::Kind::Maximum))
      return call(condition.op(), -*input, high);
  }
  const auto input = input_of(low, Tracker::Kind::FirstTime);
  return input && condition.op() == Op::LessEqual && high.op() == Op::Time ? *input : condition;
}

std::vector<Threshold> Thresholds::of_condition(Expr condition, bool is_negated) {
  struct Part {
    Expr condition;
    bool is_not;
    Expr guard;
  };
  std::vector<Threshold> all;
  for (std::vector<Part> open{{condition, is_negated, model_.constant(1)}}; !open.empty();) {
    const auto [given, is_not, guard] = open.back();
    open.pop_back();
    const Expr part = is_not || !guard.is(1) ? given : in_present_terms(given);
    const Op op = part.op();
    if (!follows_noise(part)) continue;
    if (op == Op::Not) {
      open.push_back({part.operand(0), !is_not, guard});
    } else if (op == (is_not ? Op::And : Op::Or)) {
      open.insert(open.end(), {{part.operand(1), is_not, guard}, {part.operand(0), is_not, guard}});
    } else if ((op == Op::And || op == Op::Or) &&
               frame_.is_noisy(part.operand(0)) != frame_.is_noisy(part.operand(1))) {
      const int noisy = frame_.is_noisy(part.operand(0)) ? 0 : 1;
      const Expr other = part.operand(1 - noisy);
      open.push_back({part.operand(noisy), is_not, both(guard, is_not ? negation(other) : other)});
    } else if ((op == Op::Less || op == Op::LessEqual) && frame_.is_noisy(part)) {
      const int low = is_not ? 1 : 0;
      for (const Side& side : sides_of(expr::minus(part.operand(low), part.operand(1 - low))))
        all.push_back({side, (op == Op::Less) != is_not, guard});
    } else if (op == (is_not ? Op::NotEqual : Op::Equal) && frame_.is_noisy(part)) {
      for (const Side& side :
           sides_of(call(Op::Abs, expr::minus(part.operand(0), part.operand(1)))))
        all.push_back({side, false, guard});
    } else {
      has_gap_ = true;
    }
  }
  return all;
}

Expr Thresholds::highest(Expr value) {
  if (is_condition(value.op())) return either(value, crosses(of_condition(value)));
  if (value.op() == Op::Negate && is_condition(value.operand(0).op())) {
    const Expr condition = value.operand(0);
    return -both(condition, negation(crosses(of_condition(condition, true))));
  }
  for (const Side& side : sides_of(-value)) {
    const Expr peak = -least_of(side);
    value = choose(peak > value, peak, value);
  }
  return value;
}

// Two linear sides of one family have the same excursion, so the path stops before it passes.
std::vector<const Side*> Thresholds::stops_across(const Side& side) const {
  std::vector<const Side*> found;
  for (const auto& [stop, is_strict, guard] : stops_) {
    if (!guard.is(1) || stop.value.depends_on(on::history) || stop.value.same_as(side.value) ||
        (stop.family == side.family && stop.is_linear() && side.is_linear())) {
      continue;
    }
    const auto is_shared = [&](const expr::SparseEntry& slope) {
      return std::ranges::count(side.gradient, slope.index, &expr::SparseEntry::index) > 0;
    };
    if (std::ranges::any_of(stop.gradient, is_shared)) found.push_back(&stop);
  }
  return found;
}

bool Thresholds::is_unbounded(const Side& side) const {
  return side.is_linear() && !walls_.confine(side) && stops_across(side).empty();
}

// The formula treats a side as linear, and so could take x^2 below 0, or a path through a wall. So
// the side is also taken at the state where it would have that value, moved back within bounds. A
// NaN leaves the step to its ends.
Expr Thresholds::least_of(const Side& side) {
  const Expr least = side.least_on_way_to(walls_.free_end(side));
  if (is_unbounded(side)) return least;
  const Vector weights = frame_.by_noise(side.gradient);
  Vector point = model_.state_vector();
  for (const auto& [i, motion] : sparse(frame_.motion(weights)))
    point[i] =
        point[i] + (least - side.end) * frame_.at_begin(motion / expr::dot(weights, weights));
  point = walls_.projected(point, side);
  for (const Side* stop : stops_across(side)) {
    Vector slopes;
    for (const expr::SparseEntry& slope : stop->gradient) slopes.push_back(slope.value);
    for (int step = 0; step < (stop->is_linear() ? 1 : 3); ++step) {
      const Vector own = at_state(slopes, point);
      const Expr gap = at_state({stop->value}, point)[0];
      for (std::size_t k = 0; k < own.size(); ++k) {
        Expr& moved = point[stop->gradient[k].index];
        moved = choose(gap < model_.constant(0), moved - gap / expr::dot(own, own) * own[k], moved);
      }
    }
  }
  const Expr reached = call(Op::Max, least, at_state({side.end}, point)[0]);
  return side.floor ? call(Op::Max, reached, *side.floor) : reached;
}

Expr Thresholds::crosses(const Threshold& threshold) {
  const Side& side = threshold.side;
  const auto is_below = [&](Expr value, Expr level) {
    return threshold.is_strict ? value < -level : value <= level;
  };
  const Expr zero = model_.constant(0);
  Expr passes = 4.0 * side.begin * side.end < side.twice_variance * side.excursion;
  if (!is_unbounded(side)) {
    // A threshold may lie on a wall, to which a point returns only to rounding.
    const Expr rounding =
        8 * builder_.epsilon() * (size_of_terms(side.value) + call(Op::Abs, side.begin));
    passes = both(is_below(side.least_on_way_to(walls_.free_end(side)), zero),
                  is_below(least_of(side), rounding));
  }
  passes = either(is_below(side.value, zero), passes);
  return threshold.guard.is(1)
             ? passes
             : both(both(frame_.at_begin(threshold.guard), threshold.guard), passes);
}

Expr Thresholds::crosses(const std::vector<Threshold>& thresholds) {
  Expr any = model_.constant(0);
  for (const Threshold& threshold : thresholds)
    any = any.is(0) ? crosses(threshold) : either(any, crosses(threshold));
  return any;
}

// By an inverse Gaussian variate. A path meets each condition once, so it draws once for all.
// Towards the threshold of a stop, the last part of a step has no excursion, and is a straight
// line.
Expr Thresholds::fraction_of(const Side& side) {
  if (draws_.empty()) {
    draws_.push_back(builder_.add_hidden_draw("(size of a crossing)", false));
    draws_.push_back(builder_.add_hidden_draw("(root of a crossing)", true));
  }
  const Expr beyond = call(Op::Abs, walls_.free_end(side));
  const Expr spread =
      choose(side.excursion > 0.0, 0.25 * draws_[0] * draws_[0] * side.twice_variance / side.begin,
             model_.constant(0));
  const Expr larger = beyond + spread + call(Op::Sqrt, spread * (spread + 2.0 * beyond));
  const Expr root =
      choose(draws_[1] * (larger + beyond) > larger, beyond * (beyond / larger), larger);
  const Expr fraction = side.begin / (side.begin + root);
  // A step must keep a length, by which its reactions are divided.
  constexpr double shortest = 1e-12;
  return choose(fraction > shortest, fraction, model_.constant(shortest));
}

Vector Thresholds::crossing(const std::vector<Threshold>& thresholds) {
  Expr earliest = model_.constant(1);
  Expr number = model_.constant(0);
  for (std::size_t k = 0; k < thresholds.size(); ++k) {
    const Expr fraction = fraction_of(thresholds[k].side);
    const Expr is_first = both(crosses(thresholds[k]), fraction <= earliest);
    earliest = choose(is_first, fraction, earliest);
    number = choose(is_first, model_.constant(static_cast<double>(k)), number);
  }
  return {earliest, number};
}

}  // namespace stiction::schemes
