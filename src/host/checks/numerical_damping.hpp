// The implicit Euler scheme damps a vibration that it does not resolve. Where every grid damps it
// away, they all agree, and no comparison between them can show the error.
#pragma once

#include <span>
#include <vector>

#include "host/expr/evaluate.hpp"
#include "host/model/model.hpp"

namespace stiction::checks {

// It judges by the drift's Jacobian at the start, and passes over very large models.
class NumericalDamping {
 public:
  explicit NumericalDamping(const model::Model& model);

  // Whether steps of that length take nearly all the energy of a vibration, before the model's own
  // damping would.
  bool damps_away(std::span<const double> parameters, double start, double step);

 private:
  expr::Program losses_;  // of each pair of variables, as a power of e
  std::vector<double> draws_;
};

}  // namespace stiction::checks
