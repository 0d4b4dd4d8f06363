// Multilevel's choice of its coarsest grid: one that is stable, and worth its work.
#include <algorithm>

#include "host/commands/estimate/multilevel.hpp"

namespace stiction::commands {
namespace {

constexpr double most_pilot_paths = 0x1p17;
// A factor between two grids that is no longer an error but instability.
constexpr double wild = 30;

}  // namespace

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

// Grids that are unstable would drown the sum in their noise, or bias it by their failures.
std::size_t Multilevel::first_stable_level() const {
  constexpr double many_failures = 0.02;
  for (std::size_t index = levels_.size() - 1; index > 0; --index) {
    const Level& level = levels_[index];
    if (level.is_broken() || (levels_.back().failed == 0 &&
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
  return levels_[0].is_broken() ? 1 : 0;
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

}  // namespace stiction::commands
