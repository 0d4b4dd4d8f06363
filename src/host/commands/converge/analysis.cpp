#include "host/commands/converge/analysis.hpp"

#include "host/commands/converge/entry.hpp"
#include "host/commands/converge/weak_bias.hpp"
#include "host/commands/shared/jobs.hpp"
#include "host/expr/smoothness.hpp"
#include "host/stats/order_fit.hpp"
#include "kernels/lanes/elementary.hpp"

namespace stiction::commands {
namespace {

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
    matrix[finer][finer] = stats::variance(own) / own.count;
    for (std::size_t coarser = 0; coarser < finer; ++coarser) {
      const Moments& both = moments[layout.between(quantity, coarser, finer)];
      matrix[finer][coarser] = matrix[coarser][finer] = stats::covariance(both) *
                                                        (both.count / own.count) /
                                                        moments[layout.at(quantity, coarser)].count;
    }
  }
  return matrix;
}

stats::ErrorSeries error_series(const Ensemble& ensemble, const model::Convergence& convergence,
                                std::size_t quantity) {
  const LadderLayout layout = ladder_layout(convergence);
  const std::vector<Moments>& all = ensemble.summary.moments;
  const std::vector<model::Grid> grids = convergence.grids(ensemble.variant.timing.grid);
  const double epsilon = ensemble.study.precision == model::Precision::Double
                             ? kernel::epsilon<double>
                             : kernel::epsilon<float>;
  const bool is_strong = quantity < LadderLayout::strong_errors;
  stats::ErrorSeries series;
  series.power = is_strong ? convergence.moment : 1;
  series.covariances =
      covariances_of_means(layout, all, quantity, ensemble.variant.model.is_random());
  series.rounding =
      epsilon * (is_strong
                     ? std::sqrt(all[LadderLayout::solution_size].mean)
                     : stats::root_mean_square(
                           all[LadderLayout::finest(quantity - LadderLayout::strong_errors)]));
  for (std::size_t level = 0; level < layout.levels; ++level) {
    const Moments& moments = all[layout.at(quantity, level)];
    series.steps.push_back(grids[level].largest_step());
    series.step_counts.push_back(static_cast<double>(grids[level].steps()));
    series.means.push_back(stats::mean(moments).value);
    series.magnitudes.push_back(is_strong ? root(series.means.back(), series.power)
                                          : stats::root_mean_square(moments));
  }
  return series;
}

// Whether the finest two solutions differ on the way, with no law or stop that could truly bring
// them to the same end.
bool parts_on_the_way(const Ensemble& ensemble, const stats::ErrorSeries& at_nodes) {
  const model::Model& model = ensemble.variant.model;
  return !model.dynamics.is_set_valued() && !model.observation.stop &&
         at_nodes.magnitudes.back() > 2 * at_nodes.rounding * at_nodes.step_counts.back();
}

// Whether a smooth function of the final state is lost in the rounding of the solution's size.
bool has_vanished(const Ensemble& ensemble, std::size_t observable, double rounding) {
  const expr::Expr value = ensemble.variant.coupled_grids().observables[observable].value;
  return value.depends_on(expr::on::state) && !value.depends_on(expr::on::history) &&
         expr::is_smooth({value}) &&
         stats::root_mean_square(ensemble.summary.moments[LadderLayout::finest(observable)]) <=
             rounding;
}

}  // namespace

std::unique_ptr<result::Entry> analyse_convergence(const Ensemble& ensemble) {
  const model::Convergence& convergence = ensemble.variant.coupled_grids();
  const LadderLayout layout = ladder_layout(convergence);
  const auto mean_at = [&](std::size_t quantity, std::size_t level) {
    return reported(stats::mean(ensemble.summary.moments[layout.at(quantity, level)]));
  };
  auto entry = std::make_unique<ConvergeEntry>();
  const std::vector<model::Grid> grids = convergence.grids(ensemble.variant.timing.grid);
  for (std::size_t level = 0; level < layout.levels; ++level) {
    entry->levels.push_back({grids[level].steps(), grids[level].largest_step()});
  }
  const stats::ErrorSeries at_nodes =
      error_series(ensemble, convergence, kernel::level_column::nodes);
  const bool has_parted = parts_on_the_way(ensemble, at_nodes);
  for (std::size_t quantity = 0; quantity < LadderLayout::strong_errors; ++quantity) {
    const stats::ErrorSeries series = error_series(ensemble, convergence, quantity);
    for (std::size_t level = 0; level < layout.levels; ++level) {
      entry->levels[level].strong.at(quantity) = {mean_at(quantity, level),
                                                  series.magnitudes[level]};
    }
    stats::OrderFit fit = fit_order(series);
    if (quantity == kernel::level_column::at_end && fit.verdict == stats::Verdict::Rounding &&
        has_parted && series.magnitudes.back() <= series.rounding / 16) {
      fit.verdict = stats::Verdict::Damped;
    }
    entry->strong_fits.at(quantity) = {reported(fit.slope), reported(fit.order),
                                       reported(fit.log_corrected),
                                       std::string(name_of(fit.verdict))};
  }
  for (std::size_t i = 0; i < convergence.observables.size(); ++i) {
    if (convergence.observables[i].is_internal) continue;
    const std::string& name = convergence.observables[i].name;
    const std::size_t quantity = LadderLayout::strong_errors + i;
    const stats::ErrorSeries series = error_series(ensemble, convergence, quantity);
    stats::OrderFit fit = fit_order(series);
    if (fit.verdict == stats::Verdict::Rounding && has_parted &&
        has_vanished(ensemble, i, at_nodes.rounding)) {
      fit.verdict = stats::Verdict::Damped;
    }
    // Grids that agree for the wrong reason say nothing of the limit.
    const bool is_blind =
        convergence.against != model::Convergence::Against::Exact &&
        (fit.verdict == stats::Verdict::Damped || ensemble.variant.misses_forcing(ensemble.point));
    const std::vector<stats::Estimate> biases =
        is_blind ? std::vector<stats::Estimate>(layout.levels)
                 : weak_biases(series, convergence, ensemble.variant.model,
                               convergence.observables[i].value);
    for (std::size_t level = 0; level < layout.levels; ++level)
      entry->levels[level].weak.push_back({name, mean_at(quantity, level), biases[level]});
    entry->weak_fits.push_back({name, reported(fit.order), std::string(name_of(fit.verdict))});
  }
  return entry;
}

}  // namespace stiction::commands
