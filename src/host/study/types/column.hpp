// The coefficients of Prandtl's elements and of a chain's sites.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "host/study/scope.hpp"

namespace stiction::study {

// A key that gives a value for each element or site: a list, a loop, or one value for them all.
class Column {
 public:
  Column(Scope& scope, const Field& field, Dependence allowed);

  // Nothing, if one value stands for all.
  [[nodiscard]] std::optional<std::size_t> size() const;
  [[nodiscard]] expr::Expr operator[](std::size_t index) const { return values_[own(index)]; }
  [[nodiscard]] const Field& field() const { return field_; }

  // The item of the list that gave this value.
  [[nodiscard]] const Field& item(std::size_t index) const { return items_[own(index)]; }

 private:
  [[nodiscard]] std::size_t own(std::size_t index) const { return values_.size() > 1 ? index : 0; }

  Field field_;
  std::vector<expr::Expr> values_;
  std::vector<Field> items_;
};

// Refuses a value that is not finite, or that has the wrong sign. `what` begins the message.
void require_positive(Scope& scope, expr::Expr value, const Field& place, const std::string& what);
void require_not_negative(Scope& scope, expr::Expr value, const Field& place,
                          const std::string& what);

}  // namespace stiction::study
