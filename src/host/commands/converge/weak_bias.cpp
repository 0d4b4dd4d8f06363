#include "host/commands/converge/weak_bias.hpp"

#include <algorithm>
#include <numbers>

#include "host/commands/converge/settings.hpp"
#include "host/stats/trust.hpp"
#include "kernels/lanes/elementary.hpp"

namespace stiction::commands {
namespace {

using stats::Estimate;
using Weights = std::vector<double>;  // of the levels' errors, in a sum

Estimate weighted_sum(const stats::ErrorSeries& errors, const Weights& weights) {
  double value = 0;
  double variance = 0;
  for (std::size_t i = 0; i < weights.size(); ++i) {
    if (weights[i] == 0) continue;
    value += weights[i] * errors.means[i];
    for (std::size_t j = 0; j < weights.size(); ++j) {
      if (weights[j] != 0) variance += weights[i] * weights[j] * errors.covariances[i][j];
    }
  }
  return {value, std::sqrt(variance < 0 ? 0 : variance)};
}

// The mean differences between neighbouring grids whose steps halve, coarsest first.
std::vector<Estimate> halving_differences(const stats::ErrorSeries& errors,
                                          const model::Convergence& convergence,
                                          bool shares_scheme) {
  const bool are_given = convergence.against == model::Convergence::Against::TwiceTheSteps;
  const std::size_t levels = errors.means.size();
  std::vector<Estimate> differences;
  for (std::size_t level = 0; level < levels; ++level) {
    const bool is_last = level + 1 == levels;
    if (is_last && !(shares_scheme && convergence.finest_ratio == 2)) break;
    Weights weights(levels);
    weights[level] = 1;
    if (!are_given && !is_last) weights[level + 1] = -1;
    differences.push_back(weighted_sum(errors, weights));
  }
  return differences;
}

// Of the two differences before `end`. Too few give the usual ratio.
stats::Halvings halvings_before(const std::vector<Estimate>& differences, std::size_t end) {
  if (end < 2) return {{0, 0}, {0, 0}};
  return {differences[end - 2], differences[end - 1]};
}

}  // namespace

// A level's bias is its distance from the finest solution, plus that solution's own bias. With the
// same scheme, the latter is the rest of a geometric series.
std::vector<Estimate> weak_biases(const stats::ErrorSeries& errors,
                                  const model::Convergence& convergence, const model::Model& model,
                                  expr::Expr observable) {
  using Against = model::Convergence::Against;
  const std::size_t levels = errors.means.size();
  const bool is_exact =
      convergence.against == Against::Exact && !follows_the_path(model, observable);
  const bool shares_scheme = convergence.against == Against::Exact
                                 ? !is_exact
                                 : convergence.finest.name == model.stepping.stepper.name;
  const std::vector<Estimate> differences = halving_differences(errors, convergence, shares_scheme);
  const stats::Halvings last = halvings_before(differences, differences.size());
  const bool grows = last.fails_to_shrink() &&
                     std::abs(last.finer.value) > errors.rounding * errors.step_counts.back();
  if (shares_scheme && (grows || convergence.finest_ratio == 1))
    return std::vector<Estimate>(levels);

  // What the finest solution keeps of the last level's bias.
  const double halvings =
      kernel::log(static_cast<double>(convergence.finest_ratio)) / std::numbers::ln2;
  const auto kept = [&](double ratio) {
    return ratio > 0 ? kernel::exp(halvings * kernel::log(ratio)) : 0;
  };
  const auto rest = [&](double ratio) { return kept(ratio) / (1 - kept(ratio)); };
  const double ratio = last.ratio();
  double doubt = 0;  // as a multiple of the last error
  if (shares_scheme) {
    // Without noise the ratio is sharp, and how it still moves is all that is known of its error.
    const double error =
        !model.is_random() && differences.size() > 2
            ? std::abs(ratio - halvings_before(differences, differences.size() - 1).ratio())
            : last.ratio_error();
    doubt = (rest(std::min(ratio + error, 0.9)) - rest(ratio - error)) / 2;
  } else if (!is_exact) {
    // Another scheme is taken to be no worse, and its bias is left in the error.
    doubt = kept(ratio);
  }

  std::vector<Estimate> biases;
  for (std::size_t level = 0; level < levels; ++level) {
    Weights weights(levels);
    const std::size_t end = convergence.against == Against::TwiceTheSteps ? levels : level + 1;
    for (std::size_t term = level; term < end; ++term) weights[term] = 1;
    if (shares_scheme) weights.back() += rest(ratio);
    const auto [value, error] = weighted_sum(errors, weights);
    const double unknown = doubt * errors.means.back();
    biases.push_back(reported(Estimate{value, std::sqrt(error * error + unknown * unknown)}));
  }
  return biases;
}

}  // namespace stiction::commands
