#include "host/stats/order_fit.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "kernels/lanes/elementary.hpp"

namespace stiction::stats {
namespace {

constexpr double significant = 3;  // standard errors
constexpr double least_order = 0.1;
constexpr double tolerated_bend = 0.1;  // in the order, or a tenth of an order above 1

// The slope of the least-squares line is this combination of the values.
std::vector<double> slope_weights(const std::vector<double>& x) {
  const double centre = std::accumulate(x.begin(), x.end(), 0.0) / static_cast<double>(x.size());
  std::vector<double> weights;
  for (const double value : x) weights.push_back(value - centre);
  const double spread = std::inner_product(weights.begin(), weights.end(), weights.begin(), 0.0);
  for (double& weight : weights) weight /= spread;
  return weights;
}

Estimate combine_logarithms(const ErrorSeries& series, const std::vector<double>& weights) {
  double value = 0;
  double variance = 0;
  for (std::size_t i = 0; i < weights.size(); ++i) {
    value += weights[i] * kernel::log(std::abs(series.means[i]));
    for (std::size_t j = 0; j < weights.size(); ++j) {
      variance +=
          weights[i] * weights[j] * (series.covariances[i][j] / series.means[i] / series.means[j]);
    }
  }
  return {value, std::sqrt(variance < 0 ? 0 : variance)};
}

Estimate divided(Estimate estimate, double by) {
  return {estimate.value / by, estimate.standard_error / by};
}

// Rounding errors add up like a random walk, or at worst in step. The larger bound is applied only
// to an error that has stopped falling, since in single precision true errors lie below it.
bool is_rounding(const ErrorSeries& series, std::size_t level) {
  const double size = series.magnitudes[level];
  const double count = 2 * series.step_counts[level];
  const bool has_stopped_falling = level > 0 && size >= series.magnitudes[level - 1];
  return size <= series.rounding * (has_stopped_falling ? count / 2 : 0) ||
         size <= series.rounding * (1 + std::sqrt(count));
}

// No sampled path differs at this level, though some do at another, as with a rare event.
bool is_unseen(const ErrorSeries& series, std::size_t level) {
  for (std::size_t other = 0; series.magnitudes[level] == 0 && other < series.means.size();
       ++other) {
    if (series.covariances[other][other] > 0 && !is_rounding(series, other)) return true;
  }
  return false;
}

// A finer level is far from exact, so this one agrees by chance, as when both its grids miss a
// pulse.
bool is_lucky(const ErrorSeries& series, std::size_t level) {
  constexpr double far = 1000;
  for (std::size_t finer = level + 1; finer < series.means.size(); ++finer) {
    if (series.magnitudes[finer] > far * series.rounding * series.step_counts[finer]) return true;
  }
  return false;
}

bool is_curved(const ErrorSeries& series, const std::vector<double>& log_steps,
               const std::vector<double>& weights, double order) {
  for (std::size_t level = 1; level < weights.size(); ++level) {
    if (series.means[level] * series.means[level - 1] < 0) return true;
    std::vector<double> bend = weights;
    const double run = log_steps[level] - log_steps[level - 1];
    bend[level] -= 1 / run;
    bend[level - 1] += 1 / run;
    const Estimate gap = divided(combine_logarithms(series, bend), series.power);
    const double noise = std::isnan(gap.standard_error) ? 0 : significant * gap.standard_error;
    if (std::abs(gap.value) > tolerated_bend * std::max(1.0, order) + noise) return true;
  }
  return false;
}

}  // namespace

std::string_view name_of(Verdict verdict) {
  constexpr std::array<std::string_view, 7> names{"sound",  "too-few-levels", "rounding", "noise",
                                                  "curved", "not-converging", "damped"};
  return names.at(static_cast<std::size_t>(verdict));
}

OrderFit fit_order(const ErrorSeries& series) {
  const std::size_t levels = series.means.size();
  OrderFit fit;
  std::vector<double> log_steps;
  for (std::size_t level = 0; level < levels; ++level) {
    if (is_rounding(series, level)) {
      if (is_unseen(series, level)) return {Verdict::Noise};
      return {is_lucky(series, level) ? Verdict::Curved : Verdict::Rounding};
    }
    if (!(std::abs(series.means[level]) >
          significant * std::sqrt(series.covariances[level][level]))) {
      fit.verdict = Verdict::Noise;
    }
    log_steps.push_back(kernel::log(series.steps[level]));
  }
  if (levels < 2) {
    return {Verdict::TooFewLevels};
  }

  const std::vector<double> weights = slope_weights(log_steps);
  fit.slope = combine_logarithms(series, weights);
  fit.order = divided(fit.slope, series.power);
  double correction = 1;
  for (std::size_t level = 0; level < levels; ++level) {
    correction += weights[level] * kernel::log(-log_steps[level]);
  }
  if (correction > 0 && std::isfinite(correction)) {
    fit.log_corrected = divided(fit.slope, correction);
  }
  if (fit.verdict == Verdict::Sound &&
      fit.order.value + significant * fit.order.standard_error < least_order) {
    fit.verdict = Verdict::NotConverging;
  }
  if (fit.verdict == Verdict::Sound && is_curved(series, log_steps, weights, fit.order.value)) {
    fit.verdict = Verdict::Curved;
  }
  return fit;
}

}  // namespace stiction::stats
