#include "host/schemes/higher_order.hpp"

#include <fmt/core.h>

#include <cmath>
#include <map>

#include "host/expr/derivative.hpp"
#include "host/expr/smoothness.hpp"
#include "host/model/equations.hpp"
#include "host/schemes/noise_rates.hpp"
#include "host/schemes/stochastic.hpp"
#include "host/support/limits.hpp"
#include "host/support/text.hpp"

namespace stiction::schemes {

using namespace model;

namespace {

using expr::Op;

void warn_of_lower_order(const Request& request, const Stepper& stepper) {
  const Dynamics& dynamics = request.model().dynamics;
  Vector terms = dynamics.drift;
  for (const SparseVector& column : dynamics.noise) {
    for (const expr::SparseEntry& entry : column) terms.push_back(entry.value);
  }
  const char* cause = !dynamics.laws.empty()      ? "laws"
                      : !dynamics.filters.empty() ? "filtered inputs"
                      : !expr::is_smooth(terms) || expr::has_part(terms, on::time, expr::may_jump)
                          ? "a kink or a jump in its equations"
                          : nullptr;
  if (cause == nullptr) return;
  request.builder.warn("reduced-order",
                       fmt::format("the model has {}, so {} may have no higher order than euler. "
                                   "Measure it with \"stiction converge\".",
                                   cause, stepper.name));
}

// At that fraction of the step, and if one is given at another state.
Vector later_in_step(const Model& model, const Vector& values, double fraction,
                     const Vector& state = {}) {
  return expr::substitute(values, [&](Expr node) -> std::optional<Expr> {
    if (node.op() == Op::Time) return node + fraction * model.step_size();
    if (node.op() != Op::State || state.empty()) return std::nullopt;
    return state[static_cast<std::size_t>(node.index())];
  });
}

// The operators of the Ito-Taylor expansion.
class TaylorOperators {
 public:
  explicit TaylorOperators(const Model& model)
      : model_(model),
        drift_(drift_in(model, Calculus::Ito)),
        covariance_(drift_.size(), model.constant(0)) {
    for (const SparseVector& column : model.dynamics.noise) {
      for (const auto& [i, first] : column) {
        for (const auto& [k, second] : column) covariance_.add(i, k, first * second);
      }
    }
    for (std::size_t i = 0; i < drift_.size(); ++i) {
      if (!covariance_.row(i).empty()) noisy_.push_back(model.state(i));
    }
  }

  [[nodiscard]] const Vector& drift() const { return drift_; }

  // The generator, with the derivative in time.
  [[nodiscard]] Vector in_time(const Vector& values) const {
    Vector variables = model_.state_vector();
    Vector rates = drift_;
    variables.push_back(model_.graph->leaf(Op::Time));
    rates.push_back(model_.constant(1));
    Vector sums = expr::directional_derivative(values, variables, rates);
    for (std::size_t i = 0; i < sums.size(); ++i) {
      if (!values[i].depends_on(on::state) || noisy_.empty()) continue;
      const Expr curvature = expr::weighted_hessian(values[i], noisy_, [&](Expr a, Expr b) {
        return covariance_.at(static_cast<std::size_t>(a.index()),
                              static_cast<std::size_t>(b.index()));
      });
      sums[i] = expr::plus(sums[i], expr::times(model_.constant(0.5), curvature));
    }
    return sums;
  }

