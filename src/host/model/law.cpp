#include "host/model/law.hpp"

#include <algorithm>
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
  expr::Graph& graph = lower.graph();
  const Expr x = graph.leaf(expr::Op::State, static_cast<int>(variable));
  if (!lower.is(-infinity)) law.faces.push_back({expr::minus(x, lower), {graph.constant(1)}});
  if (!upper.is(infinity)) law.faces.push_back({expr::minus(upper, x), {graph.constant(-1)}});
  return law;
}

Law friction_law(const std::vector<std::size_t>& on, Expr threshold, double epsilon) {
  return friction_law(on, Vector(on.size(), threshold.graph().constant(0)), threshold, threshold,
                      epsilon);
}

Law friction_law(const std::vector<std::size_t>& on, const Vector& offsets, Expr sliding,
                 Expr holding, double epsilon) {
  Friction friction{{}, sliding, holding};
  for (std::size_t i = 0; i < on.size(); ++i) {
    const Expr variable = sliding.graph().leaf(expr::Op::State, static_cast<int>(on[i]));
    friction.slip.push_back(expr::minus(variable, offsets[i]));
  }
  Law law =
      make_law("friction", {"Friction", {on.size()}}, on, {holding_threshold(sliding, epsilon)});
  if (friction.has_static() || std::ranges::any_of(offsets, [](Expr own) { return !own.is(0); })) {
    law = make_law("stick_slip", {"StickSlip", {on.size()}}, on,
                   {law.coefficients[0], holding_threshold(holding, epsilon)});
    law.coefficients.insert(law.coefficients.end(), offsets.begin(), offsets.end());
  }
  law.holding_force = [](const Vector& coefficients) { return coefficients[0]; };
  law.friction = std::move(friction);
  return law;
}

Expr holding_threshold(Expr threshold, double epsilon) { return (1 + 4 * epsilon) * threshold; }

}  // namespace stiction::model
