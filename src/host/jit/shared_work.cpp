#include "host/jit/shared_work.hpp"

#include <vector>

namespace stiction::jit {
namespace {

using expr::Expr;
using expr::Op;
namespace on = expr::on;

// Each takes three values of every path's registers or stack.
constexpr std::size_t most_shared_angles = 64;

// The time to compile a function grows faster than its length.
constexpr std::size_t most_terms_together = 2000;

bool ignores_state(Expr node) { return !node.depends_on(on::state); }

}  // namespace

std::unordered_set<std::uint32_t> paced_nodes(std::span<const Expr> roots) {
  std::unordered_set<std::uint32_t> paced;
  const auto is_fixed = [](Expr node) { return node.depends_only_on(on::path); };
  for (const Expr node : expr::postorder(roots, is_fixed)) {
    const int arity = info(node.op()).arity;
    bool is_paced = !is_fixed(node) && (arity > 0 || node.op() == Op::StepSize);
    for (int i = 0; i < arity; ++i) {
      is_paced = is_paced && (is_fixed(node.operand(i)) || paced.contains(node.operand(i).id()));
    }
    if (is_paced) paced.insert(node.id());
  }
  return paced;
}

std::size_t companions(std::span<const model::Tracker> trackers) {
  std::unordered_set<std::uint32_t> terms;
  std::size_t count = 0;
  for (const model::Tracker& tracker : trackers) {
    bool has_common_term = false;
    for (const Expr node : expr::postorder({&tracker.input, 1}, ignores_state)) {
      if (ignores_state(node) || node.op() == Op::State) continue;
      has_common_term = !terms.insert(node.id()).second || has_common_term;
    }
    // An input that reads a tracker must wait until that one has been updated.
    const bool joins = has_common_term && terms.size() <= most_terms_together &&
                       tracker.kind == trackers[0].kind && tracker.window == trackers[0].window &&
                       !tracker.input.depends_on(on::history);
    if (count > 0 && !joins) break;
    ++count;
  }
  return count;
}

std::unordered_map<std::uint32_t, std::size_t> shared_angles(const model::Model& model) {
  std::vector<std::vector<Expr>> users(1);
  for (const model::Routine& routine : model.stepper.routines) {
    users[0].insert(users[0].end(), routine.outputs.begin(), routine.outputs.end());
  }
  for (const model::Tracker& tracker : model.trackers) users.push_back({tracker.input});

  std::unordered_map<std::uint32_t, std::size_t> first_user;
  std::unordered_map<std::uint32_t, std::size_t> shared;
  for (std::size_t user = 0; user < users.size(); ++user) {
    for (const Expr node : expr::postorder(users[user], ignores_state)) {
      if ((node.op() != Op::Sin && node.op() != Op::Cos) || ignores_state(node)) continue;
      const std::uint32_t angle = node.operand(0).id();
      const bool is_shared = first_user.try_emplace(angle, user).first->second != user;
      if (is_shared && shared.size() < most_shared_angles) shared.try_emplace(angle, shared.size());
    }
  }
  return shared;
}

}  // namespace stiction::jit
