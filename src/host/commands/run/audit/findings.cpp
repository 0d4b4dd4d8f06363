#include "host/commands/run/audit/findings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <tuple>

#include "host/model/equations.hpp"
#include "host/result/text_table.hpp"
#include "host/schemes/bridge/bridge.hpp"
#include "host/support/text.hpp"
#include "kernels/lanes/elementary.hpp"

namespace stiction::commands {
namespace {

constexpr std::size_t most_named = 4;  // observables, for each code
constexpr double tolerated_censoring = 0.01;

std::string subject_of(const Finding& finding, const std::string& name) {
  constexpr std::array words{"mean", "variance", "probability"};
  return fmt::format("the {} of {}", words.at(static_cast<std::size_t>(finding.measure)),
                     quote(name));
}

// For a bias of half the tolerance, to two digits. The order is taken to be from 1/2 to 2.
double steps_that_serve(const Finding& finding, double steps) {
  const double ratio =
      std::clamp(finding.refinement.halvings.ratio(), 0.25, 1 / std::numbers::sqrt2);
  const double bias = finding.refinement.bias().value;
  // A bias that swells the figure has swollen its tolerance too.
  const double left = std::clamp(std::abs((finding.value - bias) / finding.value), 0.25, 1.0);
  const double excess = 2 * std::abs(bias) / (finding.tolerance * (std::isnan(left) ? 1 : left));
  const double wanted =
      steps * kernel::exp(std::numbers::ln2 * kernel::log(excess) / -kernel::log(ratio));
  double unit = 1;
  while (wanted > 100 * unit && std::isfinite(wanted)) unit *= 10;
  return std::max(std::ceil(wanted / unit) * unit, 2 * steps);
}

// The scheme of a higher order, where the model can have it.
std::string better_scheme(const model::Model& model) {
  // White noise on a law's variable bounds the order of every scheme.
  for (const model::Law& law : model.dynamics.laws) {
    const auto is_noisy = [&](std::size_t state) { return !noise_on(model, state).empty(); };
    if (!model.dynamics.mechanics && std::ranges::any_of(law.on, is_noisy)) return "";
  }
  const model::DriftRule rule = model.stepping.stepper.drift_rule;
  const bool is_euler =
      rule == model::DriftRule::ExplicitEuler || rule == model::DriftRule::ImplicitEuler;
  if (!model.dynamics.mechanics) return is_euler ? "heun" : "";
  const bool is_first_order = is_euler || model.stepping.stepper.name == "variational-euler";
  if (!is_first_order) return "";
  return model.dynamics.type == model::ModelType::RigidBodies ? "splitting" : "baoab";
}

std::string remedy_for(const Finding& finding, const model::Variant& variant) {
  constexpr double slow_ratio = 0.62;  // between the orders 1/2 and 1
  constexpr double first_order_ratio = 0.53;
  constexpr double hopeless = 1e4;
  if (std::abs(finding.refinement.precision.value) > std::abs(finding.refinement.bias().value) / 2)
    return R"(Most of that is rounding. Set "precision": "double".)";
  const model::Grid& grid = variant.timing.grid;
  const auto steps = static_cast<double>(grid.steps());
  const double wanted = steps_that_serve(finding, steps);
  const std::string more =
      wanted < hopeless * steps
          ? fmt::format("Take about {:.0f} steps, of size {:.2g}, in place of {}", wanted,
                        (grid.end() - grid.start()) / wanted, grid.steps())
          : "Take far more steps";
  if (finding.refinement.halvings.ratio() > first_order_ratio &&
      schemes::would_gain_from_bridge(variant.model))
    return more +
           R"(. The grid misses the path between its points, so "bridge": true is far cheaper.)";
  if (finding.refinement.halvings.ratio() > slow_ratio)
    return more + R"(. The bias falls slowly, so "estimate" may be much cheaper.)";
  const std::string scheme = better_scheme(variant.model);
  return more + (scheme.empty() ? "." : fmt::format(R"(, or try "scheme": "{}".)", scheme));
}

std::string bias_message(const Finding& finding, const std::string& subject,
                         const model::Variant& variant) {
  const stats::Estimate bias = finding.refinement.bias();
  return fmt::format("{} is biased: it is {:.4g}, which is too {} by about {}. {}", subject,
                     finding.value, bias.value > 0 ? "high" : "low",
                     bias.standard_error > 0
                         ? result::with_error(std::abs(bias.value), bias.standard_error)
                         : fmt::format("{:.2g}", std::abs(bias.value)),
                     remedy_for(finding, variant));
}

std::string unconverged_message(const Finding& finding, const std::string& subject) {
  const auto& [coarser, finer] = finding.refinement.halvings;
  return fmt::format(
      "{} has not converged: it is {:.4g}, but halving the step changes it by {:+.2g}, and halving "
      "it again by {:+.2g}. Take many more steps, until \"converge\" shows the changes falling.",
      subject, finding.value, 0 - coarser.value, 0 - finer.value);
}

std::string tail_message(const Finding& finding, const std::string& subject) {
  return fmt::format(
      "{} is heavy-tailed: one path holds {:.0f}% of the variance, so the true mean may lie far "
      "outside the error bar. If the step is stable, take many more paths, or observe quantiles or "
      "a logarithm.",
      subject, 100 * std::min(finding.largest_share, 1.0));
}

}  // namespace

void Findings::mark_judged(std::size_t entry) {
  const std::scoped_lock lock(mutex_);
  judged_[entry] = true;
}

void Findings::keep_worst(const std::string& code, const std::string& observable, std::size_t point,
                          double severity, const std::function<std::string()>& make) {
  const std::scoped_lock lock(mutex_);
  Worst& worst = worst_[code][observable];
  if (worst.points++ == 0 || std::tie(severity, worst.point) > std::tie(worst.severity, point))
    worst = {severity, point, make(), worst.points};
}

void Findings::add(const model::Variant& variant, std::size_t point, std::size_t observable,
                   const Finding& finding) {
  const std::string& name = variant.model.observation.observables[observable].name;
  add(
      variant, point, name, [&] { return subject_of(finding, name); }, finding);
}

void Findings::add(const model::Variant& variant, std::size_t point, const ObservedCurve& curve,
                   const Finding& finding) {
  const auto subject = [&] {
    const std::size_t columns = std::max<std::size_t>(curve.y.size(), 1);
    return fmt::format("the curve {} at {} = {:.6g}{}", quote(curve.name), curve.x_label,
                       curve.x[finding.place / columns],
                       curve.y.empty() ? ""
                                       : fmt::format(" and {} = {:.6g}", curve.y_label,
                                                     curve.y[finding.place % columns]));
  };
  add(variant, point, curve.name, subject, finding);
}

void Findings::add(const model::Variant& variant, std::size_t point, const Derived& derived,
                   const Finding& finding) {
  add(
      variant, point, derived.name, [&] { return "the derived " + quote(derived.name); }, finding);
}

void Findings::add(const model::Variant& variant, std::size_t point, const std::string& name,
                   const std::function<std::string()>& describe, const Finding& finding) {
  if (finding.verdict <= Verdict::Unchecked || unresolved_[study_.sweep.entry_of(point)]) return;
  const double severity = finding.verdict == Verdict::HeavyTailed
                              ? finding.largest_share
                              : std::abs(finding.refinement.bias().value) / finding.tolerance;
  keep_worst(name_of(finding.verdict), name, point, std::fmax(severity, 0), [&] {
    const std::string subject = describe() + study_.where_entry(point);
    return finding.verdict == Verdict::Biased        ? bias_message(finding, subject, variant)
           : finding.verdict == Verdict::Unconverged ? unconverged_message(finding, subject)
                                                     : tail_message(finding, subject);
  });
}

void Findings::add_if_censored(std::size_t point, const Observed& observed) {
  const double lacking =
      observed.rate && observed.probability ? 1 - observed.probability->value : 0;
  if (!(lacking > tolerated_censoring)) return;
  keep_worst("censored", observed.name, point, lacking, [&] {
    return fmt::format(
        "{:.3g}% of the paths have no {}{}, so its mean is only that of the paths that arrived, "
        "and "
        "not the mean first time. Read its rate and its probability, or give a later end.",
        100 * lacking, quote(observed.name), study_.where_entry(point));
  });
}

std::vector<Diagnostic> Findings::warnings() const {
  std::vector<Diagnostic> all;
  for (const auto& [code, by_observable] : worst_) {
    std::vector<std::pair<std::string, Worst>> ranked(by_observable.begin(), by_observable.end());
    std::stable_sort(ranked.begin(), ranked.end(), [](const auto& a, const auto& b) {
      return a.second.severity > b.second.severity;
    });
    for (std::size_t i = 0; i < std::min(ranked.size(), most_named); ++i) {
      const auto& [name, worst] = ranked[i];
      all.push_back({code, worst.message, study_.sweep.entry_of(worst.point), name});
      if (worst.points > 1)
        all.back().message += fmt::format(" This is the worst of {} such points.", worst.points);
    }
    if (ranked.size() <= most_named) continue;
    all.push_back({code, fmt::format("{} {} {} too. See the table.",
                                     counted(ranked.size() - most_named, "other observable"),
                                     ranked.size() == most_named + 1 ? "is" : "are", code)});
  }
  return all;
}

}  // namespace stiction::commands
