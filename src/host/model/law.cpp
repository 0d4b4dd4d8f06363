#include "host/model/law.hpp"

#include <utility>

namespace stiction::model {

Law make_law(const std::string& file, KernelType type, std::vector<std::size_t> on,
             Vector coefficients) {
  return {
      {std::move(type), "kernels/laws/" + file + ".hpp"}, std::move(on), std::move(coefficients)};
}

Law box_law(std::size_t variable, Expr lower, Expr upper) {
  Law law = make_law("box", {"Box", {}}, {variable}, {lower, upper});
  law.lower = lower;
  law.upper = upper;
  law.is_box = true;
  return law;
}

Law friction_law(const std::vector<std::size_t>& on, Expr threshold, double epsilon) {
  Law law =
      make_law("friction", {"Friction", {on.size()}}, on, {holding_threshold(threshold, epsilon)});
  law.holding_force = [](const Vector& coefficients) { return coefficients[0]; };
  return law;
}

Expr holding_threshold(Expr threshold, double epsilon) { return (1 + 4 * epsilon) * threshold; }

}  // namespace stiction::model
