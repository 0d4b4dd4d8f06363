#include "host/commands/run/audit/verdict.hpp"

#include <algorithm>
#include <cmath>

namespace stiction::commands {
namespace {

using stats::Estimate;

constexpr double tolerated_bias = 0.02;
constexpr double tolerated_bias_of_variance = 0.2;
constexpr double tolerated_errors = 3;
constexpr double tolerated_failures = 1e-3;
constexpr double enough_for_an_error = 16;

double tolerance_of(double standard_error, double size) {
  return std::fmax(tolerated_errors * standard_error, tolerated_bias * std::abs(size));
}

// Where nothing is random, a standard error is only the spread between pooled records.
double sampling_error(double standard_error, bool is_random) {
  return is_random ? standard_error : 0;
}

double paths_with_value(const RunEntry& entry, const Observed& observed) {
  return std::round(static_cast<double>(entry.paths - entry.failed) *
                    (observed.probability ? observed.probability->value : 1));
}

// An event that is too rare for the pilot's grids to disagree on has not been shown to be unbiased.
Refinement with_unseen_differences(Refinement refinement, double pilot_paths) {
  for (Estimate* difference : {&refinement.halvings.coarser, &refinement.halvings.finer})
    difference->standard_error = std::max(difference->standard_error, 1 / pilot_paths);
  return refinement;
}

}  // namespace

Estimate Refinement::bias() const {
  const Estimate of_step = halvings.bias();
  return reported(Estimate{precision.value + of_step.value,
                           stats::in_quadrature(precision.standard_error, of_step.standard_error)});
}

Verdict Refinement::verdict(double tolerance) const {
  const auto& [coarser, finer] = halvings;
  if (halvings.fails_to_shrink() && 4 * std::abs(finer.value) > tolerance)
    return Verdict::Unconverged;
  const Estimate found = bias();
  const double noise = stats::in_quadrature(
      precision.standard_error, stats::in_quadrature(coarser.standard_error, finer.standard_error));
  if (std::abs(found.value) > tolerance &&
      std::abs(precision.value + coarser.value + finer.value) > 4 * noise) {
    return Verdict::Biased;
  }
  return std::abs(found.value) <= tolerance && found.standard_error <= tolerance
             ? Verdict::Sound
             : Verdict::Unchecked;
}

Estimate Refinement::bias_of(Estimate figure) const {
  const bool is_known =
      std::isfinite(figure.value) &&
      verdict(tolerance_of(figure.standard_error, figure.value)) != Verdict::Unconverged;
  return is_known ? bias() : Estimate();
}

Finding judge_tail(const RunEntry& entry, Observed& observed, double rounding) {
  const double count = paths_with_value(entry, observed);
  const double mean = observed.mean.value;
  const kernel::Moments moments{count,        mean,        mean, observed.variance * (count - 1),
                                observed.min, observed.max};
  if (observed.interval || !stats::has_heavy_tail(moments, rounding)) return {};
  const double farthest = std::max(observed.max - mean, mean - observed.min);
  observed.audit = {observed.audit.value_or(Audited()).bias, Verdict::HeavyTailed};
  return {.verdict = Verdict::HeavyTailed,
          .value = mean,
          .largest_share = farthest / moments.comoment * farthest};
}

Finding judge(const RunEntry& entry, const Evidence& evidence, Observed& observed) {
  const double count = paths_with_value(entry, observed);
  const double variance = count < enough_for_an_error ? evidence.pilot_variance : observed.variance;
  const auto finding = [&](Measure::Kind measure, const Refinement& refinement, double value,
                           double tolerance) {
    return Finding{refinement.verdict(tolerance), measure, value, tolerance, refinement};
  };
  const bool is_uncertain_event = evidence.is_random && observed.interval && observed.variance > 0;
  const Refinement mean = is_uncertain_event
                              ? with_unseen_differences(evidence.mean, evidence.pilot_paths)
                              : evidence.mean;
  const double size = std::max(std::abs(observed.mean.value), evidence.usual_size);
  const double error =
      sampling_error(std::sqrt(std::fmax(variance, observed.variance) / count), evidence.is_random);
  Finding worst = finding(Measure::Kind::Mean, mean, observed.mean.value,
                          std::max(tolerance_of(error, size), evidence.rounding));
  // The other statistics may spoil a verdict only where they are surely wrong.
  const auto consider = [&](const Finding& other) {
    if (other.verdict > std::max(worst.verdict, Verdict::Unchecked) &&
        worst.verdict <= Verdict::Unchecked) {
      worst = other;
    }
  };
  if (evidence.probability && observed.probability) {
    const auto [value, standard_error] = *observed.probability;
    const double least = std::fmax(standard_error, 1 / static_cast<double>(entry.paths));
    consider(finding(Measure::Kind::Probability, *evidence.probability, value,
                     tolerance_of(sampling_error(least, evidence.is_random), value)));
  }
  if (evidence.variance && std::isfinite(observed.variance)) {
    consider(finding(
        Measure::Kind::Variance, *evidence.variance, observed.variance,
        std::max(tolerated_bias_of_variance * variance, evidence.rounding * evidence.rounding)));
  }
  if (worst.verdict == Verdict::Sound &&
      (has_many_failures(entry, evidence.failed_share) || !(count > 0)))
    worst.verdict = Verdict::Unchecked;
  const bool has_bias = worst.verdict != Verdict::Unconverged && count > 0;
  observed.audit = {has_bias ? mean.bias() : Estimate(), worst.verdict};
  const Finding tail = judge_tail(entry, observed, evidence.rounding);
  return tail.verdict == Verdict::HeavyTailed ? tail : worst;
}

Finding judge_curve(const std::vector<Refinement>& points, bool is_random, ObservedCurve& curve) {
  constexpr double rounding = 1e-18;  // of the peak
  // Among many points, chance alone leaves a few undecided.
  constexpr double tolerated_undecided = 0.1;
  double peak = 0;
  for (const double value : curve.mean) peak = std::fmax(peak, std::abs(value));
  const auto severity = [](const Finding& own) {
    return std::abs(own.refinement.bias().value) / own.tolerance;
  };
  Finding worst{Verdict::Sound};
  double undecided = 0;
  for (std::size_t i = 0; i < points.size(); ++i) {
    // A spectrum is read on a logarithmic scale.
    const bool is_spectrum = curve.kind == ObservedCurve::Kind::Psd ||
                             curve.kind == ObservedCurve::Kind::ResponseSpectrum;
    const double error = sampling_error(curve.standard_error[i], is_random);
    const double tolerance =
        std::max(tolerance_of(error, is_spectrum ? curve.mean[i] : peak), rounding * peak);
    const Finding own{.verdict = points[i].verdict(tolerance),
                      .value = curve.mean[i],
                      .tolerance = tolerance,
                      .refinement = points[i],
                      .place = i};
    if (own.verdict != Verdict::Unconverged) curve.bias[i] = points[i].bias().value;
    if (own.verdict == Verdict::Unchecked) {
      ++undecided;
    } else if (own.verdict > worst.verdict ||
               (own.verdict == worst.verdict && severity(own) > severity(worst))) {
      worst = own;
    }
  }
  if (undecided > tolerated_undecided * static_cast<double>(points.size()))
    worst.verdict = std::max(worst.verdict, Verdict::Unchecked);
  curve.verdict = worst.verdict;
  return worst;
}

Finding judge_derived(const std::vector<std::optional<Refinement>>& statistics, double rounding,
                      bool is_random, Derived& derived) {
  Refinement sum{{0, 0}, {{0, 0}, {0, 0}}};
  for (std::size_t i = 0; i < statistics.size(); ++i) {
    const std::optional<Refinement>& own = statistics[i];
    if (!own || !std::isfinite(derived.estimate.value)) return {};
    const auto add = [slope = derived.slopes[i]](Estimate& total, Estimate term) {
      total = {total.value + slope * term.value,
               stats::in_quadrature(total.standard_error, slope * term.standard_error)};
    };
    add(sum.precision, own->precision);
    add(sum.halvings.coarser, own->halvings.coarser);
    add(sum.halvings.finer, own->halvings.finer);
  }
  const auto [value, error] = derived.estimate;
  const double tolerance =
      std::fmax(tolerance_of(sampling_error(error, is_random), value), rounding);
  const Verdict verdict = sum.verdict(tolerance);
  derived.audit = {verdict == Verdict::Unconverged ? Estimate() : sum.bias(), verdict};
  return {.verdict = verdict, .value = value, .tolerance = tolerance, .refinement = sum};
}

bool has_many_failures(const RunEntry& entry, double failed_share_of_pilot) {
  return std::max(failed_share_of_pilot, static_cast<double>(entry.failed) /
                                             static_cast<double>(entry.paths)) > tolerated_failures;
}

}  // namespace stiction::commands
