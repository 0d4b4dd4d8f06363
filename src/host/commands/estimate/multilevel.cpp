#include "host/commands/estimate/multilevel.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "host/checks/forcing.hpp"
#include "host/commands/estimate/doubts.hpp"
#include "host/expr/evaluate.hpp"
#include "host/expr/signal.hpp"
#include "host/expr/smoothness.hpp"
#include "host/stats/trust.hpp"
#include "host/support/limits.hpp"
#include "host/support/text.hpp"
#include "kernels/lanes/elementary.hpp"

namespace stiction::commands {
namespace {

// Of the tolerance, and of its square. What is left over covers the error of their own estimates.
constexpr double share_of_bias = 0.6;
constexpr double share_of_variance = 0.5;

constexpr std::size_t first_levels = 4;
constexpr std::uint64_t most_first_paths = 2048;
constexpr std::uint64_t least_first_paths = 32;
// A grid this many halvings finer than the study's should have shown any convergence that there is.
constexpr std::size_t patient_levels = 14;
constexpr std::int64_t most_steps = std::int64_t{1} << 30U;
constexpr double most_pilot_paths = 0x1p17;
// A second or so, which may be spent on a pilot or on a doubt.
constexpr double spare_work = 0x1p27;
// A doubt is first met with four times the paths, so many times.
constexpr int most_retries = 2;

constexpr double wild =
    30;  // a factor between two grids that is no longer an error but instability

bool is_broken(const Level& level) {
  const auto overflows = [](const TargetSample& sample) {
    return !std::isfinite(stats::root_mean_square(sample.value));
  };
  return 2 * level.failed > static_cast<double>(level.paths) ||
         std::any_of(level.added.begin(), level.added.end(), overflows);
}

bool has_unrelated_grids(const Level& level) {
  for (std::size_t target = 0; target < level.own.size(); ++target) {
    if (2 * stats::root_mean_square(level.added[target].value) >
        stats::root_mean_square(level.own[target].value)) {
      return true;
    }
  }
  return false;
}

}  // namespace

Multilevel::Multilevel(const study::Study& study, const model::Variant& variant, std::size_t point)
    : settings_(read_multilevel_settings(study)),
      is_single_(study.precision == model::Precision::Single),
      sweep_(&study.sweep),
      variant_(&variant),
      point_(point) {}

std::int64_t Multilevel::steps_of(std::size_t level) const {
  return (variant_->timing.grid.steps() * base_refinement_) << level;
}

Request Multilevel::paths_of(std::size_t level, double paths) const {
  return {level, base_refinement_ << level,
          static_cast<std::uint64_t>(std::min(paths, static_cast<double>(limits::paths))),
          level > 0};
}

// The finer levels begin with equal work, since they need few paths.
Request Multilevel::first_paths(std::size_t level) const {
  const std::uint64_t paths = std::max(
      most_first_paths >> (std::max(level, first_levels) - first_levels), least_first_paths);
  return paths_of(level, variant_->model.is_random() ? static_cast<double>(paths) : 1);
}

Request Multilevel::pilot_of(std::size_t level, bool is_difference) const {
  const auto variables = static_cast<double>(variant_->model.symbols.states.size());
  const double affordable = std::min(spare_work / variables, settings_.most_work / 16) /
                            (static_cast<double>(steps_of(level)) * (is_difference ? 1.5 : 1));
  Request request =
      paths_of(level, std::clamp<double>(affordable, least_first_paths, most_pilot_paths));
  request.is_difference = is_difference;
  request.is_pilot = true;
  return request;
}

void Multilevel::add(const Request& request, const Level& paths) {
  if (request.is_pilot) {
    pilot_work_ += paths.work();
    if (request.is_difference) {
      levels_[request.level].pilot = paths.added;
    } else {
      plain_pilots_[paths.steps] = paths;
    }
    return;
  }
  levels_.resize(std::max(levels_.size(), request.level + 1));
  if (levels_[request.level].paths == 0) {
    levels_[request.level] = paths;
  } else {
    levels_[request.level].merge(paths);
  }
}

bool Multilevel::is_event(std::size_t target) const {
  const model::Model& model = variant_->model;
  return model.is_event(model.observation.observables[targets_of(*variant_)[target].value].value);
}

std::string Multilevel::name_of(std::size_t target) const {
  return quote(targets_of(*variant_)[target].name);
}

std::vector<LevelSum> Multilevel::sums() const {
  const model::Model& model = variant_->model;
  const double epsilon = is_single_ ? kernel::epsilon<float> : kernel::epsilon<double>;
  std::vector<LevelSum> all;
  for (std::size_t target = 0; target < targets_of(*variant_).size(); ++target) {
    const Behaviour value{model.is_random(), is_event(target), targets_of(*variant_)[target].jumps,
                          targets_of(*variant_)[target].stalls};
    all.push_back(sum_levels(levels_, target, {value, epsilon, settings_.error}));
  }
  return all;
}

double Multilevel::work() const {
  double sum = dropped_work_;
  for (const Level& level : levels_) sum += level.work();
  return sum;
}

bool Multilevel::can_afford(double more_work) const {
  return work() + pilot_work_ + more_work <= settings_.most_work;
}

bool Multilevel::can_afford(const Requests& requests) const {
  double more_work = 0;
  for (const Request& request : requests) {
    more_work += (request.is_difference ? 1.5 : 1) * static_cast<double>(steps_of(request.level)) *
                 static_cast<double>(request.paths);
  }
  return can_afford(more_work);
}

bool Multilevel::is_cheap_to_deepen() const {
  const Request next = first_paths(levels_.size());
  return static_cast<double>(steps_of(next.level)) * static_cast<double>(next.paths) <=
             spare_work &&
         can_afford(Requests{next});
}

std::vector<Request> Multilevel::give_up(std::string reason) {
  shortfall_ = std::move(reason);
  return {};
}

std::vector<Request> Multilevel::begin(std::size_t dropped_levels) {
  // The first levels cost 1 + 3 + 6 + 12 times the coarsest grid's steps.
  const double first_work = 22.0 * static_cast<double>(steps_of(dropped_levels)) *
                            static_cast<double>(first_paths(0).paths);
  if (dropped_levels > 0 &&
      (steps_of(dropped_levels + first_levels) > most_steps || !can_afford(first_work))) {
    return give_up(
        "the coarser grids are unstable, and the stable ones would take too much work. Use an "
        "implicit scheme, or raise estimate.max_work.");
  }
  dropped_work_ = work();
  levels_.clear();
  base_refinement_ = base_refinement_ << dropped_levels;
  std::vector<Request> requests;
  for (std::size_t level = 0; level < first_levels; ++level) requests.push_back(first_paths(level));
  return requests;
}

// An explicit scheme's values grow from one grid to the next until its steps are stable. On few
// paths a rare value may do the same, but not so far.
bool Multilevel::is_swelling() const {
  const Level& before = levels_[levels_.size() - 2];
  for (std::size_t target = 0; target < before.own.size(); ++target) {
    const double earlier = stats::root_mean_square(before.own[target].value);
    if (earlier > 0 && !is_event(target) &&
        stats::root_mean_square(levels_.back().own[target].value) >
            wild * (earlier + settings_.error)) {
      return true;
    }
  }
  return false;
}

// Coarse grids can agree by accident, as when all step over a narrow well. Going on is nearly free.
bool Multilevel::is_too_coarse_to_trust() const {
  const model::Model& model = variant_->model;
  const std::int64_t steps = levels_.back().steps;
  const model::Grid& grid = variant_->timing.grid;
  const double step =
      grid.largest_step() * static_cast<double>(grid.steps()) / static_cast<double>(steps);
  const auto is_skipped = [step](const auto& signal) { return step > signal->mean_spacing(); };
  return steps < (is_single_          ? 1 << 10
                  : model.is_random() ? 1 << 12
                                      : 1 << 14) ||
         std::any_of(model.graph->signals().begin(), model.graph->signals().end(), is_skipped);
}

// An implicit scheme can damp an unresolved vibration until it underflows on every grid, so that
// not even growing differences show. One variable cannot vibrate, and a law may truly stop a path.
bool Multilevel::is_damped_away(std::size_t target) const {
  const model::Model& model = variant_->model;
  const model::DriftRule rule = model.stepping.stepper.drift_rule;
  const expr::Expr value = model.observation.observables[targets_of(*variant_)[target].value].value;
  if (stats::root_mean_square(levels_.back().own[target].value) > (is_single_ ? 1e-35 : 1e-150) ||
      rule == model::DriftRule::ExplicitEuler || rule == model::DriftRule::Heun ||
      model.symbols.states.size() < 2 || !model.dynamics.laws.empty() || model.observation.stop ||
      value.depends_on(expr::on::history) || !expr::is_smooth({value})) {
    return false;
  }
  return expr::evaluate(model.at_start(value),
                        {.parameters = model::PointParameters(*sweep_, model).at(point_),
                         .time = variant_->timing.grid.start()}) != 0;
}

// Grids that are unstable would drown the sum in their noise, or bias it by their failures.
std::size_t Multilevel::first_stable_level() const {
  constexpr double many_failures = 0.02;
  for (std::size_t index = levels_.size() - 1; index > 0; --index) {
    const Level& level = levels_[index];
    if (is_broken(level) || (levels_.back().failed == 0 &&
                             level.failed > many_failures * static_cast<double>(level.paths))) {
      return index + 1;
    }
    for (std::size_t target = 0; target < level.added.size(); ++target) {
      const auto finest = std::find_if(levels_.rbegin(), levels_.rend(), [&](const Level& other) {
        return stats::root_mean_square(other.own[target].value) > 0;
      });
      if (finest != levels_.rend() && !is_event(target) &&
          stats::root_mean_square(level.added[target].value) >
              wild * (stats::root_mean_square(finest->own[target].value) + settings_.error)) {
        return index;
      }
    }
  }
  return is_broken(levels_[0]) ? 1 : 0;
}

// A coarse level is worth keeping only if it takes more variance from the next than it adds. Pilots
// decide where there are any: a level's own paths would make it dear just when they meet a rare
// value, and dropping those paths would bias the sum.
std::size_t Multilevel::cheapest_first_level() const {
  const std::vector<LevelSum> all = sums();
  const auto effort_from = [&](std::size_t first) {
    double worst = 0;
    for (std::size_t target = 0; target < all.size(); ++target) {
      const std::vector<Term>& terms = all[target].terms;
      // A level that has not met a rare value would seem to cost nothing. But where some of the
      // pilot's paths have failed, rare values are its grid's instability.
      const bool is_rare =
          is_event(target) || (all[target].paths_to_see_rare > 0 && !levels_[0].has_failed_pilot);
      const auto variance = is_rare ? &Term::cautious_variance : &Term::variance;
      double plain = std::max(terms[first].own_variance, all[target].plain_variance);
      if (first == 0) {
        plain = terms[0].pilot_variance;
      } else if (const auto pilot = plain_pilots_.find(levels_[first].steps);
                 pilot != plain_pilots_.end()) {
        plain = variance_within(all[target], pilot->second.own[target]);
      } else if (levels_[0].has_failed_pilot) {
        plain = terms[first].own_variance;
      }
      if (is_rare) plain = std::max(plain, terms[0].cautious_variance);
      double effort = std::sqrt(plain * static_cast<double>(levels_[first].steps));
      for (std::size_t i = first + 1; i < levels_.size(); ++i) {
        effort += std::sqrt(terms[i].*variance * levels_[i].cost);
      }
      worst = std::max(worst, effort);
    }
    return worst;
  };
  // The variances are rough, so only a clear gain counts.
  double least = 0.75 * effort_from(0);
  std::size_t cheapest = 0;
  for (std::size_t first = 1; first + first_levels <= levels_.size(); ++first) {
    if (const double effort = effort_from(first); effort < least) {
      least = effort;
      cheapest = first;
    }
  }
  return cheapest;
}

// The new first level keeps its paths, which are a plain run on its finer grid.
void Multilevel::drop_levels_before(std::size_t first) {
  const double all_work = work();
  levels_.erase(levels_.begin(), levels_.begin() + static_cast<std::ptrdiff_t>(first));
  base_refinement_ = base_refinement_ << first;
  levels_[0].added = levels_[0].own;
  levels_[0].cost = static_cast<double>(levels_[0].steps);
  dropped_work_ += all_work - work();
}

std::vector<Request> Multilevel::choose_first_level() {
  if (!variant_->model.is_random()) return {};
  for (;;) {
    const auto pilot = plain_pilots_.find(levels_[0].steps);
    if (pilot == plain_pilots_.end()) return {pilot_of(0, false)};
    levels_[0].pilot = pilot->second.own;
    levels_[0].has_failed_pilot = pilot->second.failed > 0;
    const std::size_t first = cheapest_first_level();
    if (first == 0) break;
    if (!plain_pilots_.contains(levels_[first].steps)) return {pilot_of(first, false)};
    drop_levels_before(first);
  }
  // A rare value makes rarer differences, from whose variance the finer levels' is foreseen.
  const auto is_rare = [](const LevelSum& sum) { return sum.paths_to_see_rare > 0; };
  if (levels_[1].pilot.empty() && std::ranges::any_of(sums(), is_rare)) return {pilot_of(1, true)};
  return {};
}

// The least work for a given variance has paths in proportion to the root of variance over cost.
std::vector<double> Multilevel::paths_needed(const std::vector<LevelSum>& sums) const {
  std::vector<double> needed(levels_.size());
  for (std::size_t target = 0; target < sums.size(); ++target) {
    const LevelSum& sum = sums[target];
    // No single path may move a probability by more than the tolerance.
    const double fewest = is_event(target) && variant_->model.is_random() ? 1 / settings_.error : 0;
    double effort = 0;
    for (std::size_t i = 0; i < levels_.size(); ++i) {
      effort += std::sqrt(sum.terms[i].cautious_variance * levels_[i].cost);
    }
    for (std::size_t i = 0; i < levels_.size(); ++i) {
      needed[i] = std::max({needed[i], fewest,
                            std::sqrt(sum.terms[i].cautious_variance / levels_[i].cost) * effort /
                                share_of_variance / settings_.error / settings_.error});
    }
  }
  return needed;
}

std::vector<Request> Multilevel::lower_variance(const std::vector<double>& needed) {
  // A little more than is needed saves a further round when the variances move.
  constexpr double margin = 1.05;
  std::vector<Request> requests;
  double all_work = work() + pilot_work_;
  for (std::size_t level = 0; level < levels_.size(); ++level) {
    const auto done = static_cast<double>(levels_[level].paths);
    if (needed[level] <= done) continue;
    const double more = std::ceil(margin * needed[level] - done);
    all_work += more * levels_[level].cost;
    requests.push_back(paths_of(level, more));
  }
  if (requests.empty() || all_work <= settings_.most_work) return requests;
  return give_up(
      fmt::format("the sampling error alone would take {:.2g} steps, and estimate.max_work is "
                  "{:.2g}. Raise that, or the tolerance.",
                  all_work, settings_.most_work));
}

std::vector<Request> Multilevel::deepen(const std::string& need) {
  const Request request = first_paths(levels_.size());
  const std::int64_t steps = steps_of(request.level);
  if (steps > most_steps) {
    return give_up(
        fmt::format("{} needs more than {} steps a path. Raise the tolerance, or use a "
                    "scheme of higher order.",
                    need, most_steps));
  }
  if (!can_afford(Requests{request})) {
    return give_up(
        fmt::format("{} needs a further level, which would pass estimate.max_work, {:.2g} "
                    "steps. Raise that, or the tolerance.",
                    need, settings_.most_work));
  }
  return {request};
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

std::vector<Request> Multilevel::lower_bias(const LevelSum& sum, std::size_t target) {
  const double excess = sum.bias.least / (share_of_bias * settings_.error);
  const double steps = static_cast<double>(levels_.back().steps) *
                       kernel::exp(kernel::log(excess) / sum.bias.fastest_order);
  // Without noise, going on is so cheap that it is worth seeing whether the fall quickens.
  const bool is_hopeless =
      levels_.size() >= patient_levels && std::isfinite(sum.bias.order.value) && excess > 1 &&
      steps > 4 * static_cast<double>(most_steps) &&
      (variant_->model.is_random() || static_cast<double>(levels_.back().steps) >= spare_work);
  Requests more =
      is_hopeless
          ? give_up(fmt::format(
                "the bias of {} falls with the order {:.2f}, too slowly for any grid within {} "
                "steps. Raise the tolerance, and check the model with \"converge\".",
                name_of(target), sum.bias.order.value, most_steps))
          : deepen();
  return more.empty() && has_growing_differences(sum) ? give_up_on_growth(target) : more;
}

std::vector<Request> Multilevel::lower_errors(const std::vector<LevelSum>& sums) {
  const double allowed_bias = share_of_bias * settings_.error;
  // Paths are shared out only once the levels that are surely needed are there.
  Requests more_paths = lower_variance(paths_needed(sums));
  if (!shortfall_.empty()) {
    // The variance may be that of grids that are all unstable.
    if (levels_.size() >= patient_levels || !has_unrelated_grids(levels_.back())) return {};
    shortfall_.clear();
    return deepen();
  }
  if (is_cheap_to_deepen() && std::ranges::any_of(sums, has_growing_differences)) return deepen();
  for (std::size_t i = 0; i < sums.size(); ++i) {
    if (sums[i].bias.least > allowed_bias) return lower_bias(sums[i], i);
  }
  if (!more_paths.empty()) return more_paths;
  for (std::size_t i = 0; i < sums.size(); ++i) {
    if (sums[i].bias.size > allowed_bias) return lower_bias(sums[i], i);
  }
  return {};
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
  Requests more = confirm_tail(target);
  return more.empty() && shortfall_.empty() ? confirm_order(sum, target) : more;
}

std::vector<Request> Multilevel::next() {
  if (levels_.empty()) return begin(0);
  if (is_broken(levels_.back()) || is_swelling()) {
    return levels_.size() < patient_levels ||
                   (is_swelling() && levels_.size() < patient_levels + first_levels)
               ? deepen()
               : give_up(
                     "on every grid the paths fail or grow without "
                     "bound. Check the model with \"run\".");
  }
  if (const std::size_t stable = first_stable_level(); stable > 0) return begin(stable);
  if (is_too_coarse_to_trust()) return deepen();

  Requests requests = resolve_forcing();
  const auto is_undecided = [&] { return requests.empty() && shortfall_.empty(); };
  if (is_undecided()) requests = choose_first_level();
  const std::vector<LevelSum> all = sums();
  if (is_undecided()) requests = lower_errors(all);
  for (std::size_t i = 0; i < all.size() && is_undecided(); ++i) requests = confirm(all[i], i);
  return requests;
}

}  // namespace stiction::commands
