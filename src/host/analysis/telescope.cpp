#include "host/analysis/telescope.hpp"

#include <algorithm>
#include <numbers>

#include "kernels/lanes/elementary.hpp"

namespace stiction::analysis {
namespace {

constexpr std::size_t fitted_levels = 6;
// On a single path a hitting time stays the same on every other halving, and may do so for several.
constexpr std::size_t extrapolated_levels = 3;
constexpr std::size_t extrapolated_levels_of_one_path = 8;
constexpr double enough_for_a_variance = 1000;
// Until an order is measured, the lowest that is usual: a wall's.
constexpr double assumed_order = 0.5;
constexpr double lowest_order = 0.05;

double log2_of(double value) { return kernel::log(value) / std::numbers::ln2; }
double two_to_the(double power) { return kernel::exp(power * std::numbers::ln2); }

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
  double average = mean(sample.value).value;
  double spread = variance(sample.value);
  if (sample.exists) {
    average -= ratio * mean(*sample.exists).value;
    spread = std::max(
        spread + ratio * (ratio * variance(*sample.exists) - 2 * covariance(sample.joint)), 0.0);
  }
  spread = is_random ? spread / (probability * probability) : 0;
  return {{average / probability, std::sqrt(spread / sample.value.count)}, spread};
}

// Weighted least squares on the last levels whose differences stand out.
void measure_order(Telescope& sum) {
  struct Point {
    double level;
    double size;
    double variance;
  };
  std::vector<Point> points;
  for (std::size_t level = 1; level < sum.terms.size(); ++level) {
    const auto [value, error] = sum.terms[level].mean;
    if (!(std::abs(value) > 2.5 * error + 1e-12 * std::abs(sum.mean.value))) continue;
    const double blur = error / value / std::numbers::ln2;
    points.push_back({static_cast<double>(level), log2_of(std::abs(value)), blur * blur});
    if (points.size() > fitted_levels) points.erase(points.begin());
  }
  sum.cautious_order = assumed_order;
  if (points.size() < 2) return;

  // No level lies exactly on the line, however many paths it has.
  const auto weight = [](const Point& point) { return 1 / (point.variance + 0.0025); };
  double weights = 0;
  double centre = 0;
  for (const Point& point : points) {
    weights += weight(point);
    centre += weight(point) * point.level;
  }
  centre /= weights;
  double spread = 0;
  double fall = 0;
  double noise = 0;
  for (const Point& point : points) {
    const double lever = weight(point) * (point.level - centre);
    spread += lever * (point.level - centre);
    fall -= lever * point.size;
    noise += lever * lever * point.variance;
  }
  sum.order = {fall / spread, std::sqrt(noise) / spread};

  // A slower term may be taking over at the end.
  const Point& last = points.back();
  const Point& before = points[points.size() - 2];
  const double latest = (before.size - last.size + 2 * std::sqrt(before.variance + last.variance)) /
                        (last.level - before.level);
  sum.cautious_order =
      std::max(std::min(sum.order.value - sum.order.standard_error, latest), lowest_order);
}

// The geometric series beyond the last level. One difference may be small by chance or by a change
// of sign, so it starts from the largest that the last few foretell.
double remainder(const Telescope& sum, std::size_t levels, double forgiven_errors) {
  const double ratio = two_to_the(sum.cautious_order);
  double last = 0;
  for (std::size_t level = sum.terms.size() - std::min(levels, sum.terms.size() - 1);
       level < sum.terms.size(); ++level) {
    const auto [value, error] = sum.terms[level].mean;
    last = kernel::max(last / ratio, std::abs(value) - forgiven_errors * error);
  }
  return last / (ratio - 1);
}

}  // namespace

void Level::merge(const Level& more) {
  paths += more.paths;
  failed += more.failed;
  stopped += more.stopped;
  merge_samples(added, more.added);
  merge_samples(own, more.own);
}

Telescope sum_levels(const std::vector<Level>& levels, std::size_t target, bool is_random) {
  Telescope sum;
  double total = 0;
  Estimate exists{0, 0};
  for (const Level& level : levels) {
    const TargetSample& sample = level.added[target];
    total += mean(sample.value).value;
    if (!sample.exists) continue;
    exists.value += mean(*sample.exists).value;
    exists.standard_error += is_random ? variance(*sample.exists) / sample.exists->count : 0;
    sum.probability = {exists.value, std::sqrt(exists.standard_error)};
  }
  const double probability = !sum.probability ? 1 : exists.value > 0 ? exists.value : none;
  const double ratio = total / probability;

  double squared_error = 0;
  for (const Level& level : levels) {
    Term& term =
        sum.terms.emplace_back(linearised(level.added[target], ratio, probability, is_random));
    squared_error += term.mean.standard_error * term.mean.standard_error;
    term.own_variance = linearised(level.own[target], ratio, probability, is_random).variance;
    if (&level == levels.data() || level.own[target].value.count >= enough_for_a_variance) {
      sum.plain_variance = term.own_variance;
    }
  }
  if (sum.probability) sum.terms[0].mean.value += ratio;
  sum.mean = {ratio, std::sqrt(squared_error)};
  measure_order(sum);
  const std::size_t last_few = is_random ? extrapolated_levels : extrapolated_levels_of_one_path;
  sum.bias = remainder(sum, last_few, 0);
  sum.least_bias = remainder(sum, last_few, 2);
  return sum;
}

}  // namespace stiction::analysis
