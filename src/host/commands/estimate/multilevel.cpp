#include "host/commands/estimate/multilevel.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "host/expr/signal.hpp"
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

Multilevel::Multilevel(const study::Study& study, const model::Variant& variant)
    : settings_(read_multilevel_settings(study)),
      is_single_(study.precision == model::Precision::Single),
      variant_(&variant) {}

std::int64_t Multilevel::steps_of(std::size_t level) const {
  return (variant_->timing.grid.steps() * base_refinement_) << level;
}

// The finer levels begin with equal work, since they need few paths.
Request Multilevel::first_paths(std::size_t level) const {
  const std::uint64_t paths = std::max(
      most_first_paths >> (std::max(level, first_levels) - first_levels), least_first_paths);
  return {level, base_refinement_ << level, variant_->model.is_random() ? paths : 1};
}

void Multilevel::add(const Request& request, const Level& paths) {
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

std::vector<Request> Multilevel::give_up(std::string reason) {
  shortfall_ = std::move(reason);
  return {};
}

std::vector<Request> Multilevel::begin(std::size_t dropped_levels) {
  // The first levels cost 1 + 3 + 6 + 12 times the coarsest grid's steps.
  const double first_work = 22.0 * static_cast<double>(steps_of(dropped_levels)) *
                            static_cast<double>(first_paths(0).paths);
  if (dropped_levels > 0 && (steps_of(dropped_levels + first_levels) > most_steps ||
                             work() + first_work > settings_.most_work)) {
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

// Coarse grids can agree by accident, as when all miss a forcing's peaks. Going on is nearly free.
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

// A coarse level is worth keeping only if it takes more variance from the next than it adds.
std::size_t Multilevel::cheapest_first_level() const {
  const std::vector<LevelSum> all = sums();
  const auto effort_from = [&](std::size_t first) {
    double worst = 0;
    for (std::size_t target = 0; target < all.size(); ++target) {
      const std::vector<Term>& terms = all[target].terms;
      // A level that has not met a rare event would seem to cost nothing.
      const auto variance = is_event(target) ? &Term::cautious_variance : &Term::variance;
      const double plain =
          std::max({terms[first].own_variance, first == 0 ? 0 : all[target].plain_variance,
                    is_event(target) ? terms[0].cautious_variance : 0});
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
  if (first == 0) return;
  const double all_work = work();
  levels_.erase(levels_.begin(), levels_.begin() + static_cast<std::ptrdiff_t>(first));
  base_refinement_ = base_refinement_ << first;
  levels_[0].added = levels_[0].own;
  levels_[0].cost = static_cast<double>(levels_[0].steps);
  dropped_work_ += all_work - work();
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
  double all_work = work();
  for (std::size_t level = 0; level < levels_.size(); ++level) {
    const auto done = static_cast<double>(levels_[level].paths);
    if (needed[level] <= done) continue;
    const double more = std::ceil(margin * needed[level] - done);
    all_work += more * levels_[level].cost;
    requests.push_back(
        {level, base_refinement_ << level,
         static_cast<std::uint64_t>(std::min(more, static_cast<double>(limits::paths)))});
  }
  if (requests.empty() || all_work <= settings_.most_work) return requests;
  return give_up(
      fmt::format("the sampling error alone would take {:.2g} steps, and estimate.max_work is "
                  "{:.2g}. Raise that, or the tolerance.",
                  all_work, settings_.most_work));
}

std::vector<Request> Multilevel::deepen() {
  const Request request = first_paths(levels_.size());
  const std::int64_t steps = steps_of(request.level);
  if (steps > most_steps) {
    return give_up(
        fmt::format("the bias needs more than {} steps a path. Raise the tolerance, or use a "
                    "scheme of higher order.",
                    most_steps));
  }
  if (work() + 1.5 * static_cast<double>(steps) * static_cast<double>(request.paths) >
      settings_.most_work) {
    return give_up(
        fmt::format("the bias needs a further level, which would pass estimate.max_work, {:.2g} "
                    "steps. Raise that, or the tolerance.",
                    settings_.most_work));
  }
  return {request};
}

std::vector<Request> Multilevel::lower_bias(const LevelSum& sum, const std::string& name) {
  const double excess = sum.bias.least / (share_of_bias * settings_.error);
  const double steps = static_cast<double>(levels_.back().steps) *
                       kernel::exp(kernel::log(excess) / sum.bias.fastest_order);
  if (levels_.size() >= patient_levels && std::isfinite(sum.bias.order.value) && excess > 1 &&
      steps > 4 * static_cast<double>(most_steps)) {
    return give_up(
        fmt::format("the bias of {} falls with the order {:.2f}, too slowly for any grid within {} "
                    "steps. Raise the tolerance, and check the model with \"converge\".",
                    quote(name), sum.bias.order.value, most_steps));
  }
  return deepen();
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
  drop_levels_before(cheapest_first_level());

  const std::vector<LevelSum> all = sums();
  const std::vector<Target>& targets = targets_of(*variant_);
  const double allowed_bias = share_of_bias * settings_.error;
  // Paths are shared out only once the levels that are surely needed are there.
  std::vector<Request> more_paths = lower_variance(paths_needed(all));
  if (!shortfall_.empty()) {
    // The variance may be that of grids that are all unstable.
    if (levels_.size() >= patient_levels || !has_unrelated_grids(levels_.back())) return {};
    shortfall_.clear();
    return deepen();
  }
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (all[i].bias.least > allowed_bias) return lower_bias(all[i], targets[i].name);
  }
  if (!more_paths.empty()) return more_paths;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (all[i].bias.size > allowed_bias) return lower_bias(all[i], targets[i].name);
  }
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (all[i].rounding > settings_.error) {
      return give_up(fmt::format("rounding alone may move {} by {:.1g}. Raise the tolerance{}.",
                                 quote(targets[i].name), all[i].rounding,
                                 is_single_ ? ", or use double precision" : ""));
    }
    if (!std::isfinite(all[i].mean.value)) {
      return give_up(
          fmt::format("{} has a value on no path. Give a later end, or observe something else.",
                      quote(targets[i].name)));
    }
  }
  return {};
}

}  // namespace stiction::commands
