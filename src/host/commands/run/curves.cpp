#include "host/commands/run/curves.hpp"

#include <algorithm>
#include <numeric>

#include "host/commands/shared/jobs.hpp"
#include "host/commands/shared/replicates.hpp"

namespace stiction::commands {
namespace {

// Of two columns' means. `both` has their covariance.
stats::Estimate ratio_of(const Ensemble& ensemble, std::size_t above, std::size_t below,
                         const kernel::Moments& both) {
  const kernel::Moments& divisor = ensemble.summary.moments[below];
  const double ratio = stats::mean(both).value / divisor.mean;
  const double variance = stats::variance(ensemble.summary.moments[above]) -
                          2 * ratio * stats::covariance(both) +
                          ratio * ratio * stats::variance(divisor);
  const double total = divisor.count * divisor.mean;
  return SamplingErrors(ensemble).of(
      {ratio, std::sqrt(std::abs(variance) / divisor.count) / divisor.mean},
      [&](const SamplingErrors::Replicate& own) {
        return own(above).count * (own(above).mean - ratio * own(below).mean) / total;
      });
}

}  // namespace

std::vector<ObservedCurve> analyse_curves(const Ensemble& ensemble) {
  const model::Observation& observation = ensemble.variant.model.observation;
  const SamplingErrors errors(ensemble);
  std::size_t first = RunLayout::curve_cell(0);
  std::size_t covariance =
      run_layout(ensemble.variant)
          .covariance(observation.covariances.size() + observation.derivation.pairs.size());
  std::vector<ObservedCurve> all;
  for (const model::Curve& curve : observation.curves) {
    ObservedCurve own{.name = curve.name,
                      .kind = static_cast<ObservedCurve::Kind>(curve.kind),
                      .x_label = curve.x_label,
                      .y_label = curve.y_label,
                      .x = curve.x,
                      .y = curve.y,
                      .bias = std::vector(curve.size(), stats::none)};
    for (std::size_t i = 0; i < curve.size(); ++i) {
      const stats::Estimate found = observation.stop
                                        ? ratio_of(ensemble, first + i, first + curve.size(),
                                                   ensemble.summary.moments[covariance++])
                                        : errors.mean(first + i);
      own.mean.push_back(found.value);
      own.standard_error.push_back(found.standard_error);
    }
    if (curve.kind == model::Curve::Kind::Density) {
      const double rest =
          1 - curve.bin_size * std::accumulate(own.mean.begin(), own.mean.end(), 0.0);
      own.outside = rest < 1e-12 ? 0 : rest;
    }
    first += curve.cells();
    all.push_back(std::move(own));
  }
  return all;
}

}  // namespace stiction::commands
