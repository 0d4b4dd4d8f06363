#include "host/analysis/convergence.hpp"

#include "host/ensemble/plan.hpp"
#include "kernels/lanes/elementary.hpp"

namespace stiction::analysis {
namespace {

using ensemble::LadderLayout;
using kernel::Moments;

double root(double value, double power) {
  return power == 2 ? std::sqrt(value) : kernel::exp(kernel::log(value) / power);
}

// Each mean is over the paths on which its own value exists; the covariance, over those that have
// both.
std::vector<std::vector<double>> covariances_of_means(const LadderLayout& layout,
                                                      const std::vector<Moments>& moments,
                                                      std::size_t quantity, bool is_random) {
  std::vector matrix(layout.levels, std::vector<double>(layout.levels));
  for (std::size_t finer = 0; is_random && finer < layout.levels; ++finer) {
    const Moments& own = moments[layout.at(quantity, finer)];
    matrix[finer][finer] = variance(own) / own.count;
    for (std::size_t coarser = 0; coarser < finer; ++coarser) {
      const Moments& both = moments[layout.between(quantity, coarser, finer)];
      matrix[finer][coarser] = matrix[coarser][finer] =
          covariance(both) * (both.count / own.count) / moments[layout.at(quantity, coarser)].count;
    }
  }
  return matrix;
}

}  // namespace

std::vector<Errors> analyse_convergence(const model::Study& study, const model::Variant& variant,
                                        const model::Convergence& convergence,
                                        const ensemble::PointSummary& summary) {
  const LadderLayout layout = ensemble::ladder_layout(convergence);
  const std::vector<model::Grid> grids = convergence.grids(variant.timing.grid);
  const double epsilon = study.precision == model::Precision::Double ? kernel::epsilon<double>
                                                                     : kernel::epsilon<float>;
  std::vector<Errors> all;
  for (std::size_t quantity = 0; quantity < layout.quantities(); ++quantity) {
    const bool is_strong = quantity < LadderLayout::strong_errors;
    ErrorSeries series;
    series.power = is_strong ? convergence.moment : 1;
    series.covariances =
        covariances_of_means(layout, summary.moments, quantity, variant.model.is_random());
    series.rounding =
        epsilon *
        (is_strong
             ? std::sqrt(summary.moments[LadderLayout::solution_size].mean)
             : root_mean_square(
                   summary.moments[LadderLayout::finest(quantity - LadderLayout::strong_errors)]));
    Errors errors;
    for (std::size_t level = 0; level < layout.levels; ++level) {
      const Moments& moments = summary.moments[layout.at(quantity, level)];
      errors.means.push_back(mean(moments));
      series.steps.push_back(grids[level].largest_step());
      series.step_counts.push_back(static_cast<double>(grids[level].steps()));
      series.means.push_back(mean(moments).value);
      series.magnitudes.push_back(is_strong ? root(series.means.back(), series.power)
                                            : root_mean_square(moments));
    }
    if (is_strong) errors.roots = series.magnitudes;
    errors.fit = fit_order(series);
    all.push_back(std::move(errors));
  }
  return all;
}

}  // namespace stiction::analysis
