// The "sensitivities" of a study.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "host/model/sweep.hpp"
#include "host/study/scope.hpp"

namespace stiction::study {

// A derivative is taken for an offset: a parameter, worth 0, that is added to a named value.
class Perturbations {
 public:
  // There is no `list` where the command gives no sensitivities.
  Perturbations(Scope& scope, std::optional<Field> list) : scope_(scope), list_(std::move(list)) {}

  // `value`, with an offset if the list has its name.
  expr::Expr perturbed(const std::string& name, expr::Expr value);

  // After the observables. It refuses what has no pathwise derivative with the right mean.
  void add_sensitivities(const model::Grid& grid, const model::Sweep& sweep);

 private:
  const std::vector<std::string>& names();
  bool is_listed(const std::string& name);
  [[nodiscard]] model::Sensitivity to_value(const std::string& name, const Field& place) const;

  Scope& scope_;
  std::optional<Field> list_;
  std::optional<std::vector<std::string>> names_;
  std::optional<std::vector<Field>> unread_items_;
  std::set<std::string> listed_;  // by the other items
  std::map<std::string, expr::Expr> offsets_;
};

}  // namespace stiction::study
