#include "host/analysis/temperature.hpp"

#include <algorithm>
#include <array>

#include "host/ensemble/plan.hpp"
#include "host/expr/evaluate.hpp"

namespace stiction::analysis {
namespace {

using kernel::Moments;
using model::Thermometer;

constexpr double tolerance = 0.02;
constexpr double significant = 3;
constexpr double diverged = 10;  // times the target

// By the delta method. A divisor that is not clearly positive gives no ratio.
Estimate ratio_of_means(const Moments& above, const Moments& below, const Moments& both) {
  const Estimate divisor = mean(below);
  if (!(divisor.value > 0) || divisor.value <= significant * divisor.standard_error) return {};
  const double ratio = above.mean / below.mean;
  const double spread =
      variance(above) - 2 * ratio * covariance(both) + ratio * ratio * variance(below);
  return {ratio, std::sqrt((spread < 0 ? 0 : spread) / above.count) / below.mean};
}

}  // namespace

Temperatures analyse_temperatures(const model::Study& study, const model::Variant& variant,
                                  const Thermometer& thermometer, std::size_t point,
                                  const ensemble::PointSummary& summary) {
  const ensemble::RunLayout layout = ensemble::run_layout(variant);
  const auto moments = [&](std::size_t reading) {
    return summary.moments[layout.at_end(thermometer.observable(reading))];
  };
  const auto estimate = [&](std::size_t reading) {
    Estimate found = mean(moments(reading));
    if (!variant.model.is_random()) found.standard_error = 0;
    return found;
  };
  model::PointParameters parameters(study.sweep, variant.model);
  expr::Program settings(std::array{thermometer.target, thermometer.is_equilibrium});
  const std::span<const double> values = settings({.parameters = parameters.at(point)});

  Temperatures temperatures;
  temperatures.target = std::isfinite(values[0]) ? values[0] : none;
  temperatures.kinetic = estimate(Thermometer::Kinetic);
  for (std::size_t i = 0; i < thermometer.coordinates.size(); ++i) {
    const std::size_t own = Thermometer::FirstCoordinate + i;
    temperatures.by_coordinate.push_back(
        variant.model.constraints.empty()
            ? estimate(own)
            : ratio_of_means(moments(own), moments(own + thermometer.coordinates.size()),
                             summary.moments[layout.covariance(1 + i)]));
  }
  if (values[1] == 0 && std::isfinite(values[0])) {
    temperatures.at_baths = estimate(Thermometer::AtBaths);
  }
  temperatures.configurational =
      ratio_of_means(moments(Thermometer::SquaredSlope), moments(Thermometer::Laplacian),
                     summary.moments[layout.covariance(0)]);
  temperatures.drift = estimate(Thermometer::Drift);
  temperatures.span = thermometer.span;
  return temperatures;
}

std::optional<std::string_view> verdict_of(const Temperatures& temperatures) {
  const Estimate judged = temperatures.at_baths.value_or(temperatures.kinetic);
  if (!std::isfinite(judged.value) || !std::isfinite(judged.standard_error)) return std::nullopt;
  const bool has_target = std::isfinite(temperatures.target);
  const double allowed = tolerance * (has_target ? temperatures.target : judged.value);
  const auto counts = [&](double gap, double standard_error) {
    return std::abs(gap) > std::max(allowed, significant * standard_error);
  };
  if (counts(temperatures.drift.value * temperatures.span,
             temperatures.drift.standard_error * temperatures.span)) {
    return "drifting";
  }
  if (!has_target) return std::nullopt;
  // A run that diverges has an error bar as large as its mean.
  if (judged.value > diverged * temperatures.target && temperatures.target > 0) return "hot";
  if (!counts(judged.value - temperatures.target, judged.standard_error)) return "holds";
  return judged.value > temperatures.target ? "hot" : "cold";
}

}  // namespace stiction::analysis
