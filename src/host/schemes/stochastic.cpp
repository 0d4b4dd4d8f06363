#include "host/schemes/stochastic.hpp"

#include <utility>

#include "host/expr/derivative.hpp"
#include "host/expr/smoothness.hpp"
#include "host/model/equations.hpp"
#include "host/schemes/noise_rates.hpp"
#include "host/schemes/runge_kutta.hpp"

namespace stiction::schemes {

using namespace model;

namespace {

using expr::Op;

// The trapezoid rule would leave a path for ever at the 0 of a root, and would add a drift at a
// jump. Both make another equation.
bool is_rough(Expr noise) { return expr::has_part({noise}, on::state, may_be_rough); }

// The correction from Ito's drift to Stratonovich's offsets the mean of Milstein's term, which is
// taken at the step's start. One that jumps, as that of sqrt(max(x, 0)) does, must be taken there
// too: averaged with the predictor's, it would hold a path just below 0 for ever.
void take_jumping_corrections_at_start(const std::vector<NoiseRate>& rates, Expr step,
                                       Vector& averaged_drift, Vector& expanded) {
  for (const NoiseRate& rate : rates) {
    if (rate.along != rate.of || !expr::has_part({rate.value}, on::state, expr::may_jump)) continue;
    const Expr correction = 0.5 * rate.value;
    averaged_drift[rate.state] = expr::plus(averaged_drift[rate.state], correction);
    expanded[rate.state] = expr::minus(expanded[rate.state], correction * step);
  }
}

}  // namespace

bool may_be_rough(Expr node) {
  const Op op = node.op();
  return may_jump(node) || op == Op::Sqrt || op == Op::Power || op == Op::Asin || op == Op::Acos ||
         op == Op::Atan2;
}

Routine euler_prediction(const Model& model, std::vector<Expr> increments) {
  for (std::size_t i = 0; i < increments.size(); ++i) {
    increments[i] = expr::plus(model.state(i), increments[i]);
  }
  return {"predicted", std::move(increments), Routine::Takes::Increments};
}

void prepare_euler(const Request& request, Stepper& stepper) {
  stepper.routines = {
      euler_prediction(request.model(), increments(request.model(), Calculus::Ito))};
}

void prepare_milstein(const Request& request, Stepper& stepper) {
  const Model& model = request.model();
  const std::vector<NoiseRate> rates = noise_rates(model, [](Expr /*entry*/) { return true; });
  require_commuting(request, rates);
  Vector sums = increments(model, Calculus::Stratonovich);
  add_second_order_terms(rates, sums);
  stepper.routines = {euler_prediction(model, sums)};
}

// "increment" is also taken at the step's end, so its last argument is the step.
void prepare_heun(const Request& request, Stepper& stepper) {
  const Model& model = request.model();
  if (!model.has_noise() && model.dynamics.laws.empty())
    return prepare_runge_kutta(request, stepper);
  // A structure always has laws, and heun is the scheme that is recommended for it.
  if (!model.has_noise() && model.dynamics.type == ModelType::Sde) {
    request.builder.warn("reduced-order",
                         "heun applies the laws once a step, as Euler's scheme does, so its order "
                         "can fall from 2 to 1. Measure it with \"stiction converge\".");
  }
  Vector averaged = drift_in(model, Calculus::Stratonovich);
  const Expr step = model.arguments().first(model.symbols.noises.size()).then(1)[0];
  Vector expanded(averaged.size(), model.constant(0));
  const std::vector<NoiseRate> rough_rates = noise_rates(model, is_rough);
  if (model.dynamics.calculus == Calculus::Ito) {
    take_jumping_corrections_at_start(rough_rates, model.step_size(), averaged, expanded);
  }
  for (Expr& drift : averaged) drift = expr::times(drift, step);
  for (std::size_t j = 0; j < model.dynamics.noise.size(); ++j) {
    for (const auto& [state, value] : model.dynamics.noise[j]) {
      Expr& sum = (is_rough(value) ? expanded : averaged)[state];
      sum = expr::plus(sum, value * model.arguments().increment(j));
    }
  }
  add_second_order_terms(rough_rates, expanded);
  for (std::size_t i = 0; i < expanded.size(); ++i) {
    expanded[i] = expr::plus(model.state(i), expanded[i]);
  }
  stepper.routines = {{"increment", averaged}, {"with_rough_noise", expanded}};
}

// The divisor stays near 1 while drift and noise grow at most linearly, however large the values.
void prepare_tamed_euler(const Request& request, Stepper& stepper) {
  const Model& model = request.model();
  const Expr size = 1.0 + length(model.state_vector());
  Expr variance = model.constant(0);
  for (const SparseVector& column : model.dynamics.noise) {
    for (const expr::SparseEntry& entry : column)
      variance = expr::plus(variance, (entry.value / size) * (entry.value / size));
  }
  Vector rates = drift_in(model, Calculus::Ito);
  for (Expr& rate : rates) rate = expr::over(rate, size);
  const Expr growth = model.step_size() * expr::plus(length(rates), variance);
  const Expr factor = 1.0 / call(Op::Hypot, model.constant(1), growth);
  Vector sums = increments(model, Calculus::Ito);
  for (Expr& sum : sums) sum = expr::times(sum, factor);
  stepper.routines = {euler_prediction(model, sums)};
}

void prepare_exponential(const Request& request, Stepper& stepper) {
  const Model& model = request.model();
  const Expr h = model.step_size();
  const auto phi = [&](Expr x) {
    return x.is(0) ? model.constant(1) : call(Op::Exprel, x, model.constant(0));
  };
  const Vector drift = drift_in(model, Calculus::Ito);
  Vector sums = noise_terms(model);
  Vector lengths;
  Vector exponents;
  for (std::size_t i = 0; i < sums.size(); ++i) {
    Expr rate = expr::derivative(drift[i], model.state(i));
    if (expr::has_part({drift[i]}, on::state, may_be_rough))
      rate = choose(is_finite(rate), rate, model.constant(0));
    const Expr exponent = expr::times(rate, h);
    exponents.push_back(exponent);
    lengths.push_back(h * phi(exponent));
    const Expr spread = call(Op::Sqrt, phi(expr::times(model.constant(2), exponent)));
    sums[i] = expr::plus(expr::times(lengths[i], drift[i]), expr::times(spread, sums[i]));
  }
  Expr gap = model.constant(0);
  for (const SparseVector& column : model.dynamics.noise) {
    for (const expr::SparseEntry& entry : column)
      gap = call(Op::Max, gap, call(Op::Abs, exponents[entry.index] - exponents[column[0].index]));
  }
  request.builder.warn_at_start(
      "shared-stiff-noise", gap > 1.0, request.place,
      "variables that share a noise decay at rates that differ by {value} per step, so exponential "
      "makes them too correlated. Take shorter steps if that matters.",
      gap);
  stepper.routines = {euler_prediction(model, sums), {"damped_steps", lengths}};
}

}  // namespace stiction::schemes
