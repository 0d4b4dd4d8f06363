// The geometry of a model's constraints at the current state, as expressions.
#pragma once

#include <functional>

#include "host/model/model.hpp"

namespace stiction::model {

// The matrix that turns a constraint's gradient into the direction of its force.
using Metric = std::function<Vector(const Vector&)>;

// The model's own: "metric" for an SDE, and the inverse of the mass for a mechanical model.
Metric metric_of(const Model& model);

// Constraints move the first so many states: all of an SDE's, or the coordinates.
std::size_t moved_states(const Model& model);

class ConstraintFrame {
 public:
  ConstraintFrame(const Model& model, Metric metric);

  [[nodiscard]] std::size_t count() const { return gradients_.size(); }
  [[nodiscard]] const Vector& variables() const { return variables_; }
  [[nodiscard]] const Vector& gradient(std::size_t k) const { return gradients_[k]; }
  [[nodiscard]] const Vector& direction(std::size_t k) const { return directions_[k]; }
  [[nodiscard]] const Matrix& gram() const { return gram_; }
  [[nodiscard]] Vector raised(const Vector& covector) const { return metric_(covector); }

  // The multipliers whose push changes the constraints' values at the given rates.
  [[nodiscard]] Vector multipliers_for(Vector rates) const {
    return factor_.solve(std::move(rates));
  }

  // The multipliers whose push cancels the part of `motion` that leaves the surface.
  [[nodiscard]] Vector cancelling(const Vector& motion) const;
  [[nodiscard]] Vector pushed(Vector point, const Vector& multipliers) const;
  [[nodiscard]] Vector tangent(const Vector& motion) const {
    return pushed(motion, cancelling(motion));
  }

  // Constraint k's Hessian times `motion`.
  [[nodiscard]] Vector hessian_times(std::size_t k, const Vector& motion) const;

  // The size of constraint k's Hessian over that of its gradient.
  [[nodiscard]] Expr curvature(std::size_t k) const;

  // One Gauss-Newton step from the current state towards the surface.
  [[nodiscard]] Vector newton_step() const;

  // What each constraint adds with these multipliers, in the order of the ReactionLayout.
  [[nodiscard]] Vector reactions(const Vector& multipliers) const;

 private:
  const Model& model_;
  Metric metric_;
  Vector variables_;
  std::vector<Vector> gradients_;
  std::vector<Vector> directions_;
  Matrix gram_;
  Factor factor_;
};

// The constraints' reactions, from one vector for each over the moved states.
Vector gather_reactions(const Model& model, const std::vector<Vector>& pushes);

}  // namespace stiction::model
