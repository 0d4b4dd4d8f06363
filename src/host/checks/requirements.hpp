// Checking a model's requirements and recommendations on the host, before any path runs.
//
// What depends on parameters alone is checked at every sweep point. What depends on time, chance or
// a function's argument is checked on a sample, and what depends on the state, at the start.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "host/model/experiment.hpp"

namespace stiction::checks {

// Throws InputError for the first that is broken.
void check_requirements(const model::Experiment& experiment, const model::Variant& variant);

// It warns of each rule once, however many variants break it.
class RecommendationCheck {
 public:
  RecommendationCheck(const model::Experiment& experiment, bool judges_step)
      : experiment_(experiment), judges_step_(judges_step) {}

  std::vector<Diagnostic> operator()(const model::Variant& variant);

 private:
  const model::Experiment& experiment_;
  bool judges_step_;
  std::set<std::string> warned_;
};

}  // namespace stiction::checks
