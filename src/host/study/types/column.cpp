#include "host/study/types/column.hpp"

namespace stiction::study {

using namespace model;

Column::Column(Scope& scope, const Field& field, Dependence allowed) : field_(field) {
  for (const Field& item : field.one_or_more()) {
    if (item.is_list()) item.fail_type("a number, or an expression in double quotes");
    for (const Expr value : scope.expressions(item, allowed)) {
      values_.push_back(value);
      items_.push_back(item);
    }
  }
}

std::optional<std::size_t> Column::size() const {
  if (values_.size() == 1 && !field_.is_list()) return std::nullopt;
  return values_.size();
}

void require_positive(Scope& scope, Expr value, const Field& place, const std::string& what) {
  scope.builder().require(both(value > 0.0, is_finite(value)), place.place(),
                          what + " must be positive. Give a finite number above 0.", value);
}

void require_not_negative(Scope& scope, Expr value, const Field& place, const std::string& what) {
  scope.builder().require(both(value >= 0.0, is_finite(value)), place.place(),
                          what + " must not be negative. Give a finite number, 0 or more.", value);
}

}  // namespace stiction::study
