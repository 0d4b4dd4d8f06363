#include "host/commands/estimate/multilevel.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "host/commands/estimate/doubts.hpp"
#include "host/expr/signal.hpp"
#include "host/support/limits.hpp"
#include "host/support/text.hpp"
#include "kernels/lanes/elementary.hpp"

namespace stiction::commands {
namespace {

// Of the tolerance, and of its square. What is left over covers the error of their own estimates.
constexpr double share_of_bias = 0.6;
constexpr double share_of_variance = 0.5;

constexpr std::uint64_t most_first_paths = 2048;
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
                          targets_of(*variant_)[target].stalls, model.bridge.has_value()};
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

std::vector<Request> Multilevel::next() {
  if (levels_.empty()) return begin(0);
  if (levels_.back().is_broken() || is_swelling()) {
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
