#include "host/model/constraint_frame.hpp"

#include "host/expr/derivative.hpp"

namespace stiction::model {

Metric metric_of(const Model& model) {
  if (model.dynamics.mechanics) {
    return [mechanics = model.dynamics.mechanics](const Vector& covector) {
      return mechanics->mass_factor.solve(covector);
    };
  }
  return [&metric = model.dynamics.metric](const Vector& covector) {
    return metric ? *metric * covector : covector;
  };
}

std::size_t moved_states(const Model& model) {
  return model.dynamics.mechanics ? model.dynamics.mechanics->size() : model.symbols.states.size();
}

ConstraintFrame::ConstraintFrame(const Model& model, Metric metric)
    : model_(model),
      metric_(std::move(metric)),
      variables_(model.state_vector()),
      gram_(model.dynamics.constraints.size(), model.constant(0)) {
  variables_.resize(moved_states(model));
  for (const Constraint& constraint : model.dynamics.constraints) {
    Vector gradient(variables_.size(), model.constant(0));
    for (const std::size_t state : constraint.sphere) gradient[state] = variables_[state];
    gradients_.push_back(constraint.sphere.empty() ? expr::gradient(constraint.level, variables_)
                                                   : gradient);
    directions_.push_back(metric_(gradients_.back()));
  }
  for (std::size_t k = 0; k < count(); ++k) {
    for (std::size_t l = k; l < count(); ++l) {
      gram_.add(k, l, expr::dot(gradients_[k], directions_[l]));
    }
  }
  factor_ = Factor(gram_, 0);
}

Vector ConstraintFrame::cancelling(const Vector& motion) const {
  Vector rates;
  for (const Vector& gradient : gradients_) {
    rates.push_back(expr::minus(model_.constant(0), expr::dot(gradient, motion)));
  }
  return multipliers_for(rates);
}

Vector ConstraintFrame::pushed(Vector point, const Vector& multipliers) const {
  for (std::size_t k = 0; k < count(); ++k) {
    for (const auto& [i, value] : sparse(directions_[k])) {
      point[i] = expr::plus(point[i], expr::times(multipliers[k], value));
    }
  }
  return point;
}

Vector ConstraintFrame::hessian_times(std::size_t k, const Vector& motion) const {
  return expr::directional_derivative(gradients_[k], variables_, motion);
}

Expr ConstraintFrame::curvature(std::size_t k) const {
  Vector entries{model_.constant(0)};
  for (const auto& [i, slope] : sparse(gradients_[k])) {
    for (const auto& entry : sparse(expr::gradient(slope, variables_))) {
      entries.push_back(entry.value);
    }
  }
  return length(entries) / length(gradients_[k]);
}

Vector ConstraintFrame::newton_step() const {
  Vector gaps;
  for (const Constraint& constraint : model_.dynamics.constraints)
    gaps.push_back(-constraint.level);
  return pushed(variables_, multipliers_for(gaps));
}

Vector ConstraintFrame::reactions(const Vector& multipliers) const {
  std::vector<Vector> pushes = directions_;
  for (std::size_t k = 0; k < count(); ++k) {
    for (Expr& entry : pushes[k]) entry = expr::times(multipliers[k], entry);
  }
  return gather_reactions(model_, pushes);
}

// A mechanical model's constraints act on its velocities, which follow the coordinates.
Vector gather_reactions(const Model& model, const std::vector<Vector>& pushes) {
  Vector reactions;
  for (std::size_t k = 0; k < pushes.size(); ++k) {
    for (const std::size_t state : model.dynamics.constraints[k].on) {
      reactions.push_back(pushes[k][state % moved_states(model)]);
    }
  }
  return reactions;
}

}  // namespace stiction::model
