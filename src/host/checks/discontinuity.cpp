#include "host/checks/discontinuity.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "host/expr/evaluate.hpp"
#include "host/expr/smoothness.hpp"
#include "host/model/probe_values.hpp"

namespace stiction::checks {

using namespace model;

namespace {

using expr::Op;

constexpr int lines = 384;
constexpr int enough_crossings = 48;
constexpr int coarse_halvings = 24;
constexpr int all_halvings = 50;

// What tells the two sides of this node's switch apart, if it has one.
std::optional<Expr> side_of(Expr node) {
  const Op op = node.op();
  const auto as_truth = [&](int position) -> std::optional<Expr> {
    const Expr operand = node.operand(position);
    if (is_condition(operand.op())) return std::nullopt;
    return equal(operand, node.graph().constant(0));
  };
  if (op == Op::If || op == Op::Not) return as_truth(0);
  if (op == Op::And || op == Op::Or) return as_truth(0) ? as_truth(0) : as_truth(1);
  if (op == Op::Atan2) return node.operand(0) > 0.0;
  if (is_condition(op) || op == Op::Sign || op == Op::Floor) return node;
  return std::nullopt;
}

// Where a ratio may be a sign in disguise: at the kinks of its terms.
std::vector<Expr> kinks_of(Expr ratio) {
  std::vector<Expr> sides;
  if (ratio.op() != Op::Divide || ratio.operand(1).depends_only_on(on::point)) return sides;
  for (const Expr part : expr::postorder({&ratio, 1})) {
    const Expr a = part.operand(0);
    if (part.op() == Op::Abs) sides.push_back(a > 0.0);
    if (part.op() == Op::Min || part.op() == Op::Max) sides.push_back(a > part.operand(1));
    if (is_root_of_square(part)) sides.push_back(a.operand(0) > 0.0);
  }
  return sides;
}

enum class Finding { Jumps, Continuous, NeverFlips };

class Probe {
 public:
  Probe(const Model& model, const Grid& grid, const Sweep& sweep, Expr root, Expr side)
      : grid_(grid), sweep_points_(sweep.size()), at_points_(sweep, model) {
    program_ = expr::Program(
        expr::substitute(std::array{side, root}, [&](Expr node) -> std::optional<Expr> {
          if (node.depends_only_on(on::point)) return node;
          if (info(node.op()).arity > 0 || node.op() == Op::StepSize) return std::nullopt;
          leaves_.push_back(node);
          return model.arguments().probe(leaves_.size() - 1);
        }));
  }

  Finding look() {
    int crossings = 0;
    for (int line = 0; line < lines && crossings < enough_crossings; ++line) {
      const double scale = std::pow(10.0, line % 12 - 3);
      parameters_ = at_points_.at(random_.below(sweep_points_));
      from_ = random_point(scale);
      to_ = random_point(scale);
      const std::optional<bool> jumps = jumps_along_line();
      if (jumps.value_or(false)) return Finding::Jumps;
      crossings += jumps ? 1 : 0;
    }
    return crossings > 0 ? Finding::Continuous : Finding::NeverFlips;
  }

 private:
  struct Sample {
    double place;
    double side;
    double value;
  };

  std::vector<double> random_point(double scale) {
    std::vector<double> point;
    for (const Expr leaf : leaves_) {
      point.push_back(
          leaf.op() == Op::Time   ? std::lerp(grid_.start(), grid_.end(), random_.uniform())
          : leaf.op() == Op::Draw ? random_.drawn(static_cast<std::size_t>(leaf.index()))
                                  : scale * random_.either_sign());
    }
    return point;
  }

  Sample at(double place) {
    std::vector<double> point;
    for (std::size_t i = 0; i < from_.size(); ++i) {
      point.push_back(from_[i] + place * (to_[i] - from_[i]));
    }
    const auto values =
        program_({.parameters = parameters_, .step = grid_.step(0), .arguments = point});
    return {place, values[0], values[1]};
  }

  // The gap across a jump stays as the bracket closes. Nothing, if the line shows neither.
  std::optional<bool> jumps_along_line() {
    Sample low = at(0);
    Sample high = at(1);
    if (!(std::abs(low.side - high.side) > 0)) return std::nullopt;
    double coarse_gap = 0;
    for (int halving = 0; halving < all_halvings; ++halving) {
      if (halving == coarse_halvings) coarse_gap = std::abs(high.value - low.value);
      const Sample middle = at((low.place + high.place) / 2);
      (middle.side == low.side ? low : high) = middle;
    }
    const double gap = std::abs(high.value - low.value);
    if (!std::isfinite(gap + coarse_gap)) return std::nullopt;
    return gap > 0.1 * coarse_gap && gap > 1e-12 * std::abs(low.value);
  }

  const Grid& grid_;
  std::size_t sweep_points_;
  PointParameters at_points_;
  std::span<const double> parameters_;
  std::vector<Expr> leaves_;
  expr::Program program_;
  ProbeValues random_;
  std::vector<double> from_;
  std::vector<double> to_;
};

}  // namespace

std::optional<Expr> find_discontinuity(const Model& model, const Grid& grid, const Sweep& sweep,
                                       Expr root, const expr::Predicate& moves) {
  const auto is_same_for_all = [](Expr node) { return node.depends_only_on(on::point); };
  for (const Expr node : expr::postorder({&root, 1}, is_same_for_all)) {
    const auto across = [&](Expr side) {
      return is_same_for_all(side) || !moves(side) ? Finding::Continuous
                                                   : Probe(model, grid, sweep, root, side).look();
    };
    if (const auto side = side_of(node); side && across(*side) != Finding::Continuous) return node;
    for (const Expr side : kinks_of(node)) {
      if (across(side) == Finding::Jumps) return node;
    }
  }
  return std::nullopt;
}

}  // namespace stiction::checks