 private:
  const Model& model_;
  Vector drift_;
  Matrix covariance_;
  Vector noisy_;
};

// What stands for the Levy areas: the step times a random sign, for each pair of noises.
void add_area_terms(const Request& request, const std::vector<NoiseRate>& rates, Vector& sums) {
  const Model& model = request.model();
  const std::vector<Bracket> brackets = doubtful_brackets(rates, model.constant(0));
  std::map<std::pair<std::size_t, std::size_t>, std::size_t> pairs;
  for (const Bracket& bracket : brackets)
    pairs.try_emplace({bracket.first, bracket.second}, pairs.size());
  if (pairs.size() > limits::noises) {
    throw InputError(request.place,
                     too_many("pairs of noises that do not commute", limits::noises));
  }
  const std::size_t first = request.builder.add_signs(pairs.size());
  for (const Bracket& bracket : brackets) {
    const Expr difference = expr::minus(bracket.forward, bracket.backward);
    const Expr sign =
        model.arguments().increment(first + pairs.at({bracket.first, bracket.second}));
    sums[bracket.state] =
        sums[bracket.state] + 0.5 * call(Op::Sqrt, model.step_size()) * sign *
                                  choose(is_finite(difference), difference, model.constant(0));
  }
}

}  // namespace

// Roessler's SRA1 (2010).
void prepare_srk(const Request& request, Stepper& stepper) {
  const Model& model = request.model();
  const std::size_t first_area = request.builder.add_areas();
  const Expr h = model.step_size();
  const Vector& drift = model.dynamics.drift;
  Vector stage = model.state_vector();
  Vector sums(stage.size(), model.constant(0));
  for (std::size_t i = 0; i < stage.size(); ++i)
    stage[i] = expr::plus(stage[i], expr::times(0.75 * h, drift[i]));
  for (std::size_t j = 0; j < model.dynamics.noise.size(); ++j) {
    const Expr dw = model.arguments().increment(j);
    const Expr mean = 0.5 * dw + 0.5 / std::sqrt(3.0) * model.arguments().increment(first_area + j);
    for (const auto& [i, now] : model.dynamics.noise[j]) {
      if (now.depends_on(on::state)) {
        throw InputError(request.place,
                         fmt::format("srk needs additive noise, but that of {} depends on the "
                                     "state. Use \"weak2\" for means, or \"milstein\" for paths.",
                                     quote(model.symbols.states[i])));
      }
      const Expr then = later_in_step(model, {now}, 1)[0];
      stage[i] = stage[i] + 1.5 * then * mean;
      sums[i] = expr::plus(sums[i], then.same_as(now) ? now * dw : now * mean + then * (dw - mean));
    }
  }
  const Vector later = later_in_step(model, drift, 0.75, stage);
  for (std::size_t i = 0; i < sums.size(); ++i) {
    const Expr weighted = expr::plus(drift[i], expr::times(model.constant(2), later[i]));
    sums[i] = expr::plus(expr::times((1.0 / 3) * h, weighted), sums[i]);
  }
  warn_of_lower_order(request, stepper);
  stepper.routines = {euler_prediction(model, sums)};
}

// The simplified weak Taylor scheme of Milstein and Talay.
void prepare_weak2(const Request& request, Stepper& stepper) {
  const Model& model = request.model();
  const TaylorOperators operators(model);
  const Expr half_step = 0.5 * model.step_size();
  Vector sums = increments(model, Calculus::Stratonovich);
  const std::vector<NoiseRate> rates = noise_rates(model, [](Expr /*entry*/) { return true; });
  add_second_order_terms(rates, sums);
  add_area_terms(request, rates, sums);

  Vector later = operators.in_time(operators.drift());
  for (Expr& own : later) own = expr::times(own, model.step_size());
  for (std::size_t j = 0; j < model.dynamics.noise.size(); ++j) {
    Vector variables;
    Vector sizes;
    for (const auto& [i, size] : model.dynamics.noise[j]) {
      variables.push_back(model.state(i));
      sizes.push_back(size);
    }
    Vector mixed = expr::directional_derivative(operators.drift(), variables, sizes);
    const Vector changes = operators.in_time(sizes);
    for (std::size_t k = 0; k < sizes.size(); ++k) {
      Expr& own = mixed[model.dynamics.noise[j][k].index];
      own = expr::plus(own, changes[k]);
    }
    for (const auto& [i, own] : sparse(mixed))
      later[i] = expr::plus(later[i], own * model.arguments().increment(j));
  }
  for (std::size_t i = 0; i < sums.size(); ++i) {
    // At the 0 of a root the expansion does not exist, and the step is of the first order.
    if (expr::has_part({later[i]}, on::state | on::time, may_be_rough))
      later[i] = choose(is_finite(later[i]), later[i], model.constant(0));
    sums[i] = expr::plus(sums[i], expr::times(half_step, later[i]));
  }
  warn_of_lower_order(request, stepper);
  stepper.routines = {euler_prediction(model, sums)};
}

}  // namespace stiction::schemes
