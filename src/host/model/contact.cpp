#include "host/model/contact.hpp"

#include "host/expr/derivative.hpp"

namespace stiction::model {

Expr size_of_terms(Expr value) {
  Vector variables;
  for (const int state : expr::leaves({&value, 1}, expr::Op::State))
    variables.push_back(value.graph().leaf(expr::Op::State, state));
  const Vector slopes = expr::gradient(value, variables);
  Expr size = value.graph().constant(0);
  for (std::size_t i = 0; i < variables.size(); ++i)
    size = expr::plus(size, call(expr::Op::Abs, expr::times(slopes[i], variables[i])));
  return size;
}

Expr is_at_rest(const Friction& friction, double epsilon) {
  Expr all = friction.sliding.graph().constant(1);
  for (const Expr slip : friction.slip)
    all = both(all, call(expr::Op::Abs, slip) <= 4 * epsilon * size_of_terms(slip));
  return all;
}

}  // namespace stiction::model
