#include "host/checks/matched_increments.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "host/expr/derivative.hpp"
#include "host/expr/smoothness.hpp"
#include "host/model/equations.hpp"
#include "host/support/text.hpp"

namespace stiction::checks {

using namespace model;

namespace {

using expr::Op;

// The tracker of an average's elapsed time does not.
bool follows_noise(const Model& model, Expr value) {
  const auto is_driven = [](Expr part) {
    return part.depends_on(on::state | on::filters | on::arguments);
  };
  return is_driven(value) || std::ranges::any_of(model.with_tracked_inputs(value), is_driven);
}

struct StudyPart {
  std::string description;
  std::string observable = {};

  static StudyPart of(const Observable& own) { return {quote(own.name), own.name}; }
};

// The first observable with a part that is `such`.
template <class Such>
std::optional<StudyPart> find_observed(const Model& model, const Such& such) {
  const auto holds_such = [&](Expr value) {
    return std::ranges::any_of(expr::postorder(model.with_tracked_inputs(value)),
                               [&](Expr node) { return such(node) && follows_noise(model, node); });
  };
  for (const Observable& observable : model.observation.observables) {
    if (!observable.is_internal && holds_such(observable.value)) return StudyPart::of(observable);
  }
  if (model.observation.stop && holds_such(*model.observation.stop)) return StudyPart{"\"stop\""};
  return std::nullopt;
}

std::vector<Expr> dynamics_of(const Model& model) {
  std::vector<Expr> parts = model.dynamics.drift;
  for (const auto& column : model.dynamics.noise) {
    for (const expr::SparseEntry& entry : column) parts.push_back(entry.value);
  }
  for (const Law& law : model.dynamics.laws) {
    parts.insert(parts.end(), law.coefficients.begin(), law.coefficients.end());
  }
  return parts;
}

// What hangs on a probability, which moments do not fix. The derivative of a kink is a jump.
std::optional<StudyPart> find_probability(const Model& model) {
  for (const Observable& observable : model.observation.observables) {
    if (!observable.is_internal && observable.is_tallied()) return StudyPart::of(observable);
  }
  if (has_part(dynamics_of(model), on::state, expr::may_jump)) return StudyPart{"the equations"};
  return find_observed(model, [&](Expr node) {
    const Op op = node.op();
    return may_jump(node) || (!model.observation.sensitivities.empty() &&
                              (op == Op::Abs || op == Op::Min || op == Op::Max));
  });
}

// In what follows the noise. It is past `most` for what is no polynomial.
int degree_of(const Model& model, Expr value, int most) {
  std::unordered_map<std::uint32_t, int> degrees;
  std::vector<Expr> parts = model.with_tracked_inputs(value);
  // A tracker's input reads only earlier trackers, and was made before what reads that tracker.
  std::ranges::sort(parts, {}, &Expr::id);
  for (const Expr node : expr::postorder(parts)) {
    const Op op = node.op();
    const auto of = [&](int position) { return degrees.at(node.operand(position).id()); };
    int degree = op == Op::State || op == Op::Filtered || op == Op::Argument ? 1 : 0;
    for (int i = 0; i < info(op).arity; ++i) degree = std::max(degree, of(i));
    if (op == Op::Memory) {
      const Tracker& tracker = model.observation.tracker_at(node.index());
      degree = tracker.kind == Tracker::Kind::Maximum ? most + 1 : degrees.at(tracker.input.id());
    } else if (op == Op::Multiply) {
      degree = std::min(of(0) + of(1), most + 1);
    } else if ((op == Op::Divide && of(1) > 0) ||
               ((op == Op::Power || op > Op::If) && degree > 0)) {
      degree = most + 1;
    }
    degrees.emplace(node.id(), degree);
  }
  return degrees.at(value.id());
}

// The largest fraction of a variable that one step may make up. The moments that match fix the mean
// of a polynomial of low degree under linear dynamics, and nearly under smooth ones.
std::optional<double> allowed_fraction(const Model& model) {
  constexpr int matched_moments = 7;
  const auto is_beyond = [&](const Observable& observable) {
    return !observable.is_internal &&
           degree_of(model, observable.value, matched_moments) > matched_moments;
  };
  const std::vector<Expr> dynamics = dynamics_of(model);
  if (model.dynamics.is_set_valued() || !is_smooth(dynamics) ||
      std::ranges::any_of(model.observation.observables, is_beyond)) {
    return 0.1;
  }
  const auto is_linear = [&](Expr part) { return degree_of(model, part, 1) <= 1; };
  return model.dynamics.constraints.empty() && std::ranges::all_of(dynamics, is_linear)
             ? std::nullopt
             : std::optional(0.5);
}

// The largest force that a law holds without slipping, apart from its walls.
Expr holding_force(const Model& model, const Law& law) {
  const Expr force = law.can_stick() ? law.holding_force(law.coefficients) : model.constant(0);
  return force * law.mobility.value_or(model.constant(1));
}

// One over the number of steps whose noise makes up a variable, where that is least: those of the
// whole run, or those until damping or friction has taken back what one step's noise gave.
Expr largest_fraction_of_a_step(const Model& model) {
  const Expr h = model.step_size();
  Expr largest = h / model.stepping.duration;
  for (std::size_t state = 0; state < model.symbols.states.size(); ++state) {
    const std::vector<Expr> sizes = noise_on(model, state);
    if (sizes.empty()) continue;
    const Expr variance = expr::dot(sizes, sizes);
    Expr fraction = -h * expr::derivative(model.dynamics.drift[state], model.state(state));
    for (const Law& law : model.dynamics.laws) {
      if (std::ranges::count(law.on, state) == 0) continue;
      const Expr threshold = holding_force(model, law);
      fraction = fraction + h * threshold * threshold / variance;
    }
    largest = choose(both(variance > 0.0, fraction > largest), fraction, largest);
  }
  return largest;
}

}  // namespace

void warn_of_matched_shape(Builder& builder, const Place& increments) {
  const Model& model = builder.model();
  if (!model.has_noise()) return;
  if (const auto part = find_probability(model)) {
    builder.warn(
        "matched-tails", {increments.key, part->observable},
        fmt::format("matched increments have a Gaussian's moments, but not its shape or its tails. "
                    "Probabilities, quantiles and histograms, as in {}, can be off by more than "
                    "their error "
                    "bars. Check them against \"gaussian\".",
                    part->description));
  }
  const std::optional<double> allowed = allowed_fraction(model);
  if (!allowed) return;
  const Expr fraction = model.at_start(largest_fraction_of_a_step(model));
  builder.recommend(
      {"matched-step",
       {negation(fraction > *allowed), increments,
        fmt::format("at this step size one increment makes up about {{percent}} of a variable's "
                    "variance. With so few increments, their non-Gaussian shape biases the means. "
                    "Use \"gaussian\", or take shorter steps until that is below {:g}%.",
                    100 * *allowed),
        fraction}});
}

}  // namespace stiction::checks
