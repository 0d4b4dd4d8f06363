#include "host/codegen/shared_work.hpp"

#include <map>
#include <utility>

namespace stiction::codegen {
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

std::unordered_set<std::uint32_t> step_constant_nodes(std::span<const Expr> roots) {
  std::unordered_set<std::uint32_t> step_constants;
  const auto is_fixed = [](Expr node) { return node.depends_only_on(on::path); };
  for (const Expr node : expr::postorder(roots, is_fixed)) {
    const int arity = info(node.op()).arity;
    bool is_step_constant = !is_fixed(node) && (arity > 0 || node.op() == Op::StepSize);
    for (int i = 0; i < arity; ++i) {
      is_step_constant = is_step_constant && (is_fixed(node.operand(i)) ||
                                              step_constants.contains(node.operand(i).id()));
    }
    if (is_step_constant) step_constants.insert(node.id());
  }
  return step_constants;
}

std::vector<std::vector<std::size_t>> tracker_groups(std::span<const model::Tracker> trackers) {
  struct Open {
    std::size_t group;
    std::unordered_set<std::uint32_t> terms;
  };
  std::vector<std::vector<std::size_t>> groups;
  std::map<std::pair<model::Tracker::Kind, int>, Open> open;
  for (std::size_t index = 0; index < trackers.size(); ++index) {
    const model::Tracker& tracker = trackers[index];
    // An input that reads trackers must wait until all before it have been updated.
    if (tracker.input.depends_on(on::history)) open.clear();
    Open& own =
        open.try_emplace({tracker.kind, tracker.window}, Open{groups.size(), {}}).first->second;
    const auto is_known = [&](Expr node) { return own.terms.contains(node.id()); };
    const auto add_terms = [&] {
      for (const Expr node : expr::postorder({&tracker.input, 1}, is_known)) {
        if (!ignores_state(node)) own.terms.insert(node.id());
      }
    };
    add_terms();
    if (own.group < groups.size() && own.terms.size() > most_terms_together) {
      own = {groups.size(), {}};
      add_terms();
    }
    if (own.group == groups.size()) groups.emplace_back();
    groups[own.group].push_back(index);
  }
  return groups;
}

std::vector<std::size_t> tracker_places(const std::vector<std::vector<std::size_t>>& groups) {
  std::vector<std::size_t> order;
  for (const auto& group : groups) order.insert(order.end(), group.begin(), group.end());
  std::vector<std::size_t> places(order.size());
  for (std::size_t place = 0; place < order.size(); ++place) places[order[place]] = place;
  return places;
}

std::unordered_map<std::uint32_t, std::size_t> shared_angles(const model::Model& model) {
  std::vector<std::vector<Expr>> users(1);
  for (const model::Routine& routine : model.stepping.stepper.routines) {
    users[0].insert(users[0].end(), routine.outputs.begin(), routine.outputs.end());
  }
  for (const model::Tracker& tracker : model.observation.trackers) users.push_back({tracker.input});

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

}  // namespace stiction::codegen
