#include "host/commands/estimate/level_sum.hpp"

#include <algorithm>

namespace stiction::commands {
namespace {

void merge_samples(std::vector<TargetSample>& samples, const std::vector<TargetSample>& more) {
  for (std::size_t i = 0; i < samples.size(); ++i) {
    TargetSample& own = samples[i];
    own.value = kernel::merge(own.value, more[i].value);
    own.joint = kernel::merge(own.joint, more[i].joint);
    if (own.exists) {
      own.exists = kernel::merge(*own.exists, more[i].exists.value_or(kernel::Moments()));
    }
  }
}

// A ratio of two sums moves, to first order, as the sum of (value - ratio * exists) / probability.
Term linearised(const TargetSample& sample, double ratio, double probability, bool is_random) {
  double average = stats::mean(sample.value).value;
  double spread = stats::variance(sample.value);
  if (sample.exists) {
    average -= ratio * stats::mean(*sample.exists).value;
    spread = std::max(spread + ratio * (ratio * stats::variance(*sample.exists) -
                                        2 * stats::covariance(sample.joint)),
                      0.0);
  }
  spread = is_random ? spread / (probability * probability) : 0;
  return {
      {average / probability, std::sqrt(spread / sample.value.count)}, sample.value.count, spread};
}

// The variance falls by 4 for a smooth scheme, but by as little as the root of 2 for a value that
// jumps.
constexpr double slow_fall = 0.7;

// For the last term, from the differences on the three levels before it. On coarse grids the fall
// may not have begun.
double foreseen_variance(const std::vector<Term>& terms) {
  const std::size_t last = terms.size() - 1;
  double squares = 0;
  double weight = 0;
  for (std::size_t i = std::max<std::size_t>(last, 4) - 3; i < last; ++i) {
    squares += terms[i].variance * terms[i].paths;
    weight = (weight + terms[i].paths) / slow_fall;
  }
  return std::max(slow_fall * terms[last - 1].cautious_variance, squares / weight);
}

// Of the last term. While few differences have been seen, their own count must not decide its
// paths: only lucky levels would be thinned, which biases the sum.
double cautious_variance(const LevelSum& sum, double squared_jump) {
  constexpr double enough_differences = 30;
  const std::vector<Term>& terms = sum.terms;
  const Term& term = terms.back();
  const Term& before = terms[terms.size() - 2];
  if (term.variance * term.paths <= enough_differences * squared_jump) {
    return before.cautious_variance > 0 ? foreseen_variance(terms) : term.variance;
  }
  return term.paths < std::max(enough_for_a_variance, sum.paths_to_see_rare)
             ? std::max(term.variance, before.cautious_variance / 4)
             : term.variance;
}

// A level's few paths may have missed a rare value that its pilot met. A small gap is only chance.
double floored_by_pilot(const Term& term) {
  return term.pilot_variance > 1.2 * term.variance ? term.pilot_variance : term.variance;
}

double paths_to_see_rare(const kernel::Moments& pilot) {
  const double farthest = std::max(pilot.greatest - pilot.mean, pilot.mean - pilot.least);
  // So many paths would have this variance if that one alone differed.
  const double paths = farthest * farthest / stats::variance(pilot);
  return paths > enough_for_a_variance ? 5 * paths : 0;
}

// An event that no path has met may still have a probability of about 1 / paths. This much variance
// asks for enough paths to meet one that is as likely as the tolerance.
double variance_of_unseen(double paths, const Arithmetic& arithmetic) {
  return arithmetic.value.is_event && arithmetic.value.is_random
             ? std::min(1 / paths, arithmetic.tolerance)
             : 0;
}

}  // namespace

bool Level::is_broken() const {
  const auto overflows = [](const TargetSample& sample) {
    return !std::isfinite(stats::root_mean_square(sample.value));
  };
  return 2 * failed > static_cast<double>(paths) ||
         std::any_of(added.begin(), added.end(), overflows);
}

void Level::merge(const Level& more) {
  paths += more.paths;
  failed += more.failed;
  stopped += more.stopped;
  merge_samples(added, more.added);
  merge_samples(own, more.own);
}

LevelSum sum_levels(const std::vector<Level>& levels, std::size_t target, Arithmetic arithmetic) {
  const bool is_random = arithmetic.value.is_random;
  LevelSum sum;
  double total = 0;
  Estimate exists{0, 0};
  for (const Level& level : levels) {
    const TargetSample& sample = level.added[target];
    total += stats::mean(sample.value).value;
    if (!sample.exists) continue;
    exists.value += stats::mean(*sample.exists).value;
    exists.standard_error += is_random ? stats::variance(*sample.exists) / sample.exists->count : 0;
    sum.probability = {exists.value, std::sqrt(exists.standard_error)};
  }
  const double probability = !sum.probability ? 1 : exists.value > 0 ? exists.value : stats::none;
  const double ratio = total / probability;

  // An event's variance follows from its mean, and has rules of its own.
  if (!levels[0].pilot.empty() && !arithmetic.value.is_event) {
    sum.paths_to_see_rare = paths_to_see_rare(levels[0].pilot[target].value);
  }

  double squared_error = 0;
  std::vector<Difference> differences;
  for (const Level& level : levels) {
    Term& term =
        sum.terms.emplace_back(linearised(level.added[target], ratio, probability, is_random));
    const double paths = term.paths;
    const std::size_t index = sum.terms.size() - 1;
    if (!level.pilot.empty()) {
      term.pilot_variance = linearised(level.pilot[target], ratio, probability, is_random).variance;
    }
    const double squared_jump = arithmetic.value.is_event ? 1
                                : arithmetic.value.jumps  ? sum.plain_variance
                                                          : 0;
    term.cautious_variance = index > 1
                                 ? cautious_variance(sum, squared_jump)
                                 : floored_by_pilot(term) + variance_of_unseen(paths, arithmetic);
    squared_error += term.cautious_variance / paths;
    sum.rounding = arithmetic.epsilon * std::sqrt(static_cast<double>(level.steps)) *
                   stats::root_mean_square(level.own[target].value);
    sum.worst_rounding = sum.rounding * std::sqrt(static_cast<double>(level.steps));
    if (index > 0) {
      // One rare difference among few paths must not pass for a sure mean.
      const double spread = std::max(term.cautious_variance, term.variance);
      differences.push_back({{term.mean.value, std::sqrt(spread / paths)}, sum.rounding});
    }
    term.own_variance = linearised(level.own[target], ratio, probability, is_random).variance;
    if (&level == levels.data() || level.own[target].value.count >= enough_for_a_variance) {
      sum.plain_variance = level.own[target].value.count < sum.paths_to_see_rare
                               ? std::max(term.own_variance, sum.terms[0].cautious_variance)
                               : term.own_variance;
    }
  }
  if (sum.probability) sum.terms[0].mean.value += ratio;
  sum.mean = {ratio, std::sqrt(squared_error)};
  sum.bias = fit_bias(differences, arithmetic.value);
  return sum;
}

double variance_within(const LevelSum& sum, const TargetSample& sample) {
  return linearised(sample, sum.mean.value, sum.probability ? sum.probability->value : 1, true)
      .variance;
}

}  // namespace stiction::commands
