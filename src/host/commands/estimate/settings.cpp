#include "host/commands/estimate/settings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "host/expr/smoothness.hpp"
#include "host/model/equations.hpp"
#include "host/support/limits.hpp"
#include "host/support/text.hpp"

namespace stiction::commands {
namespace {

using namespace model;

double positive(const study::Field& field) {
  if (!(field.number() > 0)) {
    field.fail(fmt::format("{} is not possible here. Give a positive number.", field.number()));
  }
  return field.number();
}

// From the operations alone, so it may also hold for what is continuous, which only costs paths.
// A ratio with a kink may be a sign in disguise.
bool may_be_switch(Expr node) {
  if (node.op() != expr::Op::Divide || node.operand(1).depends_only_on(on::point)) {
    return may_jump(node) || node.op() == expr::Op::Atan2;
  }
  return expr::has_part({node}, ~on::point, [](Expr part) {
    const expr::Op op = part.op();
    return op == expr::Op::Abs || op == expr::Op::Min || op == expr::Op::Max ||
           is_root_of_square(part);
  });
}

bool jumps_between_grids(const Model& model, Expr value) {
  const auto may_fire_apart = [](const Event& event) {
    return !event.cause.depends_only_on(on::path);
  };
  if (model.observation.stop || !model.dynamics.contacts.empty() ||
      std::ranges::any_of(model.dynamics.events, may_fire_apart) || model.holds_first_time(value) ||
      expr::has_part({value}, on::state | on::history, may_be_switch)) {
    return true;
  }
  const std::vector<int> slots = expr::leaves({&value, 1}, expr::Op::Memory);
  return std::any_of(slots.begin(), slots.end(), [&](int slot) {
    const Tracker& tracker = model.observation.tracker_at(slot);
    return tracker.picks_one_input() && jumps_between_grids(model, tracker.input);
  });
}

// A window that opens there, or a load that is switched, waits for the next grid point.
bool has_times_between_points(const Model& model, const Grid& grid) {
  constexpr std::int64_t first_refinements = 8;
  const Grid finer = grid.refined(first_refinements);
  const auto is_met = [&](double time) { return finer.has_point_at(time); };
  if (!std::all_of(model.observation.windows.begin(), model.observation.windows.end(), is_met))
    return true;
  const auto is_timed = [](const Event& event) {
    return event.trigger != Event::Trigger::Rate && event.cause.depends_on(on::time);
  };
  if (std::ranges::any_of(model.dynamics.events, is_timed)) return true;
  // Without noise the bias looks eight levels back anyway, and may fall with a high order.
  if (!model.is_random()) return false;

  std::vector<Expr> terms = coefficients_of(model);
  for (const Tracker& tracker : model.observation.trackers) terms.push_back(tracker.input);
  return expr::has_part(terms, on::time, [](Expr part) {
    return part.depends_only_on(on::point | on::time) && may_be_switch(part);
  });
}

}  // namespace

void check_multilevel_values(const study::Field& section) {
  for (const std::string& key : section.keys()) positive(section.at(key));
}

MultilevelSettings read_multilevel_settings(const study::Study& checked) {
  const study::Field& study = checked.source;
  if (checked.sweep.size() > limits::estimated_points) {
    study.fail(
        fmt::format("\"estimate\" chooses levels for each sweep point, and there are more than the "
                    "limit of {}. Sweep fewer values, or use \"run\".",
                    limits::estimated_points));
  }
  const auto settings = study.find("estimate");
  if (!settings || !settings->find("tolerance")) {
    study.fail("\"estimate\" needs the error to reach. Give `estimate.tolerance`.");
  }
  if (const auto pool = study.find("pool")) {
    pool->fail("\"estimate\" works on each record apart. Remove \"pool\", or use \"run\".");
  }
  MultilevelSettings tolerance{positive(settings->at("tolerance"))};
  if (const auto work = settings->find("max_work")) tolerance.most_work = positive(*work);
  return tolerance;
}

// The differences between levels add up only for means over all paths.
void prepare_levels(const study::Draft& draft) {
  const Grid& grid = draft.timing.grid;
  std::vector<Target> targets;
  const Model& model = draft.builder.model();
  Observation& observation = draft.builder.observation();
  if (observation.observables.empty())
    draft.study.source.at("observe").fail(
        R"("estimate" gives no curves. Use "run", or observe a number.)");
  const bool stalls = has_times_between_points(model, grid);
  for (const Observable& observable : std::exchange(observation.observables, {})) {
    if (observable.is_tallied()) {
      draft.builder.warn("unused-setting", {.observable = observable.name},
                         fmt::format("\"estimate\" gives the mean of {} alone. For its histogram "
                                     "or quantiles, use \"run\".",
                                     quote(observable.name)));
    }
    Target& target = targets.emplace_back(Target{observable.name, observation.observables.size()});
    target.jumps = jumps_between_grids(model, observable.value);
    target.stalls = stalls;
    if (!observable.is_missing) {
      observation.observables.push_back({observable.name, observable.value});
      continue;
    }
    const Expr exists = either(is_finite(observable.value), negation(*observable.is_missing));
    observation.observables.push_back(
        {observable.name, choose(exists, observable.value, model.constant(0))});
    observation.observables.push_back({observable.name, exists});
    target.exists = target.value + 1;
    target.covariance = observation.covariances.size();
    observation.covariances.emplace_back(target.value, target.value + 1);
  }
  Convergence pair;
  pair.levels = 1;
  pair.finest = model.stepping.stepper;
  pair.compared = {model.constant(0)};
  pair.observables = observation.observables;
  draft.convergence = std::move(pair);
  draft.command_data = std::move(targets);
}

const std::vector<Target>& targets_of(const Variant& variant) {
  return std::any_cast<const std::vector<Target>&>(variant.command_data);
}

}  // namespace stiction::commands
