// The extremes of a step, and whether and when it crosses a threshold.
#pragma once

#include <utility>

#include "host/schemes/bridge/walls.hpp"

namespace stiction::schemes {

// A condition holds once one of its thresholds is below 0, or unless strict at 0.
struct Threshold {
  Side side;
  bool is_strict;
  expr::Expr guard;  // a condition without noise, which must hold throughout the step
};

class Thresholds {
 public:
  Thresholds(model::Builder& builder, BridgeFrame& frame, const BridgedWalls& walls)
      : builder_(builder),
        model_(builder.model()),
        frame_(frame),
        walls_(walls),
        slack_(model_.constant(0)) {}

  // For the sides that are made from here on, as in BridgeFrame::side_of.
  void set_slack(expr::Expr slack) { slack_ = slack; }

  // These two note a noisy part that they have to leave to the grid.
  std::vector<Threshold> of_condition(expr::Expr condition, bool is_negated = false);
  expr::Expr highest(expr::Expr value);
  // Whether they have, since the last call.
  bool take_gap() { return std::exchange(has_gap_, false); }

  // From here on, no extreme passes these.
  void stop_at(const std::vector<Threshold>& thresholds) { stops_ = thresholds; }

  expr::Expr crosses(const std::vector<Threshold>& thresholds);
  // The fraction of the step at the earliest crossing, or 1, and the number of its threshold.
  expr::Vector crossing(const std::vector<Threshold>& thresholds);

 private:
  std::vector<Side> sides_of(expr::Expr value);
  [[nodiscard]] expr::Expr in_present_terms(expr::Expr condition) const;
  [[nodiscard]] bool follows_noise(expr::Expr value) const;
  [[nodiscard]] std::vector<const Side*> stops_across(const Side& side) const;
  [[nodiscard]] bool is_unbounded(const Side& side) const;
  expr::Expr least_of(const Side& side);
  expr::Expr crosses(const Threshold& threshold);
  expr::Expr fraction_of(const Side& side);

  model::Builder& builder_;
  const model::Model& model_;
  BridgeFrame& frame_;
  const BridgedWalls& walls_;
  expr::Expr slack_;
  std::vector<Threshold> stops_;
  expr::Vector draws_;  // a Gaussian and a uniform number, once they are needed
  bool has_gap_ = false;
};

}  // namespace stiction::schemes
