#include "host/schemes/bridge/frame.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "host/expr/derivative.hpp"
#include "host/model/constraint_frame.hpp"
#include "host/model/reactions.hpp"

namespace stiction::schemes {

using namespace model;

namespace {

using expr::Op;

std::vector<SparseVector> tangent_columns(const Model& model) {
  std::vector<SparseVector> columns = model.dynamics.noise;
  if (model.dynamics.constraints.empty()) return columns;
  const ConstraintFrame frame(model, metric_of(model));
  // A mechanical model's noise moves its velocities.
  const auto first =
      static_cast<std::ptrdiff_t>(model.dynamics.mechanics ? moved_states(model) : 0);
  for (SparseVector& column : columns) {
    Vector all = dense(column, model.symbols.states.size(), model.constant(0));
    const auto moved = all.begin() + first;
    std::ranges::copy(frame.tangent({moved, moved + std::ssize(frame.variables())}), moved);
    column = sparse(all);
  }
  return columns;
}

// Whether `node` rises or falls with its operand, or 0 if that is not known.
int direction_in(Expr node, int position) {
  switch (node.op()) {
    case Op::Negate: return -1;
    case Op::Subtract: return 1 - 2 * position;
    case Op::Multiply:
    case Op::Divide: {
      const Expr other = node.operand(1 - position);
      if (!other.is_constant() || (node.op() == Op::Divide && position == 1)) return 0;
      return other.value() < 0 ? -1 : 1;
    }
    case Op::Add:
    case Op::Min:
    case Op::Max:
    case Op::Sqrt:
    case Op::Exp:
    case Op::Log: return 1;
    default: return 0;
  }
}

}  // namespace

Vector at_state(const Vector& values, const Vector& state) {
  return expr::substitute(values, [&](Expr node) -> std::optional<Expr> {
    if (!node.depends_on(on::state)) return node;
    if (node.op() != Op::State) return std::nullopt;
    return state[static_cast<std::size_t>(node.index())];
  });
}

bool Side::is_linear() const {
  return std::ranges::none_of(gradient,
                              [](const auto& slope) { return slope.value.depends_on(on::state); });
}

Expr Side::least_on_way_to(Expr last) const {
  const Expr rise = last - begin;
  return 0.5 * (begin + last - call(Op::Sqrt, rise * rise + twice_variance * excursion));
}

BridgeFrame::BridgeFrame(const Model& model)
    : model_(model), columns_(tangent_columns(model)), is_driven_(model.symbols.states.size()) {
  for (const SparseVector& column : columns_) {
    for (const expr::SparseEntry& entry : column) is_driven_[entry.index] = true;
  }
}

bool BridgeFrame::is_noisy(Expr value) const {
  const auto is_known = [&](Expr node) { return is_noisy_.contains(node.id()); };
  for (const Expr node : expr::postorder({&value, 1}, is_known)) {
    if (is_known(node)) continue;
    bool own = node.op() == Op::State && is_driven_[static_cast<std::size_t>(node.index())];
    for (int i = 0; i < info(node.op()).arity; ++i) own = own || is_noisy_.at(node.operand(i).id());
    is_noisy_.emplace(node.id(), own);
  }
  return is_noisy_.at(value.id());
}

std::size_t BridgeFrame::first_term() const { return 3 + ReactionLayout(model_).size(); }

Expr BridgeFrame::side_met() const { return model_.arguments().probe(first_term() - 2); }

Expr BridgeFrame::follows_noise() const { return model_.arguments().probe(first_term() - 1); }

Expr BridgeFrame::add_term(Expr value) {
  bridge_.at_begin.push_back(value);
  return model_.arguments().probe(first_term() + bridge_.at_begin.size() - 1);
}

Expr BridgeFrame::at_begin(Expr value) {
  if (value.depends_only_on(on::path)) return value;
  if (!terms_.contains(value.id())) terms_.emplace(value.id(), add_term(value));
  return terms_.at(value.id());
}

SparseVector BridgeFrame::gradient_of(Expr value) const {
  const std::vector<int> states = expr::leaves({&value, 1}, Op::State);
  Vector variables;
  for (const int state : states) variables.push_back(model_.state(static_cast<std::size_t>(state)));
  SparseVector slopes = sparse(expr::gradient(value, variables));
  for (expr::SparseEntry& slope : slopes)
    slope.index = static_cast<std::size_t>(states[slope.index]);
  return slopes;
}

Vector BridgeFrame::by_noise(const SparseVector& gradient) const {
  const Vector slopes = dense(gradient, is_driven_.size(), model_.constant(0));
  Vector weights;
  for (const SparseVector& column : columns_) {
    Expr& sum = weights.emplace_back(model_.constant(0));
    for (const auto& [i, size] : column) sum = expr::plus(sum, expr::times(size, slopes[i]));
  }
  return weights;
}

Vector BridgeFrame::motion(const Vector& weights) const {
  return combination(columns_, is_driven_.size(), model_.constant(0),
                     [&](std::size_t j) { return weights[j]; });
}

// `distance` is how far the side is from mattering, in variances.
Expr BridgeFrame::excursion_of(Family& family, int sign, Expr distance) {
  const auto [entry, is_new] = family.excursions.try_emplace(sign, bridge_.excursions.size());
  if (is_new) {
    const Expr size = length(family.weights);
    Expr along = model_.constant(0);
    for (const auto& [j, weight] : sparse(family.weights)) {
      const Expr unit = weight / size;
      along = expr::plus(along, choose(is_finite(unit), unit, model_.constant(0)) *
                                    model_.arguments().increment(j));
    }
    const Expr variate = add_term(model_.arguments().increment(
        model_.symbols.noises.size() + model_.further_variates() + entry->second));
    bridge_.excursions.push_back({family.name + (sign > 0 ? " down" : " up"),
                                  sign > 0 ? along : -along,
                                  static_cast<std::size_t>(variate.index()), model_.constant(1)});
    distances_.push_back(model_.constant(infinity));
  }
  Expr& least = distances_[entry->second];
  least = choose(distance < least, distance, least);
  return model_.arguments().probe(bridge_.excursions[entry->second].argument);
}

// Its name is in the key of its noise, so that observing more changes no path. `sign` turns with
// the family's direction, and becomes 0 if that is not known ahead.
std::size_t BridgeFrame::family_of(SparseVector gradient, int& sign) {
  std::erase_if(gradient, [&](const auto& slope) { return !is_driven_[slope.index]; });
  const bool is_fixed =
      std::ranges::all_of(gradient, [](const auto& slope) { return slope.value.is_constant(); });
  const double unit = is_fixed && !gradient.empty() ? gradient[0].value.value() : 1;
  if (unit < 0) sign = -sign;
  std::string name;
  std::string key;
  for (auto& [i, slope] : gradient) {
    if (is_fixed) slope = model_.constant(slope.value() / unit);
    name += fmt::format("{} {:.10g} ", model_.symbols.states[i], is_fixed ? slope.value() : 0);
    key += is_fixed ? "" : fmt::format("{} ", slope.id());
  }
  Vector weights = by_noise(gradient);
  // Whatever one noise alone drives has that noise's excursions.
  if (const SparseVector driving = sparse(weights);
      driving.size() == 1 && columns_[driving[0].index].size() > 1) {
    weights[driving[0].index] = model_.constant(1);
    name = fmt::format("noise {} ", driving[0].index);
    key.clear();
    sign = 0;
  }
  const auto [entry, is_new] = family_by_gradient_.try_emplace(name + key, families_.size());
  if (is_new) {
    const auto earlier = std::ranges::count_if(
        families_, [&](const Family& other) { return other.name.starts_with(name + "#"); });
    families_.push_back({fmt::format("{}#{}", name, earlier), weights});
  }
  return entry->second;
}

// The quantity is what is left once the functions of one noisy argument are taken off.
void BridgeFrame::join_family(Side& side, Expr margin) {
  Expr quantity = side.value;
  int sign = 1;
  while (info(quantity.op()).arity == 1 || info(quantity.op()).arity == 2) {
    const Expr first = quantity.operand(0);
    const Expr last = quantity.operand(info(quantity.op()).arity - 1);
    const bool is_shared = info(quantity.op()).arity == 2 && is_noisy(first) && is_noisy(last);
    if (quantity.op() == Op::Hypot) {
      quantity = first * first + last * last;
    } else if (is_shared && !first.same_as(last)) {
      break;
    } else {
      sign *= is_shared ? 0 : direction_in(quantity, is_noisy(first) ? 0 : 1);
      quantity = is_noisy(first) ? first : last;
    }
  }
  side.family = family_of(gradient_of(quantity), sign);
  Family& family = families_[side.family];
  const Vector weights = by_noise(side.gradient);
  const Expr distance = margin / expr::dot(weights, weights) * margin;
  const Expr agrees = expr::dot(weights, family.weights) > 0.0;
  if (sign == 0 && agrees.is_constant()) sign = agrees.is(0) ? -1 : 1;
  if (sign != 0) {
    side.excursion = excursion_of(family, sign, distance);
    return;
  }
  const Expr never = model_.constant(infinity);
  const Expr down = excursion_of(family, 1, choose(agrees, distance, never));
  side.excursion =
      choose(at_begin(agrees), down, excursion_of(family, -1, choose(agrees, never, distance)));
}

// Of those that are linked by shared noises, the one that is nearest to mattering.
void BridgeFrame::choose_joined(std::vector<Excursion>& excursions) const {
  std::vector<std::size_t> groups(columns_.size());
  std::iota(groups.begin(), groups.end(), 0);
  for (const Family& family : families_) {
    const SparseVector driving = sparse(family.weights);
    for (const expr::SparseEntry& entry : driving)
      std::ranges::replace(groups, std::size_t{groups[entry.index]},
                           std::size_t{groups[driving[0].index]});
  }
  std::map<std::size_t, std::vector<std::size_t>> members;
  for (const Family& family : families_) {
    const SparseVector driving = sparse(family.weights);
    for (const auto& [sign, excursion] : family.excursions) {
      if (!driving.empty()) members[groups[driving[0].index]].push_back(excursion);
    }
  }
  for (const auto& [group, own] : members) {
    const auto number = [&](std::size_t excursion) {
      return model_.constant(static_cast<double>(excursion));
    };
    Expr least = distances_[own[0]];
    Expr nearest = number(own[0]);
    for (const std::size_t excursion : std::span(own).subspan(1)) {
      nearest = choose(distances_[excursion] < least, number(excursion), nearest);
      least = call(Op::Min, least, distances_[excursion]);
    }
    for (const std::size_t excursion : own)
      excursions[excursion].is_joined = equal(nearest, number(excursion));
  }
}

Side BridgeFrame::side_of(const expr::Piece& piece, Expr slack,
                          const std::vector<std::size_t>& variables) {
  Side side;
  side.value = side.end = piece.value;
  side.gradient = gradient_of(piece.value);
  std::erase_if(side.gradient, [&](const auto& slope) {
    return !variables.empty() && std::ranges::count(variables, slope.index) == 0;
  });
  side.begin = at_begin(piece.value);
  const Vector weights = by_noise(side.gradient);
  side.twice_variance = at_begin(2.0 * model_.step_size() * expr::dot(weights, weights));
  join_family(side, expr::plus(piece.value, slack));
  if (const auto& kink = piece.convex_abs) {
    const auto with = [&](Expr branch) {
      return expr::substitute({&piece.value, 1}, [&](Expr node) {
        return node.same_as(*kink) ? std::optional(branch) : std::nullopt;
      })[0];
    };
    side.end = with(at_begin(call(Op::Sign, kink->operand(0))) * kink->operand(0));
    side.floor = with(model_.constant(0));
  }
  return side;
}

Bridge BridgeFrame::finish(const Vector& roots) const {
  Bridge bridge = bridge_;
  choose_joined(bridge.excursions);
  const std::vector<int> used = expr::leaves(roots, Op::Argument);
  const std::size_t first = first_term();
  for (std::size_t k = 0; k < bridge.at_begin.size(); ++k) {
    if (!std::ranges::binary_search(used, static_cast<int>(first + k)))
      bridge.at_begin[k] = model_.constant(0);
  }
  return bridge;
}

}  // namespace stiction::schemes
