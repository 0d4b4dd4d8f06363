#include "host/commands/estimate/settings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "host/model/jumps.hpp"
#include "host/support/limits.hpp"
#include "host/support/text.hpp"

namespace stiction::commands {
namespace {

using namespace model;

double positive(const Field& field) {
  if (!(field.number() > 0)) {
    field.fail(fmt::format("{} is not possible here. Give a positive number.", field.number()));
  }
  return field.number();
}

bool jumps_between_grids(const Model& model, const Grid& grid, const Sweep& sweep, Expr value) {
  const auto is_on_path = [](Expr side) { return side.depends_on(on::state | on::history); };
  if (model.stop || model.holds_first_time(value) ||
      find_jump(model, grid, sweep, value, is_on_path)) {
    return true;
  }
  const std::vector<int> slots = expr::leaves({&value, 1}, expr::Op::Memory);
  return std::any_of(slots.begin(), slots.end(), [&](int slot) {
    const Tracker& tracker = model.trackers[static_cast<std::size_t>(slot / 2)];
    return tracker.picks_one_input() && jumps_between_grids(model, grid, sweep, tracker.input);
  });
}

// A window that opens there, or a load that is switched, waits for the next grid point.
bool has_times_between_points(const Model& model, const Grid& grid, const Sweep& sweep) {
  constexpr std::int64_t first_refinements = 8;
  const Grid finer = grid.refined(first_refinements);
  const auto is_met = [&](double time) { return finer.has_point_at(time); };
  if (!std::all_of(model.windows.begin(), model.windows.end(), is_met)) return true;
  // Without noise the bias looks eight levels back anyway, and may fall with a high order.
  if (!model.is_random()) return false;

  std::vector<Expr> terms = model.equations.drift;
  for (const auto& column : model.equations.noise) {
    for (const Equations::Entry& entry : column) terms.push_back(entry.value);
  }
  for (const Law& law : model.laws) {
    terms.insert(terms.end(), law.coefficients.begin(), law.coefficients.end());
  }
  for (const Tracker& tracker : model.trackers) terms.push_back(tracker.input);
  const auto is_timed = [](Expr side) { return side.depends_only_on(on::point | on::time); };
  return std::any_of(terms.begin(), terms.end(), [&](Expr term) {
    return term.depends_on(on::time) && find_jump(model, grid, sweep, term, is_timed);
  });
}

}  // namespace

MultilevelSettings read_multilevel_settings(const Study& checked) {
  const Field& study = checked.source;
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
void prepare_levels(const Draft& draft) {
  Scope& scope = draft.scope;
  const Grid& grid = draft.variant.timing.grid;
  const Sweep& sweep = draft.study.sweep;
  std::vector<Target> targets;
  Model& model = scope.model();
  const bool stalls = has_times_between_points(model, grid, sweep);
  for (const Observable& observable : std::exchange(model.observables, {})) {
    if (observable.is_tallied()) {
      scope.warn(fmt::format(
          "\"estimate\" gives the mean of {} alone. For its histogram or quantiles, use \"run\".",
          quote(observable.name)));
    }
    Target& target = targets.emplace_back(Target{observable.name, model.observables.size()});
    target.jumps = jumps_between_grids(model, grid, sweep, observable.value);
    target.stalls = stalls;
    if (!observable.is_missing) {
      model.observables.push_back({observable.name, observable.value});
      continue;
    }
    const Expr exists = either(is_finite(observable.value), negation(*observable.is_missing));
    model.observables.push_back(
        {observable.name, choose(exists, observable.value, model.constant(0))});
    model.observables.push_back({observable.name, exists});
    target.exists = target.value + 1;
    target.covariance = model.covariances.size();
    model.covariances.emplace_back(target.value, target.value + 1);
  }
  Convergence pair;
  pair.levels = 1;
  pair.finest = model.stepper;
  pair.compared = {model.constant(0)};
  pair.observables = model.observables;
  draft.variant.convergence = std::move(pair);
  draft.variant.command_data = std::move(targets);
}

const std::vector<Target>& targets_of(const Variant& variant) {
  return std::any_cast<const std::vector<Target>&>(variant.command_data);
}

}  // namespace stiction::commands
