#include "host/model/increments.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "host/expr/derivative.hpp"
#include "host/model/equations.hpp"
#include "host/model/jumps.hpp"
#include "host/support/text.hpp"

namespace stiction::model {
namespace {

using expr::Op;

// The tracker of an average's elapsed time does not.
bool follows_noise(const Model& model, Expr value) {
  const auto is_driven = [](Expr part) {
    return part.depends_on(on::state | on::filters | on::arguments);
  };
  return is_driven(value) || std::ranges::any_of(model.with_tracked_inputs(value), is_driven);
}

// The name of the first observable with a part that is `such`.
template <class Such>
std::optional<std::string> find_observed(const Model& model, const Such& such) {
  const auto holds_such = [&](Expr value) {
    return std::ranges::any_of(expr::postorder(model.with_tracked_inputs(value)),
                               [&](Expr node) { return such(node) && follows_noise(model, node); });
  };
  for (const Observable& observable : model.observables) {
    if (!observable.is_internal && holds_such(observable.value)) return quote(observable.name);
  }
  if (model.stop && holds_such(*model.stop)) return "\"stop\"";
  return std::nullopt;
}

std::vector<Expr> dynamics_of(const Model& model) {
  std::vector<Expr> parts = model.equations.drift;
  for (const auto& column : model.equations.noise) {
    for (const Equations::Entry& entry : column) parts.push_back(entry.value);
  }
  for (const Law& law : model.laws) {
    parts.insert(parts.end(), law.coefficients.begin(), law.coefficients.end());
  }
  return parts;
}

// What hangs on a probability, which moments do not fix. The derivative of a kink is a jump.
std::optional<std::string> find_probability(const Model& model) {
  for (const Observable& observable : model.observables) {
    if (!observable.is_internal && observable.is_tallied()) return quote(observable.name);
  }
  if (has_part(dynamics_of(model), on::state, may_jump)) return "the equations";
  return find_observed(model, [&](Expr node) {
    const Op op = node.op();
    return may_jump(node) ||
           (!model.sensitivities.empty() && (op == Op::Abs || op == Op::Min || op == Op::Max));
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
      const Tracker& tracker = model.trackers[static_cast<std::size_t>(node.index() / 2)];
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

// The largest share of a variable that one step may make up. The moments that match fix the mean of
// a polynomial of low degree under linear dynamics, and nearly under smooth ones.
std::optional<double> allowed_share(const Model& model) {
  constexpr int matched_moments = 7;
  const auto is_beyond = [&](const Observable& observable) {
    return !observable.is_internal &&
           degree_of(model, observable.value, matched_moments) > matched_moments;
  };
  const std::vector<Expr> dynamics = dynamics_of(model);
  if (!model.laws.empty() || !is_smooth(dynamics) ||
      std::ranges::any_of(model.observables, is_beyond)) {
    return 0.1;
  }
  const auto is_linear = [&](Expr part) { return degree_of(model, part, 1) <= 1; };
  return model.constraints.empty() && std::ranges::all_of(dynamics, is_linear) ? std::nullopt
                                                                               : std::optional(0.5);
}

// The largest force that a law holds without slipping, apart from its walls.
Expr holding_force(const Model& model, const Law& law) {
  const std::vector<Expr>& c = law.coefficients;
  Expr force = law.kernel.type.starts_with("Friction") ? c[0] : model.constant(0);
  for (std::size_t i = 2; law.kernel.type.starts_with("Graph") && i + 4 < c.size(); i += 2) {
    force = choose(equal(c[i], c[i + 2]), call(Op::Max, force, 0.5 * (c[i + 3] - c[i + 1])), force);
  }
  return force * law.mobility.value_or(model.constant(1));
}

// One over the number of steps whose noise makes up a variable, where that is least: those of the
// whole run, or those until damping or friction has taken back what one step's noise gave.
Expr largest_share_of_a_step(const Model& model) {
  const Expr h = model.step_size();
  Expr largest = h / model.duration;
  for (std::size_t state = 0; state < model.states.size(); ++state) {
    const std::vector<Expr> sizes = noise_on(model, state);
    if (sizes.empty()) continue;
    const Expr variance = expr::dot(sizes, sizes);
    Expr share = -h * expr::derivative(model.equations.drift[state], model.state(state));
    for (const Law& law : model.laws) {
      if (std::ranges::count(law.on, state) == 0) continue;
      const Expr threshold = holding_force(model, law);
      share = share + h * threshold * threshold / variance;
    }
    largest = choose(both(variance > 0.0, share > largest), share, largest);
  }
  return largest;
}

}  // namespace

Increments read_increments(const Field& root, std::string_view why_not) {
  const auto given = root.find("increments");
  if (!given || given->choice({"gaussian", "matched"}) == 0) return Increments::Gaussian;
  if (!why_not.empty()) {
    given->fail(fmt::format(
        R"(matched increments are for "run" and "temperature". {} Use "gaussian".)", why_not));
  }
  return Increments::Matched;
}

void warn_of_matched_shape(Scope& scope, const Field& given) {
  Model& model = scope.model();
  if (!model.has_noise()) return;
  if (const auto part = find_probability(model)) {
    scope.warn(fmt::format(
        "{}: matched increments have a Gaussian's moments, but not its shape or its tails. "
        "Probabilities, quantiles and histograms, as in {}, can be off by more than their error "
        "bars. Check them against \"gaussian\".",
        given.path(), *part));
  }
  const std::optional<double> allowed = allowed_share(model);
  if (!allowed) return;
  const Expr share = model.at_start(largest_share_of_a_step(model));
  model.requirements.push_back(
      {negation(share > *allowed), given.place(),
       fmt::format("at this step a variable is made of so few increments that their shape shows "
                   "in its means. Use \"gaussian\", or take shorter steps, until the share of one "
                   "step is below {}.",
                   *allowed),
       share, Requirement::When::EveryStep, true});
}

}  // namespace stiction::model
