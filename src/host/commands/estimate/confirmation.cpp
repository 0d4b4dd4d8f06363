// What Multilevel rules out before it says that its tolerance is reached.
#include <fmt/core.h>

#include <algorithm>

#include "host/checks/forcing.hpp"
#include "host/checks/numerical_damping.hpp"
#include "host/commands/estimate/doubts.hpp"
#include "host/commands/estimate/multilevel.hpp"
#include "host/expr/evaluate.hpp"
#include "host/expr/smoothness.hpp"
#include "host/stats/trust.hpp"

namespace stiction::commands {
namespace {

// A doubt is first met with four times the paths, so many times.
constexpr int most_retries = 2;

}  // namespace

// An implicit scheme can damp an unresolved vibration until it underflows on every grid, so that
// not even growing differences show. One variable cannot vibrate, and a law may truly stop a path.
bool Multilevel::is_damped_away(std::size_t target) const {
  const model::Model& model = variant_->model;
  const model::DriftRule rule = model.stepping.stepper.drift_rule;
  const expr::Expr value = model.observation.observables[targets_of(*variant_)[target].value].value;
  if (stats::root_mean_square(levels_.back().own[target].value) > (is_single_ ? 1e-35 : 1e-150) ||
      rule == model::DriftRule::ExplicitEuler || rule == model::DriftRule::Heun ||
      model.symbols.states.size() < 2 || model.dynamics.is_set_valued() || model.observation.stop ||
      value.depends_on(expr::on::history) || !expr::is_smooth({value})) {
    return false;
  }
  return expr::evaluate(model.at_start(value),
                        {.parameters = model::PointParameters(*sweep_, model).at(point_),
                         .time = variant_->timing.grid.start()}) != 0;
}

std::vector<Request> Multilevel::resolve_forcing() {
  const model::Grid& grid = variant_->timing.grid;
  const std::int64_t steps = levels_.back().steps;
  if (steps == steps_resolving_forcing_) return {};
  const auto pulse = checks::find_missed_forcing(variant_->model, *sweep_, point_,
                                                 grid.refined(steps / grid.steps()));
  if (!pulse) {
    steps_resolving_forcing_ = steps;
    return {};
  }
  const double needed = static_cast<double>(grid.steps()) * grid.largest_step() / pulse->step;
  if (needed <= static_cast<double>(most_steps) &&
      can_afford(needed * static_cast<double>(first_paths(patient_levels).paths))) {
    return deepen(pulse->description + ", and that");
  }
  return give_up(fmt::format(
      "{}. It needs a step of {:.2g}, which is too much work. Raise estimate.max_work, or give a "
      "time.grid that is fine there.",
      pulse->description, pulse->step));
}

std::vector<Request> Multilevel::give_up_on_growth(std::size_t target) {
  return give_up(fmt::format(
      "the differences between grids in {} have not begun to shrink at {} steps, so its bias is "
      "unknown. The model has a faster scale: start from more steps, or use another scheme.",
      name_of(target), levels_.back().steps));
}

std::vector<Request> Multilevel::confirm_tail(std::size_t target) {
  const Level& first = levels_[0];
  if (first.pilot.empty() || is_event(target)) return {};
  const kernel::Moments seen = kernel::merge(first.own[target].value, first.pilot[target].value);
  // Stricter than for a single run, since each retry is another chance to pass by luck.
  constexpr double strictness = 4;
  if (!stats::has_heavy_tail(seen, 0, strictness)) return {};
  if (Requests more{paths_of(0, 3 * seen.count)};
      tail_retries_ < most_retries && can_afford(more)) {
    ++tail_retries_;
    return more;
  }
  return give_up(fmt::format(
      "{} has a heavy tail: one path of {} holds much of its variance, so the standard error means "
      "little. Observe something with a lighter tail, such as its logarithm or a probability.",
      name_of(target), seen.count));
}

// More paths narrow the order. Failing that, finer levels may make the differences negligible, and
// more paths on the last three may show it.
std::vector<Request> Multilevel::confirm_order(const LevelSum& sum, std::size_t target) {
  if (!has_doubtful_order(sum, settings_.error)) return {};
  Requests more;
  const std::size_t size = levels_.size();
  if (!variant_->model.is_random()) {
    if (is_cheap_to_deepen()) return deepen();
  } else if (order_retries_ < most_retries || order_retries_ == 2 * most_retries) {
    for (std::size_t level = order_retries_ < most_retries ? 1 : size - 3; level < size; ++level) {
      more.push_back(paths_of(level, 3 * static_cast<double>(levels_[level].paths)));
    }
  } else if (order_retries_ < 2 * most_retries && steps_of(size) <= most_steps) {
    // With a new level's usual few paths, the differences could seem negligible by chance.
    more = {paths_of(
        size, static_cast<double>(std::max(levels_[size - 1].paths, levels_[size - 2].paths)))};
  }
  ++order_retries_;
  if (!more.empty() && can_afford(more)) return more;
  const Estimate order = sum.bias.order;
  return give_up(fmt::format(
      "the weak order of {} {}, so its bias may be far larger than it seems. Check the model with "
      "\"converge\", and raise estimate.max_work or use another scheme.",
      name_of(target),
      std::isfinite(order.value)
          ? fmt::format("is only {:.2f} ± {:.2f}", order.value, order.standard_error)
          : "cannot be measured"));
}

// The errors as estimated are within the tolerance. These are the reasons not to believe them.
std::vector<Request> Multilevel::confirm(const LevelSum& sum, std::size_t target) {
  if (sum.rounding > settings_.error) {
    return give_up(fmt::format("rounding alone may move {} by {:.1g}. Raise the tolerance{}.",
                               name_of(target), sum.rounding,
                               is_single_ ? ", or use double precision" : ""));
  }
  if (!std::isfinite(sum.mean.value)) {
    return give_up(
        fmt::format("{} has a value on no path. Give a later end, or observe something else.",
                    name_of(target)));
  }
  if (std::ranges::any_of(levels_, [](const Level& level) { return level.failed > 0; })) {
    return give_up(
        "some paths failed, and what they would have added is unknown. Remove the cause of the "
        "failures, or start from more steps.");
  }
  if (has_growing_differences(sum)) return give_up_on_growth(target);
  if (is_damped_away(target)) {
    return give_up(fmt::format(
        "{} is damped to 0 even with {} steps, which the scheme alone may have done. If the model "
        "vibrates, use a scheme that does not damp, such as \"heun\".",
        name_of(target), levels_.back().steps));
  }
  const model::Grid grid =
      variant_->timing.grid.refined(levels_.back().steps / variant_->timing.grid.steps());
  if (checks::NumericalDamping(variant_->model)
          .damps_away(model::PointParameters(*sweep_, variant_->model).at(point_), grid.start(),
                      grid.largest_step())) {
    return give_up(fmt::format(
        "implicit-euler damps a vibration of the model away, even with {} steps. Use a scheme that "
        "does not damp, such as \"implicit-midpoint\" or \"baoab\".",
        levels_.back().steps));
  }
  Requests more = confirm_tail(target);
  return more.empty() && shortfall_.empty() ? confirm_order(sum, target) : more;
}

}  // namespace stiction::commands
