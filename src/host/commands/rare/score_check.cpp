#include "host/commands/rare/score_check.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "host/expr/evaluate.hpp"
#include "host/support/text.hpp"

namespace stiction::commands {
namespace {

using namespace model;

// Whether the model may keep the variable from a value that the probe gives it.
bool may_be_confined(const Model& model, std::size_t state) {
  const Dynamics& dynamics = model.dynamics;
  if (!dynamics.constraints.empty() || !dynamics.contacts.empty() ||
      dynamics.type == ModelType::RigidBodies || state >= model.variables())
    return true;
  return std::ranges::any_of(dynamics.laws, [&](const Law& law) {
    return !law.can_stick() && std::ranges::count(law.on, state) > 0;
  });
}

class ScoreProbe {
 public:
  ScoreProbe(const Model& model, const Grid& grid, const std::vector<Expr>& target_score_and_stop)
      : program_(target_score_and_stop),
        parameters_(model.parameter_values()),
        draws_(model.median_draws()),
        time_(grid.end()) {
    expr::Program initial(model.dynamics.initial);
    const auto values = initial({.parameters = parameters_, .time = grid.start(), .draws = draws_});
    start_.assign(values.begin(), values.end());
  }

  // The first value of the variable at which the target holds, if the score is no higher there.
  std::optional<double> unseen_arrival(std::size_t state, double direction) {
    const Values at_start = at(state, start_[state]);
    if (at_start.arrives) return std::nullopt;
    for (int step = -4 * 40; step <= 4 * 40; ++step) {
      const double distance = std::ldexp(1 + (step & 3) / 4.0, step >> 2);
      const double value = start_[state] + direction * distance;
      const Values there = at(state, value);
      if (there.arrives) return there.score <= at_start.score ? std::optional(value) : std::nullopt;
      if (there.stops) break;
    }
    return std::nullopt;
  }

 private:
  struct Values {
    bool arrives;
    double score;
    bool stops;
  };

  Values at(std::size_t state, double value) {
    std::vector<double> states = start_;
    states[state] = value;
    const auto values =
        program_({.parameters = parameters_, .time = time_, .states = states, .draws = draws_});
    return {std::abs(values[0]) > 0, values[1], values[2] != 0};
  }

  expr::Program program_;
  std::vector<double> parameters_;
  std::vector<double> draws_;
  double time_;
  std::vector<double> start_;
};

}  // namespace

void warn_of_blind_score(const study::Draft& draft, Expr target, Expr score) {
  constexpr std::size_t most_probed = 128;
  const Model& model = draft.builder.model();
  target = model.without_extremes(target);
  ScoreProbe probe(model, draft.timing.grid,
                   {target, model.without_extremes(score),
                    model.without_extremes(model.observation.stop.value_or(model.constant(0)))});
  std::vector<int> states = expr::leaves({&target, 1}, expr::Op::State);
  states.resize(std::min(states.size(), most_probed));
  for (const int leaf : states) {
    const auto state = static_cast<std::size_t>(leaf);
    if (may_be_confined(model, state)) continue;
    for (const double direction : {1.0, -1.0}) {
      const std::optional<double> value = probe.unseen_arrival(state, direction);
      if (!value) continue;
      return draft.builder.warn(
          "poor-score", {"rare.score"},
          fmt::format("the target holds at {} = {:.3g}, where the score is no higher than at the "
                      "start. Arrivals there may be missed, and no error bar would show it. Give a "
                      "score that rises towards every part of the target.",
                      printable(model.symbols.states[state]), *value));
    }
  }
}

}  // namespace stiction::commands
