#include "host/commands/estimate/doubts.hpp"

#include <algorithm>

#include "host/stats/trust.hpp"

namespace stiction::commands {
namespace {

double surely_at_least(Estimate mean) { return std::abs(mean.value) - 2 * mean.standard_error; }
double surely_at_most(Estimate mean) { return std::abs(mean.value) + 2 * mean.standard_error; }

}  // namespace

// The finest levels have too few paths to show growth themselves, so the coarser ones count too.
bool has_growing_differences(const LevelSum& sum) {
  const std::vector<Term>& terms = sum.terms;
  if (std::abs(terms.back().mean.value) <= sum.worst_rounding) return false;
  double peak = 0;
  for (std::size_t level = terms.size() - 1; level > 1; --level) {
    peak = std::max(peak, surely_at_least(terms[level].mean));
    if (stats::Halvings{terms[level - 1].mean, terms[level].mean}.fails_to_shrink()) {
      return surely_at_most(terms.back().mean) >= 0.8 * peak;
    }
  }
  return false;
}

bool has_doubtful_order(const LevelSum& sum, double tolerance) {
  constexpr double least_order = 0.3;
  constexpr std::size_t recent = 3;
  if (sum.bias.order.value - 2 * sum.bias.order.standard_error >= least_order) return false;
  // Differences this small leave room for even a slower fall. Their mean over all their paths has
  // the least noise.
  const double negligible = std::max(tolerance / 10, sum.worst_rounding);
  double paths = 0;
  double total = 0;
  double squares = 0;
  double variance = 0;
  double peak = 0;
  for (std::size_t level = 1; level < sum.terms.size(); ++level) {
    const Term& term = sum.terms[level];
    // Where the fall is slow the differences are skewed, and a few paths understate their variance.
    variance = std::max(term.variance, term.paths < enough_for_a_variance ? variance / 2 : 0);
    peak = std::max(peak, surely_at_least(term.mean));
    if (level + recent < sum.terms.size()) continue;
    if (surely_at_least(term.mean) > negligible) return true;
    paths += term.paths;
    total += term.paths * term.mean.value;
    squares += term.paths * variance;
  }
  const double size = surely_at_most({total / paths, std::sqrt(squares) / paths});
  // If they stand out from their noise and have not even halved, they must be smaller still.
  const bool stagnates = std::isfinite(sum.bias.order.value) && size > peak / 2;
  return size > (stagnates ? negligible / 2 : negligible);
}

}  // namespace stiction::commands
