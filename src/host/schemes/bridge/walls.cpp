#include "host/schemes/bridge/walls.hpp"

#include <algorithm>
#include <set>

#include "host/model/constraint_frame.hpp"
#include "host/model/reactions.hpp"

namespace stiction::schemes {

using namespace model;

namespace {

using expr::Op;

bool holds_variable_of(const Law& law, const Side& side) {
  return (law.lower || law.upper || !law.faces.empty() || !law.function.empty()) &&
         std::ranges::any_of(side.gradient, [&](const auto& slope) {
           return std::ranges::count(law.on, slope.index) > 0;
         });
}

}  // namespace

bool is_on_surface(const Model& model) {
  return !model.dynamics.constraints.empty() && !model.dynamics.mechanics;
}

bool meets_noise(const Law& law, const BridgeFrame& frame) {
  return !law.faces.empty() && std::ranges::any_of(law.on, [&](std::size_t state) {
    return frame.is_noisy(law.faces[0].gap.graph().leaf(Op::State, static_cast<int>(state)));
  });
}

BridgedWalls::BridgedWalls(const Model& model, BridgeFrame& frame) : model_(model), frame_(frame) {
  for (std::size_t index = 0; index < model.dynamics.laws.size(); ++index) {
    if (meets_noise(model.dynamics.laws[index], frame)) laws_.push_back(index);
  }
  if (laws_.empty()) return;
  const ReactionLayout layout(model);
  Vector free = model.state_vector();
  Vector old;
  for (const Expr variable : free) old.push_back(frame.at_begin(variable));
  for (const std::size_t index : laws_) {
    const Law& law = model.dynamics.laws[index];
    for (std::size_t k = 0; k < law.on.size(); ++k)
      free[law.on[k]] =
          free[law.on[k]] - model.arguments().reaction(layout.first_of_law(index) + k);
  }
  push_ = free;
  for (std::size_t k = 0; k < layout.size(); ++k) push_.push_back(model.arguments().reaction(k));
  for (const std::size_t index : laws_) add_pushes(index, old, free);
}

void BridgedWalls::add_pushes(std::size_t index, const Vector& old, Vector& free) {
  const Law& law = model_.dynamics.laws[index];
  const Expr zero = model_.constant(0);
  Vector sums(law.on.size(), zero);
  // A law's coefficients see the old state.
  Vector ahead = old;
  for (const std::size_t state : law.on) ahead[state] = free[state];
  for (const Face& face : law.faces) {
    if (!frame_.is_noisy(face.gap)) continue;
    const Side side = frame_.side_of({face.gap}, zero, law.on);
    laws_by_family_.emplace(side.family, index);
    Expr last = at_state({face.gap}, side.is_linear() ? ahead : old)[0];
    for (const auto& [i, slope] : side.is_linear() ? SparseVector() : side.gradient)
      last = last + frame_.at_begin(slope) * (free[i] - old[i]);
    // Of parallel faces, only the nearest pushes.
    Expr& earlier = pushed_.try_emplace(side.excursion.id(), zero).first->second;
    const Expr depth = expr::minus(-side.least_on_way_to(last), earlier);
    earlier = expr::plus(earlier, choose(depth > 0.0, depth, zero));
    for (const auto& [k, direction] : sparse(face.push))
      sums[k] = expr::plus(sums[k], choose(depth > 0.0, depth * frame_.at_begin(direction), zero));
  }
  const std::size_t first = free.size() + ReactionLayout(model_).first_of_law(index);
  for (std::size_t k = 0; k < law.on.size(); ++k) {
    push_[law.on[k]] = expr::plus(push_[law.on[k]], sums[k]);
    push_[first + k] = sums[k];
  }
}

Expr BridgedWalls::free_end(const Side& side) const {
  std::set<std::size_t> facing;
  for (auto [entry, end] = laws_by_family_.equal_range(side.family); entry != end; ++entry)
    facing.insert(entry->second);
  Expr last = side.end;
  for (const std::size_t index : facing) {
    const Law& law = model_.dynamics.laws[index];
    const std::size_t first = ReactionLayout(model_).first_of_law(index);
    Expr lift = model_.constant(0);
    for (const auto& [i, slope] : side.gradient) {
      const auto k = static_cast<std::size_t>(std::ranges::find(law.on, i) - law.on.begin());
      if (k < law.on.size())
        lift = expr::plus(lift, frame_.at_begin(slope) * model_.arguments().reaction(first + k));
    }
    last = last - choose(lift > 0.0, lift, model_.constant(0));
  }
  return last;
}

bool BridgedWalls::confine(const Side& side) const {
  return is_on_surface(model_) || std::ranges::any_of(model_.dynamics.laws, [&](const Law& law) {
           return holds_variable_of(law, side);
         });
}

Vector BridgedWalls::projected(Vector point, const Side& side) const {
  for (const Law& law : model_.dynamics.laws) {
    if (!holds_variable_of(law, side)) continue;
    Expr& first = point[law.on[0]];
    if (law.lower) first = call(Op::Max, first, *law.lower);
    if (law.upper) first = call(Op::Min, first, *law.upper);
    if (!law.function.empty()) {
      // Where its domain ends is not known, so a point beyond it leaves the step to its ends.
      const Expr value = expr::substitute({law.function.data(), 1}, [&](Expr node) {
        return node.op() == Op::Argument ? std::optional(first) : std::nullopt;
      })[0];
      first = choose(is_finite(value), first, model_.state(law.on[0]));
    }
    if (law.on.size() == 1) continue;
    for (const Face& face : law.faces) {
      const Expr gap = at_state({face.gap}, point)[0];
      for (const auto& [k, direction] : sparse(at_state(face.push, point))) {
        Expr& own = point[law.on[k]];
        own = choose(gap < model_.constant(0), own - gap * direction, own);
      }
    }
  }
  if (!is_on_surface(model_)) return point;
  const Vector nearer = ConstraintFrame(model_, metric_of(model_)).newton_step();
  return at_state(nearer, at_state(nearer, at_state(nearer, point)));
}

}  // namespace stiction::schemes
