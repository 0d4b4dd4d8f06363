// The size below which an observable is mere rounding, as the error of a constraint is.
#pragma once

#include <span>
#include <vector>

#include "host/expr/evaluate.hpp"
#include "host/model/experiment.hpp"

namespace stiction::commands {

class RoundingFloor {
 public:
  // Throws expr::GraphTooLarge.
  RoundingFloor(const model::Variant& variant, model::Precision precision);

  // By observable: how far it moves when the variables lose many of their last digits. `state` is
  // of the size that they end with.
  [[nodiscard]] std::vector<double> at(std::span<const double> parameters,
                                       std::span<const double> state) const;

  // The share of a variable that is taken for rounding.
  [[nodiscard]] double share() const { return share_; }

 private:
  const model::Variant* variant_;
  expr::Program values_;
  double share_;
};

}  // namespace stiction::commands
