#include "host/commands/run/audit/derivative_trial.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "host/expr/smoothness.hpp"
#include "host/model/equations.hpp"
#include "host/support/text.hpp"

namespace stiction::commands {
namespace {

constexpr double significant_errors = 4;
constexpr double enough_jumps = 100;
constexpr double ample_share_of_jumps = 0.04;
// Of the derivative. A square root, which has none, would show 0.098.
constexpr double tolerated_truncation = 0.08;
constexpr double tolerated_gap = 0.02;
// Of the observable. A change below this is rounding.
constexpr double smallest_change = 0x1p-36;

double error_or_zero(stats::Estimate estimate) { return std::fmax(estimate.standard_error, 0); }

bool has_settled(const Slope& slope, double rounding) {
  return std::abs(slope.truncation.value) <=
         std::max({tolerated_truncation * std::abs(slope.value.value),
                   significant_errors * error_or_zero(slope.truncation), rounding});
}

bool refutes(const Slope& slope, stats::Estimate pathwise, double rounding) {
  // The error of one path's derivative is not known.
  if (std::isnan(pathwise.standard_error) && slope.value.standard_error > 0) return false;
  return std::abs(pathwise.value - slope.value.value) >
         significant_errors *
                 stats::in_quadrature(error_or_zero(pathwise), error_or_zero(slope.value)) +
             3 * std::abs(slope.truncation.value) + tolerated_gap * std::abs(slope.value.value) +
             rounding;
}

// Then a difference may have averaged over kinks that no noise blurs, as a peak under hysteresis
// has, and a finer one tells. Where paths jump, a fine one would only repeat the pathwise error.
bool has_only_kinks(const model::Model& model) {
  const model::Dynamics& dynamics = model.dynamics;
  return !model.is_random() && !model.observation.stop && dynamics.laws.empty() &&
         !dynamics.contact_memory && dynamics.events.empty() &&
         !expr::has_part(coefficients_of(model), expr::on::anything_observed, expr::may_jump);
}

}  // namespace

DerivativeTrial::DerivativeTrial(const model::Variant& variant, RunEntry& entry,
                                 std::size_t sensitivity, bool is_audited, bool has_pilot)
    : variant_(&variant),
      entry_(&entry),
      sensitivity_(sensitivity),
      progress_(entry.observables.size()) {
  // Moving the start drags the grid across the times of a study, and so is too rough for a check.
  const bool checks =
      is_audited && has_pilot && variant.model.observation.sensitivities[sensitivity].value;
  for (std::size_t i = 0; i < progress_.size(); ++i) {
    const bool is_needed = derivative(i).method == Derivative::Method::Difference ||
                           (is_audited && needs_difference(i));
    if (std::isnan(entry.observables[i].mean.value) || !(checks || is_needed)) continue;
    progress_[i].awaits = DifferenceStep();
    progress_[i].search =
        SpacingSearch(is_needed && variant.model.is_random() && entry.observables[i].variance != 0);
    wanted_.emplace();
  }
}

bool DerivativeTrial::needs_difference(std::size_t observable) const {
  return std::isnan(derivative(observable).estimate.value) || derivative(observable).has_heavy_tail;
}

std::optional<DifferenceStep> DerivativeTrial::take_next() {
  if (wanted_.empty()) return std::nullopt;
  return wanted_.extract(wanted_.begin()).value();
}

SpacingSearch::Outcome DerivativeTrial::outcome_of(std::size_t observable, const Slope& slope,
                                                   double rounding) const {
  using enum SpacingSearch::Outcome;
  if (!std::isfinite(slope.value.value + slope.truncation.value)) return Failed;
  if (!has_settled(slope, rounding)) return Unsettled;
  if (std::abs(slope.value.value) + slope.value.standard_error <= rounding) return Still;
  const double paths = std::min(slope.paths, static_cast<double>(entry_->paths));
  const bool is_sparse =
      slope.share_of_jumps < std::min(enough_jumps / paths, ample_share_of_jumps);
  return is_sparse && needs_difference(observable) ? Sparse : Good;
}

std::optional<DifferenceStep> DerivativeTrial::after_pilot(std::size_t observable, int level,
                                                           const Slope& slope, double spacing) {
  Progress& own = progress_[observable];
  const Observed& observed = entry_->observables[observable];
  const double rounding =
      smallest_change * std::max(std::abs(observed.min), std::abs(observed.max)) / spacing;
  const stats::Estimate pathwise = derivative(observable).estimate;
  own.refutes[level] = refutes(slope, pathwise, rounding);
  if (own.doubted) {
    if (!own.refutes[level] &&
        outcome_of(observable, slope, rounding) == SpacingSearch::Outcome::Good)
      return std::nullopt;
    own.refuted = pathwise.value;
    return DifferenceStep{*own.doubted, 1};
  }
  if (const auto next = own.search.add(level, outcome_of(observable, slope, rounding)))
    return DifferenceStep{*next, 0};
  const std::optional<int> chosen = own.search.chosen();
  if (!chosen || (!own.search.has_settled() && !std::isnan(pathwise.value))) return std::nullopt;
  own.is_unsettled = !own.search.has_settled();
  if (own.refutes[*chosen] && !needs_difference(observable) && has_only_kinks(variant_->model)) {
    own.doubted = chosen;
    return DifferenceStep{*chosen + 3, 0};
  }
  if (own.refutes[*chosen]) own.refuted = pathwise.value;
  if (!own.refuted && !needs_difference(observable)) return std::nullopt;
  return DifferenceStep{*chosen, 1};
}

void DerivativeTrial::report(std::size_t observable, const Slope& slope, double spacing) {
  const model::Model& model = variant_->model;
  double error = stats::in_quadrature(slope.value.standard_error, slope.truncation.value);
  // With no noise to blur them, first times move in whole steps.
  if (!model.is_random() && model.holds_first_time(model.observation.observables[observable].value))
    error = stats::in_quadrature(error, variant_->timing.grid.largest_step() / (2 * spacing));
  if (model.is_random() && entry_->paths == 1) error = stats::none;
  Derivative& own = derivative(observable);
  own.estimate = reported(stats::Estimate{slope.value.value, error});
  own.method = Derivative::Method::Difference;
  own.has_heavy_tail = slope.has_heavy_tail;
}

void DerivativeTrial::add(DifferenceStep step, const std::function<Slope(std::size_t)>& slope_of,
                          double failed_share, double spacing) {
  const double own_share = static_cast<double>(entry_->failed) / static_cast<double>(entry_->paths);
  const bool has_failed = failed_share == 1 || failed_share > 1e-3 + 4 * own_share;
  for (std::size_t i = 0; i < progress_.size(); ++i) {
    Progress& own = progress_[i];
    if (own.awaits != step) continue;
    const Slope slope = has_failed ? Slope() : slope_of(i);
    if (step.is_final != 0) report(i, slope, spacing);
    own.awaits = step.is_final != 0 ? std::nullopt
                                    : after_pilot(i, static_cast<int>(step.level), slope, spacing);
    if (own.awaits) wanted_.insert(*own.awaits);
  }
}

bool DerivativeTrial::has_warnings() const {
  for (std::size_t i = 0; i < progress_.size(); ++i) {
    if (progress_[i].refuted || progress_[i].is_unsettled || derivative(i).has_heavy_tail)
      return true;
  }
  return false;
}

std::vector<Diagnostic> DerivativeTrial::warnings(const std::string& where) const {
  std::vector<Diagnostic> all;
  for (std::size_t i = 0; i < progress_.size(); ++i) {
    const std::string& name = entry_->observables[i].name;
    const std::string subject =
        fmt::format("derivative of {} for {}{}", quote(name), quote(derivative(i).name), where);
    const auto warn = [&](const char* code, std::string message) {
      all.push_back({code, std::move(message), std::nullopt, name});
    };
    if (const auto pathwise = progress_[i].refuted) {
      warn("sensitivity-replaced",
           fmt::format("the pathwise {} is {:.4g}, but a finite difference on shared noise gives "
                       "{:.4g}, which is reported. The paths jump as the value moves, as where "
                       "friction reverses. Check it at another step size.",
                       subject, *pathwise, derivative(i).estimate.value));
    }
    if (progress_[i].is_unsettled) {
      warn("sensitivity-unsettled",
           fmt::format("the {} changes with the spacing of its finite difference, and may not "
                       "exist. Sweep the value, or take smaller steps.",
                       subject));
    }
    if (derivative(i).has_heavy_tail) {
      warn("sensitivity-heavy-tailed",
           fmt::format("the {} rests on very few paths, so its error bar means little. Take many "
                       "more paths, or sweep the value.",
                       subject));
    }
  }
  return all;
}

}  // namespace stiction::commands
