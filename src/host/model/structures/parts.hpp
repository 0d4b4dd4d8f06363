// What Prandtl's model and the chain have in common.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "host/model/scope.hpp"

namespace stiction::model {

// A key that gives a value for each element or site: a list, a loop, or one value for them all.
class Column {
 public:
  Column(Scope& scope, const Field& field, Dependence allowed);

  // Nothing, if one value stands for all.
  [[nodiscard]] std::optional<std::size_t> size() const;
  [[nodiscard]] Expr operator[](std::size_t index) const { return values_[own(index)]; }
  [[nodiscard]] const Field& field() const { return field_; }

  // The item of the list that gave this value.
  [[nodiscard]] const Field& place(std::size_t index) const { return places_[own(index)]; }

 private:
  [[nodiscard]] std::size_t own(std::size_t index) const { return values_.size() > 1 ? index : 0; }

  Field field_;
  std::vector<Expr> values_;
  std::vector<Field> places_;
};

// Refuses a value that is not finite, or that has the wrong sign. `what` begins the message.
void require_positive(Scope& scope, Expr value, const Field& place, const std::string& what);
void require_not_negative(Scope& scope, Expr value, const Field& place, const std::string& what);

// Warns if the step is too long to follow a vibration of this squared angular frequency.
void warn_of_coarse_step(Model& model, Expr squared_frequency, const Field& place);

// From the start of the path: the integral of `rate`, and the sum over the steps of `per_step`, in
// which argument 1 + i is the laws' share i.
Expr running_integral(Model& model, Expr rate);
Expr running_sum(Model& model, Expr per_step);

}  // namespace stiction::model
