#include "host/commands/shared/coupled_runs.hpp"

#include <algorithm>

#include "host/commands/shared/layout.hpp"

namespace stiction::commands {
namespace {

using Of = kernel::Contrast::Of;

double survivors_of(const stats::PointSummary& summary) {
  return static_cast<double>(summary.paths) - summary.moments[failures].count;
}

}  // namespace

double failed_share(const stats::PointSummary& summary) {
  return summary.moments[failures].count / static_cast<double>(summary.paths);
}

double RunDifference::measured(const Term& term, const stats::PointSummary& summary) const {
  const kernel::Moments& own = summary.moments[term.own];
  if (measure_.kind == Measure::Kind::Variance) return stats::variance(own);
  if (measure_.kind == Measure::Kind::Covariance) return stats::covariance(own);
  if (measure_.kind == Measure::Kind::Probability) return own.count / survivors_of(summary);
  return stats::mean(own).value / (measure_.divisor ? summary.moments[term.divisor].mean : 1);
}

// Of the measure, with respect to the means of the contrasts' columns.
std::vector<double> RunDifference::gradient(const stats::PointSummary& summary) const {
  if (measure_.kind == Measure::Kind::Probability) return {1};
  const kernel::Moments& own = summary.moments[terms_[0].own];
  if (measure_.kind == Measure::Kind::Covariance) return {-own.partner_mean, -own.mean, 1};
  const double divisor = measure_.divisor ? summary.moments[terms_[0].divisor].mean
                                          : own.count / survivors_of(summary);
  const double value = measured(terms_[0], summary);
  const bool is_variance = measure_.kind == Measure::Kind::Variance;
  std::vector<double> slopes = is_variance ? std::vector{-2 * own.mean, 1.0} : std::vector{1.0};
  if (measure_.divisor || measure_.may_be_missing)
    slopes.push_back((is_variance ? own.mean * own.mean : 0) - value);
  for (double& slope : slopes) slope /= divisor;
  return slopes;
}

stats::Estimate RunDifference::estimate(const stats::PointSummary& summary) const {
  double value = 0;
  for (const Term& term : terms_) value += term.weight * measured(term, summary);
  if (summary.paths == 1) return {value, 0};
  const std::vector<double> slopes = gradient(summary);
  double variance = 0;
  double largest_part = 0;
  auto statistic = covariances_.begin();
  for (std::size_t i = 0; i < slopes.size(); ++i) {
    for (std::size_t j = 0; j <= i; ++j) {
      const double part =
          slopes[i] * (slopes[j] * stats::covariance(summary.moments[*statistic++]));
      variance += i == j ? part : 2 * part;
      largest_part = std::max(largest_part, part);
    }
  }
  // The parts may cancel down to their rounding.
  return {value, std::sqrt(std::max(variance, 1e-15 * largest_part) / survivors_of(summary))};
}

CoupledRuns::CoupledRuns(std::vector<backend::Job> runs, std::size_t observables,
                         std::size_t curve_cells)
    : job_(runs.at(0)), observables_(observables), curve_cells_(curve_cells) {
  kernel::Contrast failure{.of = Of::Least, .to = kernel::column::failure};
  for (backend::Job& run : runs) {
    outputs_.push_back(
        static_cast<std::size_t>(run.schedule.outputs.value_or(model::Outputs()).count()));
    first_columns_.push_back(job_.columns);
    failure.columns[failure.terms++] = static_cast<int>(job_.columns) + kernel::column::failure;
    job_.columns += RunLayout{observables, outputs_.back(), 0, curve_cells}.columns();
    if (&run == runs.data()) continue;
    job_.cost.gaussians += run.cost.gaussians;
    job_.cost.operations += run.cost.operations * static_cast<double>(run.schedule.steps()) /
                            static_cast<double>(job_.schedule.steps());
    const std::size_t first_carried = job_.columns;
    job_.columns += run.carried;
    job_.companions.push_back(
        {std::move(static_cast<backend::Leg&>(run)), first_columns_.back(), first_carried});
  }
  job_.contrasts.push_back(failure);
  job_.statistics.push_back(failure_statistic);
}

int CoupledRuns::column_of(std::size_t run, std::size_t observable, std::size_t output) const {
  const RunLayout layout{observables_, outputs_[run], 0, curve_cells_};
  return static_cast<int>(first_columns_[run] +
                          (observable < observables_
                               ? layout.at(observable, output)
                               : RunLayout::curve_cell(observable - observables_)));
}

std::size_t CoupledRuns::statistic(int column, int partner) {
  const auto [found, is_new] = statistics_.try_emplace({column, partner}, job_.statistics.size());
  if (is_new) job_.statistics.push_back({column, partner, true});
  return found->second;
}

int CoupledRuns::contrast(Of of, std::size_t observable, const Weights& weights) {
  const auto [found, is_new] =
      contrasts_.try_emplace({of, observable, weights}, static_cast<int>(job_.columns));
  if (!is_new) return found->second;
  kernel::Contrast made{.of = of, .to = static_cast<int>(job_.columns++)};
  for (const auto& [run, weight] : weights) {
    made.columns[made.terms] = column_of(run, observable, outputs_[run] - 1);
    made.weights[made.terms++] = weight;
  }
  job_.contrasts.push_back(made);
  return made.to;
}

int CoupledRuns::cross(const Measure& measure, const Weights& weights) {
  kernel::Contrast made{.of = Of::Cross, .to = static_cast<int>(job_.columns++)};
  for (const auto& [run, weight] : weights) {
    made.weights[made.terms] = weight;
    for (const std::size_t observable : {measure.observable, measure.partner})
      made.columns[made.terms++] = column_of(run, observable, outputs_[run] - 1);
  }
  job_.contrasts.push_back(made);
  return made.to;
}

std::size_t CoupledRuns::add_output(std::size_t run, std::size_t observable, std::size_t output) {
  const int column = column_of(run, observable, output);
  return statistic(column, column);
}

std::size_t CoupledRuns::add_at_end(std::size_t run, std::size_t observable) {
  return add_output(run, observable, outputs_[run] - 1);
}

std::size_t CoupledRuns::add_carried(std::size_t run, std::size_t column) {
  const auto own = static_cast<int>(job_.companions.at(run - 1).first_carried + column);
  return statistic(own, own);
}

RunDifference CoupledRuns::add_difference(const Measure& measure, const Weights& weights) {
  RunDifference difference;
  difference.measure_ = measure;
  for (const auto& [run, weight] : weights) {
    difference.terms_.push_back({weight, add_at_end(run, measure.observable),
                                 add_at_end(run, measure.divisor.value_or(measure.observable))});
    if (measure.kind != Measure::Kind::Covariance) continue;
    difference.terms_.back().own = statistic(column_of(run, measure.observable, outputs_[run] - 1),
                                             column_of(run, measure.partner, outputs_[run] - 1));
  }
  std::vector<int> columns;
  const auto add = [&](Of of) { columns.push_back(contrast(of, measure.observable, weights)); };
  if (measure.kind != Measure::Kind::Probability) add(Of::Value);
  if (measure.kind == Measure::Kind::Variance) add(Of::Square);
  if (measure.kind == Measure::Kind::Covariance) {
    columns.insert(columns.end(),
                   {contrast(Of::Value, measure.partner, weights), cross(measure, weights)});
  } else if (measure.divisor) {
    columns.push_back(contrast(Of::Value, *measure.divisor, weights));
  } else if (measure.may_be_missing) {
    add(Of::Presence);
  }
  for (std::size_t i = 0; i < columns.size(); ++i) {
    for (std::size_t j = 0; j <= i; ++j)
      difference.covariances_.push_back(statistic(columns[i], columns[j]));
  }
  job_.statistics[difference.covariances_[0]].needs_range = true;
  return difference;
}

}  // namespace stiction::commands
