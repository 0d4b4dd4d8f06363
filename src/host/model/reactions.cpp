#include "host/model/reactions.hpp"

namespace stiction::model {

ReactionLayout::ReactionLayout(const Model& model) : laws_(model.dynamics.laws.size()) {
  for (const Law& law : model.dynamics.laws) firsts_.push_back(firsts_.back() + law.on.size());
  for (const Constraint& constraint : model.dynamics.constraints)
    firsts_.push_back(firsts_.back() + constraint.on.size());
  if (!model.dynamics.constraints.empty()) {
    size_ = fallback_count() + 1;
  } else if (model.observation.observes_laws) {
    size_ = firsts_.back();
  }
}

}  // namespace stiction::model
