#include "host/checks/noise_jump.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "host/expr/evaluate.hpp"
#include "host/expr/smoothness.hpp"
#include "host/model/probe_values.hpp"
#include "host/support/text.hpp"

namespace stiction::checks {

using namespace model;

namespace {

using expr::Op;

// A value that changes where `node` switches. A kink counts, as x/abs(x) is made of one.
std::optional<Expr> switch_in(Expr node) {
  const Op op = node.op();
  if (op == Op::Less || op == Op::LessEqual || op == Op::Sign || op == Op::Floor) return node;
  if (op == Op::Abs || op == Op::Atan2) return node.operand(0) > 0.0;
  if (is_root_of_square(node)) return node.operand(0).operand(0) > 0.0;
  return std::nullopt;
}

// Moves one variable outwards from 0, through all the decades, and looks across each switch.
class SwitchScan {
 public:
  SwitchScan(const Model& model, const Grid& grid, const Sweep& sweep)
      : grid_(grid),
        sweep_points_(sweep.size()),
        parameters_(sweep, model),
        start_(model.dynamics.initial),
        draws_(2 * model.symbols.draws.size()) {}

  bool finds_jump(Expr value, Expr side, std::size_t state) {
    if (++scans_ > most_scans) return false;
    program_ = expr::Program(std::array{side, value});
    state_ = state;
    for (int trial = 0; trial < trials; ++trial) {
      choose_surroundings(trial);
      if (jumps_towards(1) || jumps_towards(-1)) return true;
    }
    return false;
  }

 private:
  static constexpr int most_scans = 256;  // a large model repeats itself
  static constexpr int trials = 12;
  static constexpr int decades = 60;
  static constexpr double least = 1e-60;
  static constexpr int most_switches = 4;  // far out, a periodic function is all rounding

  // The other variables are at their start, at 0, or anywhere near 1.
  void choose_surroundings(int trial) {
    for (std::size_t i = 0; i < draws_.size(); ++i) draws_[i] = random_.drawn(i);
    inputs_ = {.parameters = parameters_.at(random_.below(sweep_points_)),
               .time = std::lerp(grid_.start(), grid_.end(), random_.uniform()),
               .draws = draws_};
    const std::span<const double> start = start_(inputs_);
    states_.assign(start.begin(), start.end());
    for (double& other : states_) {
      if (trial % 3 != 0) other = trial % 3 == 1 ? 0 : 2 * random_.either_sign();
    }
    inputs_.states = states_;
  }

  std::span<const double> at(double x) {
    states_[state_] = x;
    return program_(inputs_);
  }

  bool jumps_towards(double direction) {
    double inner = -direction * least;
    double outer = direction * least;
    for (int rung = 0, switches = 0; rung <= 2 * decades && switches < most_switches; ++rung) {
      const double side = at(inner)[0];
      if (std::abs(at(outer)[0] - side) > 0) {
        if (jumps_between(inner, outer, side)) return true;
        ++switches;
      }
      inner = outer;
      outer *= 10;
    }
    return false;
  }

  // A jump is far larger than what the value does beside it, over a far longer way.
  bool jumps_between(double inner, double outer, double inner_side) {
    for (int halving = 0; halving < 60; ++halving) {
      const double middle = (inner + outer) / 2;
      (at(middle)[0] == inner_side ? inner : outer) = middle;
    }
    const double near = std::max(0x1p-44 * std::abs(inner), least);
    const double far = 0x1p16 * near;
    const double below = at(inner - near)[1];
    const double above = at(inner + near)[1];
    const double change_below = std::abs(at(inner - far)[1] - below);
    const double change_above = std::abs(at(inner + far)[1] - above);
    return std::abs(above - below) >
           8 * (change_below + change_above) + 1e-9 * (std::abs(above) + std::abs(below));
  }

  const Grid& grid_;
  std::size_t sweep_points_;
  PointParameters parameters_;
  expr::Program start_;
  std::vector<double> draws_;
  std::vector<double> states_;
  expr::Inputs inputs_;
  expr::Program program_;
  std::size_t state_ = 0;
  int scans_ = 0;
  ProbeValues random_;
};

// The two calculi agree unless this very noise carries the path across the jump.
std::optional<Expr> jump_along(const SparseVector& column, Expr value, SwitchScan& scan) {
  const auto is_fixed = [](Expr node) { return !node.depends_on(on::state); };
  for (const Expr node : expr::postorder({&value, 1}, is_fixed)) {
    const std::optional<Expr> side = is_fixed(node) ? std::nullopt : switch_in(node);
    if (!side) continue;
    const std::vector<int> read = expr::leaves({&*side, 1}, Op::State);
    for (const expr::SparseEntry& driven : column) {
      if (std::ranges::binary_search(read, static_cast<int>(driven.index)) &&
          scan.finds_jump(value, *side, driven.index)) {
        return node;
      }
    }
  }
  return std::nullopt;
}

}  // namespace

void warn_of_stratonovich_jump(const Builder& builder, const Grid& grid, const Sweep& sweep) {
  const Model& model = builder.model();
  if (model.dynamics.calculus != Calculus::Stratonovich) return;
  SwitchScan scan(model, grid, sweep);
  for (const SparseVector& column : model.dynamics.noise) {
    for (const auto& [state, value] : column) {
      const std::optional<Expr> jump = jump_along(column, value, scan);
      if (!jump) continue;
      builder.warn(
          "stratonovich-jump", {"model.calculus"},
          fmt::format("the noise of {} jumps at {}. Every scheme misses the Stratonovich drift "
                      "there and solves the jump as Ito's, however small the step. Smooth the "
                      "jump, as with tanh, over a width that the steps resolve.",
                      quote(model.symbols.states[state]), printable(model.formula(*jump), 100)));
      return;
    }
  }
}

}  // namespace stiction::checks
