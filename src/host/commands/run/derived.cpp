#include "host/commands/run/derived.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "host/commands/shared/jobs.hpp"
#include "host/commands/shared/replicates.hpp"
#include "host/expr/evaluate.hpp"

namespace stiction::commands {
namespace {

using Statistic = model::Derivation::Statistic;

// In standard deviations. The error of a fourth moment grows as the cube of this distance.
constexpr double farthest_shift = 2e4;

// By product.
using ProductSlopes = std::map<std::size_t, double>;

class DeltaMethod {
 public:
  explicit DeltaMethod(const Ensemble& ensemble)
      : ensemble_(ensemble),
        observation_(ensemble.variant.model.observation),
        layout_(run_layout(ensemble.variant)) {}

  [[nodiscard]] double value_of(const Statistic& statistic) const {
    const kernel::Moments& own = ensemble_.summary.moments[layout_.at_end(statistic.first)];
    const bool is_exponent =
        observation_.observables[statistic.first].is_exponent ||
        observation_.observables[statistic.second.value_or(statistic.first)].is_exponent;
    if (is_exponent && presence(statistic) < 1 - 1e-14) return stats::none;
    if (!statistic.second) return stats::mean(own).value;
    if (statistic.second == statistic.first) return stats::variance(own);
    const double count = presence(statistic) * product(statistic.of_both).count;
    const double a = mean(statistic, statistic.of_first);
    const double b = mean(statistic, statistic.of_second);
    return count > 1.5 ? (mean(statistic, statistic.of_both) - a * b) * count / (count - 1)
                       : stats::none;
  }

  // Adds how the statistic moves with the products' means.
  void add_slopes(const Statistic& statistic, double factor, ProductSlopes& weights) const {
    const double a = mean(statistic, statistic.of_first);
    const double b = mean(statistic, statistic.of_second);
    factor /= presence(statistic);
    weights[statistic.of_first] += statistic.second ? -b * factor : factor;
    if (statistic.second) {
      weights[statistic.of_second] -= a * factor;
      weights[statistic.of_both] += factor;
    }
    if (statistic.presence) {
      weights[*statistic.presence] +=
          factor * (statistic.second ? 2 * a * b - mean(statistic, statistic.of_both) : -a);
    }
  }

  [[nodiscard]] bool loses_digits(const Statistic& statistic) const {
    const auto is_far = [&](std::size_t observable, std::size_t shifted) {
      const double spread =
          std::sqrt(stats::variance(ensemble_.summary.moments[layout_.at_end(observable)]));
      const bool underflows = spread < 1e-70;
      return spread > 0 &&
             (underflows || std::abs(mean(statistic, shifted)) > farthest_shift * spread);
    };
    return statistic.second && (is_far(statistic.first, statistic.of_first) ||
                                is_far(*statistic.second, statistic.of_second));
  }

  [[nodiscard]] stats::Estimate with_error(double value, const ProductSlopes& weights) const {
    if (weights.empty()) return {value, 0};
    double variance = 0;
    for (const auto& [lower, one] : weights) {
      for (const auto& [upper, other] : weights) {
        if (lower <= upper)
          variance += (lower == upper ? 1 : 2) * one * (other * covariance(lower, upper));
      }
    }
    const double count = product(0).count;
    const auto influence = [&](const SamplingErrors::Replicate& replicate) {
      double sum = 0;
      for (const auto& [index, weight] : weights) {
        const kernel::Moments& own = replicate(layout_.product(index));
        sum += weight * own.count / count * (own.mean - product(index).mean);
      }
      return sum;
    };
    return SamplingErrors(ensemble_).of({value, std::sqrt((variance < 0 ? 0 : variance) / count)},
                                        influence);
  }

 private:
  [[nodiscard]] const kernel::Moments& product(std::size_t index) const {
    return ensemble_.summary.moments[layout_.product(index)];
  }

  [[nodiscard]] double presence(const Statistic& statistic) const {
    return statistic.presence ? product(*statistic.presence).mean : 1;
  }

  // Over the paths that have the statistic's observables.
  [[nodiscard]] double mean(const Statistic& statistic, std::size_t index) const {
    return stats::mean(product(index)).value / presence(statistic);
  }

  [[nodiscard]] double covariance(std::size_t lower, std::size_t upper) const {
    if (lower == upper) return stats::variance(product(lower));
    const std::size_t place = observation_.derivation.pairs.at({lower, upper});
    return stats::covariance(
        ensemble_.summary.moments[layout_.covariance(observation_.covariances.size() + place)]);
  }

  const Ensemble& ensemble_;
  const model::Observation& observation_;
  RunLayout layout_;
};

}  // namespace

void shift_products(const Task& task) {
  constexpr kernel::u32 tried_paths = 16;
  const auto is_of_two = [](const kernel::Contrast& own) { return own.factors == 2; };
  for (backend::Job& job : task.jobs) {
    if (std::ranges::none_of(job.contrasts, is_of_two)) continue;
    // The members of a pool add up their products.
    if (task.study.sweep.is_pooled() && &job != task.jobs.data()) {
      for (std::size_t i = 0; i < job.contrasts.size(); ++i)
        std::ranges::copy(task.jobs[0].contrasts.at(i).weights, job.contrasts[i].weights);
      continue;
    }
    backend::BatchRunner runner = task.engine.runner();
    runner.run({&job, 0, 1, 0, tried_paths}, task.engine.interruption());
    const std::vector<double> samples = runner.samples();
    const auto shift_of = [&](int column) {
      for (std::size_t path = 0; path < tried_paths; ++path) {
        const double value = samples[static_cast<std::size_t>(column) * runner.stride() + path];
        if (std::isfinite(value) && std::isinf(samples[path])) return value;
      }
      return 0.0;
    };
    for (kernel::Contrast& product : job.contrasts) {
      for (int i = 0; i < product.terms; ++i) product.weights[i] = shift_of(product.columns[i]);
    }
  }
}

std::vector<Derived> analyse_derived(const Ensemble& ensemble) {
  const model::Model& model = ensemble.variant.model;
  const model::Derivation& derivation = model.observation.derivation;
  if (derivation.figures.empty()) return {};
  const DeltaMethod analysis(ensemble);
  std::vector<double> values;
  for (const Statistic& statistic : derivation.statistics)
    values.push_back(analysis.value_of(statistic));
  model::PointParameters parameters(ensemble.study.sweep, model);
  const expr::Inputs inputs{.parameters = parameters.at(ensemble.point),
                            .time = ensemble.variant.timing.grid.end(),
                            .arguments = values};
  std::vector<Derived> all;
  for (const model::Derivation::Figure& figure : derivation.figures) {
    expr::Program program(figure.terms);
    const std::span<const double> terms = program(inputs);
    Derived own{.name = figure.name, .slopes = {terms.begin() + 1, terms.end()}};
    ProductSlopes weights;
    for (std::size_t i = 0; i < figure.statistics.size(); ++i) {
      const Statistic& statistic = derivation.statistics[figure.statistics[i]];
      analysis.add_slopes(statistic, own.slopes[i], weights);
      own.has_lost_digits = own.has_lost_digits || analysis.loses_digits(statistic);
    }
    own.estimate = reported(analysis.with_error(terms[0], weights));
    if (own.has_lost_digits) own.estimate.standard_error = stats::none;
    all.push_back(std::move(own));
  }
  return all;
}

}  // namespace stiction::commands
