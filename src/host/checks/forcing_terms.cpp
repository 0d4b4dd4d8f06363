#include "host/checks/forcing_terms.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <set>
#include <unordered_map>

namespace stiction::checks {

using namespace model;

namespace {

using expr::Op;

std::vector<Expr> read_at_every_step(const Model& model) {
  std::vector<Expr> roots = model.dynamics.drift;
  for (const SparseVector& column : model.dynamics.noise) {
    for (const expr::SparseEntry& entry : column) roots.push_back(entry.value);
  }
  for (const Law& law : model.dynamics.laws) {
    roots.insert(roots.end(), law.coefficients.begin(), law.coefficients.end());
    if (!law.function.empty()) roots.push_back(law.function[0]);
    if (law.mobility) roots.push_back(*law.mobility);
  }
  std::ranges::copy(model.dynamics.contact_terms(), std::back_inserter(roots));
  for (const Constraint& constraint : model.dynamics.constraints) roots.push_back(constraint.level);
  for (const Tracker& tracker : model.observation.trackers) {
    if (tracker.kind != Tracker::Kind::Snapshot) roots.push_back(tracker.input);
  }
  for (const Event& event : model.dynamics.events) {
    if (event.trigger != Event::Trigger::Every) roots.push_back(event.cause);
  }
  if (model.observation.stop) roots.push_back(*model.observation.stop);
  std::erase_if(roots, [](Expr root) { return !root.depends_on(on::time); });
  return roots;
}

// A node of the model, with all but the time held still.
struct Still {
  Expr value;
  bool is_own = true;  // nothing had to be held
  int terms = 0;       // how many subexpressions of time it combines, up to 2
};

// Whether its operands' shape in time shows through, whatever the state. A denominator such as
// x + cos(t) has poles for some states only.
bool only_combines(Op op, const Still& second) {
  if (op == Op::Divide) return second.is_own || second.terms == 0;
  return op == Op::Add || op == Op::Subtract || op == Op::Negate || op == Op::Multiply ||
         op == Op::And || op == Op::Or || op == Op::Not || op == Op::If;
}

bool hides_its_terms(Expr node) {
  const Op op = node.op();
  return op != Op::Add && op != Op::Subtract && op != Op::Negate && op != Op::Multiply &&
         op != Op::Divide;
}

// Nodes get different values, so that they do not cancel. A condition lets through what it is
// joined with.
Still held_still(Expr node, expr::Graph& graph) {
  const double arbitrary = 0.5 + std::fmod(node.id() * std::numbers::phi, 1.0);
  return {graph.constant(is_condition(node.op()) ? 1 : arbitrary), false};
}

Still still_leaf(Expr node, expr::Graph& graph) {
  switch (node.op()) {
    case Op::Constant: return {graph.constant(node.value())};
    case Op::Time: return {graph.leaf(Op::Time), true, 1};
    case Op::StepSize: return {graph.leaf(Op::StepSize)};
    // One path stands for all, so that a wave with a random phase is still a wave.
    case Op::Draw: return {graph.constant(node.index() % 2 == 1 ? 0.382 : 0.3)};
    case Op::Parameter:
      return {node.depends_on(on::sweep) ? graph.swept_parameter(node.index())
                                         : graph.leaf(Op::Parameter, node.index())};
    default: return held_still(node, graph);
  }
}

Still still_operation(Expr node, std::array<Still, 3> operands, expr::Graph& graph) {
  const Op op = node.op();
  bool is_own = op != Op::Record && op != Op::RecordSlope;
  int terms = 0;
  for (Still& operand : operands) {
    is_own = is_own && operand.is_own;
    terms += operand.terms;
    if (op == Op::Or && !operand.is_own && operand.terms == 0) operand.value = graph.constant(0);
  }
  if (!is_own && (terms == 0 || !only_combines(op, operands[1]))) return held_still(node, graph);
  return {graph.apply(op, operands[0].value, operands[1].value, operands[2].value), is_own,
          std::min(terms, is_own ? 1 : 2)};
}

}  // namespace

ForcingTerms::ForcingTerms(const Model& model) {
  graph->make_room(model.graph->size());
  std::unordered_map<std::uint32_t, Still> stills;
  std::set<std::uint32_t> taken;
  std::vector<ForcingTerm> combined;
  const auto take_whole = [&](Expr node) {
    const Still& still = stills.at(node.id());
    if (still.terms < (still.is_own ? 1 : 2) || node.op() == Op::Time) return;
    if (!taken.insert(still.value.id()).second) return;
    (still.is_own ? expressions : combined).push_back({still.value, node});
  };
  // A slow term's range would hide the pulses of a smaller one that is added to it.
  const auto take = [&](Expr node) {
    take_whole(node);
    if (!stills.at(node.id()).is_own) return;
    for (const Expr part : expr::postorder({&node, 1}, hides_its_terms)) {
      if (part.op() != Op::Add && part.op() != Op::Subtract) continue;
      if (!part.operand(0).depends_on(on::time) || !part.operand(1).depends_on(on::time)) continue;
      take_whole(part.operand(0));
      take_whole(part.operand(1));
    }
  };

  const std::vector<Expr> roots = read_at_every_step(model);
  for (const Expr node : expr::postorder(roots)) {
    const int arity = info(node.op()).arity;
    std::array<Still, 3> operands{};
    for (int i = 0; i < arity; ++i) {
      operands.at(static_cast<std::size_t>(i)) = stills.at(node.operand(i).id());
    }
    const Still still =
        arity == 0 ? still_leaf(node, *graph) : still_operation(node, operands, *graph);
    stills.emplace(node.id(), still);
    if (node.op() == Op::Record) {
      if (node.operand(0).op() == Op::Time)
        records.push_back(static_cast<std::size_t>(node.operand(1).value()));
      continue;
    }
    for (int i = 0; i < arity && !still.is_own; ++i) {
      if (still.terms == 0 || operands.at(static_cast<std::size_t>(i)).is_own)
        take(node.operand(i));
    }
  }
  for (const Expr root : roots) take(root);
  expressions.insert(expressions.end(), combined.begin(), combined.end());
}

}  // namespace stiction::checks
