#include "host/study/filters.hpp"

#include <fmt/core.h>

#include <numbers>

#include "host/expr/linear_flow.hpp"

namespace stiction::study {

using namespace model;

namespace {

using expr::Op;

// A two-sided density of 1 is white noise of this intensity.
constexpr double unit_intensity = 2 * std::numbers::pi;

// z'' + damping z' + stiffness z = what drives it.
struct FilterStage {
  Expr omega;
  Expr stiffness;
  Expr damping;
};

FilterStage read_stage(Scope& scope, const Field& input, const std::string& suffix) {
  const auto positive = [&](const std::string& key) {
    const Field field = input.at(key + suffix);
    const Expr value = scope.expression(field, on::path);
    scope.builder().require(
        both(value > 0.0, is_finite(value)), field.place(),
        "a filter has a stationary state only if its frequency and its damping ratio are "
        "positive. Give more than 0.",
        value, Requirement::When::AtStart);
    return value;
  };
  const Expr omega = positive("omega");
  return {omega, omega * omega, 2.0 * positive("zeta") * omega};
}

// The states are z and z' for each stage. The first stage's stiffness z + damping z' drives the
// second.
Matrix rates_of(const std::vector<FilterStage>& stages, const Model& model) {
  Matrix rates(2 * stages.size(), model.constant(0));
  for (std::size_t i = 0; i < stages.size(); ++i) {
    rates.add(2 * i, 2 * i + 1, model.constant(1));
    rates.add(2 * i + 1, 2 * i, -stages[i].stiffness);
    rates.add(2 * i + 1, 2 * i + 1, -stages[i].damping);
  }
  if (stages.size() == 2) {
    rates.add(3, 0, stages[0].stiffness);
    rates.add(3, 1, stages[0].damping);
  }
  return rates;
}

// The upper triangle of the covariance at which every second moment's rate of change is zero.
Matrix stationary_covariance(const std::vector<FilterStage>& stages, const Model& model) {
  const Expr a = stages[0].stiffness;
  const Expr c1 = stages[0].damping;
  const Expr vv = (unit_intensity / 2) / c1;
  Matrix covariance(2 * stages.size(), model.constant(0));
  covariance.add(0, 0, vv / a);
  covariance.add(1, 1, vv);
  if (stages.size() == 1) return covariance;

  // With v = z' and p = q', the moments of z with q and with p solve two equations.
  const Expr b = stages[1].stiffness;
  const Expr c2 = stages[1].damping;
  const Expr c = c1 + c2;
  const Expr corner = (b - a) + c1 * c;
  const Expr determinant = c * c * a - (a - b) * corner;
  const Expr zq = vv * (corner + c * c1) / determinant;
  const Expr zp = vv * (c * a + (a - b) * c1) / determinant;
  const Expr vp = a * zq - c1 * zp;
  const Expr pp = (a * zp + c1 * vp) / c2;
  covariance.add(0, 2, zq);
  covariance.add(0, 3, zp);
  covariance.add(1, 2, -zp);
  covariance.add(1, 3, vp);
  covariance.add(2, 2, (pp + vp) / b);
  covariance.add(3, 3, pp);
  return covariance;
}

Vector correlated(const Matrix& covariance, const Vector& gaussians, double rounding) {
  return combination(Factor(covariance, rounding).root_columns(), covariance.size(),
                     covariance.zero(), [&](std::size_t j) { return gaussians[j]; });
}

Filter stationary_process(Scope& scope, const std::string& name,
                          const std::vector<FilterStage>& stages) {
  const Model& model = scope.model();
  Filter filter{"input " + name, {}, {}, {}};
  const std::size_t size = 2 * stages.size();
  Vector draws;
  Vector states;
  Vector gaussians;
  for (std::size_t i = 0; i < size; ++i) {
    draws.push_back(scope.builder().add_draw(fmt::format("{} {}", filter.stream, i), false));
    states.push_back(model.arguments().filter_state(model.filter_states() + i));
    gaussians.push_back(model.arguments().filter_variate(model.filter_states() + i));
  }
  filter.initial =
      correlated(stationary_covariance(stages, model), draws, scope.builder().rounding());

  // A step of any length keeps the stationary law, so one that is cut short keeps the variance.
  Expr fastest = model.constant(0);
  for (const FilterStage& stage : stages)
    fastest = call(Op::Max, fastest, stage.omega + stage.damping);
  Matrix intensity(size, model.constant(0));
  intensity.add(1, 1, model.constant(unit_intensity));
  const expr::LinearFlow flow =
      linear_flow(rates_of(stages, model), intensity,
                  call(Op::Min, model.step_size(), expr::longest_flow / fastest));
  const Vector change = flow.change * states;
  const Vector noise = correlated(flow.covariance, gaussians, scope.builder().rounding());
  for (std::size_t i = 0; i < size; ++i) filter.next.push_back(states[i] + (change[i] + noise[i]));
  return filter;
}

// The state has variance 1.
Filter ornstein_uhlenbeck(Scope& scope, const std::string& name, const Field& input) {
  input.allow_only({"filter", "variance", "time", "envelope"});
  const Model& model = scope.model();
  Builder& builder = scope.builder();
  const Expr variance = scope.expression(input.at("variance"), on::path);
  const Expr time = scope.expression(input.at("time"), on::path);
  builder.require(both(variance >= 0.0, is_finite(variance)), input.at("variance").place(),
                  "a variance must not be negative. Give 0 or more.", variance,
                  Requirement::When::AtStart);
  builder.require(time > 0.0, input.at("time").place(),
                  "a correlation time must be positive. For white noise, write dW.", time,
                  Requirement::When::AtStart);
  const Expr decay = model.step_size() / time;
  builder.recommend({"filter-aliasing",
                     {decay <= model.constant(1), input.place(),
                      "a step is {value} times the correlation time, so the noise drives the model "
                      "too strongly. Take steps shorter than that time.",
                      decay, Requirement::When::AtStart}});
  const std::string stream = "input " + name;
  const Expr state = model.arguments().filter_state(model.filter_states());
  const Expr noise = call(Op::Sqrt, -call(Op::Expm1, -2.0 * decay)) *
                     model.arguments().filter_variate(model.filter_states());
  return {stream,
          {builder.add_draw(stream + " 0", false)},
          {state + (call(Op::Expm1, -decay) * state + noise)},
          {call(Op::Sqrt, variance)}};
}

enum Spectrum : std::size_t { KanaiTajimi, CloughPenzien, BandPass, OrnsteinUhlenbeck };

Filter oscillators(Scope& scope, const std::string& name, const Field& input,
                   std::size_t spectrum) {
  std::vector<std::string> keys{"filter", "S0", "omega", "zeta", "envelope"};
  if (spectrum == CloughPenzien) keys.insert(keys.end(), {"omega2", "zeta2", "second_stage"});
  input.allow_only(keys);

  const Model& model = scope.model();
  const Expr zero = model.constant(0);
  std::vector<FilterStage> stages{read_stage(scope, input, "")};
  Vector weights{spectrum == BandPass ? zero : stages[0].stiffness, stages[0].damping};
  if (spectrum == CloughPenzien) {
    const FilterStage second = stages.emplace_back(read_stage(scope, input, "2"));
    const auto form = input.find("second_stage");
    weights = form && form->choice({"high-pass", "low-pass"}) == 1
                  ? Vector{zero, zero, second.stiffness, second.damping}
                  : Vector{weights[0], weights[1], -second.stiffness, -second.damping};
  }
  const Expr density = scope.expression(input.at("S0"), on::path);
  scope.builder().require(both(density >= 0.0, is_finite(density)), input.at("S0").place(),
                          "a spectral density must not be negative. Give 0 or more.", density,
                          Requirement::When::AtStart);
  const Expr phase = stages[0].omega * model.step_size();
  scope.builder().recommend({"filter-aliasing",
                             {phase <= model.constant(1), input.place(),
                              "the step is too coarse for this filter: omega times the step size "
                              "is {value}. The input has the right variance at the grid points, "
                              "but its frequencies are aliased. Keep that product below 1.",
                              phase, Requirement::When::AtStart}});

  Filter filter = stationary_process(scope, name, stages);
  for (const Expr weight : weights) {
    filter.weights.push_back(expr::times(call(Op::Sqrt, density), weight));
  }
  return filter;
}

}  // namespace

Expr read_filter(Scope& scope, const std::string& name, const Field& input) {
  const std::size_t spectrum = input.at("filter").choice(
      {"kanai-tajimi", "clough-penzien", "band-pass", "ornstein-uhlenbeck"});
  const Expr output = scope.builder().add_filter(spectrum == OrnsteinUhlenbeck
                                                     ? ornstein_uhlenbeck(scope, name, input)
                                                     : oscillators(scope, name, input, spectrum));
  const auto envelope = input.find("envelope");
  return envelope ? scope.expression(*envelope, on::forcing) * output : output;
}

}  // namespace stiction::study
