#include "host/commands/rare/ensemble.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "host/commands/shared/failures.hpp"
#include "host/expr/evaluate.hpp"
#include "host/schemes/bridge/bridge.hpp"
#include "host/support/limits.hpp"
#include "kernels/lanes/elementary.hpp"

namespace stiction::commands {
namespace {

namespace cell = kernel::replica_cell;

// The spread of fewer is too rough for an error bar.
constexpr double fewest_trusted_replicas = 16;
// If these have not found the way to the target, more are unlikely to.
constexpr double patient_replicas = 512;
constexpr double least_trusted_figure = kernel::least_weight * 1e20;

double steps_of(const RarePoint& point) {
  return static_cast<double>(point.variant().timing.grid.steps());
}

double work_of_replica(const RarePoint& point) {
  return kernel::replica_particles * steps_of(point);
}

double affordable_replicas(const RarePoint& point) {
  const double usual = std::max(1e10, 256 * work_of_replica(point));
  return std::min(std::floor(point.settings.most_work.value_or(usual) / work_of_replica(point)),
                  static_cast<double>(limits::replicas));
}

stats::Estimate figure_of(const RarePoint& point, const ReplicaSums& sums) {
  return point.settings.restarts ? sums.rate() : sums.probability();
}

double relative_error_of(stats::Estimate figure) { return figure.standard_error / figure.value; }

// That would bring the error to the goal.
double replicas_for_goal(const RarePoint& point) {
  const double excess =
      relative_error_of(figure_of(point, point.sums)) / point.settings.relative_error;
  return point.sums.replicas() * excess * excess;
}

bool is_precise(const RarePoint& point) {
  return replicas_for_goal(point) <= point.sums.replicas() &&
         point.sums.replicas() >= fewest_trusted_replicas;
}

// Any of the paths that failed might have arrived.
bool do_failures_matter(const RarePoint& point) {
  return point.sums.mean(cell::failed_weight) >
         point.sums.mean(cell::arrived) * point.settings.relative_error;
}

bool is_unsteady(const RarePoint& point) {
  const stats::Estimate change = point.sums.change_of_rate();
  return point.settings.restarts && std::abs(change.value) > 3 * change.standard_error &&
         change.standard_error > 0;
}

// Paths gather on the slowest draws only as they restart. Until then the flux is the mean of the
// draws' rates, which may be far above the inverse of their mean time, and changes too slowly to
// see.
bool has_unmixed_draws(const RarePoint& point) {
  constexpr double enough_restarts = 20;
  return point.settings.restarts && point.sums.rate().value > 0 &&
         point.sums.mean(cell::arrived) < enough_restarts && keeps_its_draws(point.variant().model);
}

// Resampling follows the score, and cannot make an event fire. This finds one that is likely enough
// to matter, but too rare for the particles to have met.
const model::Event* unsampled_event(const RarePoint& point) {
  constexpr double enough_firings = 30;
  const model::Model& model = point.variant().model;
  const model::Grid& grid = point.variant().timing.grid;
  const double duration = grid.end() - grid.start();
  for (const model::Event& event : model.dynamics.events) {
    if (event.trigger != model::Event::Trigger::Rate) continue;
    const double rate = expr::evaluate(
        model.at_start(event.cause),
        {.parameters = model::PointParameters(point.study.sweep, model).at(point.number()),
         .time = grid.start(),
         .draws = model.median_draws()});
    if (rate * duration * point.sums.replicas() * kernel::replica_particles < enough_firings &&
        rate * (point.settings.restarts ? 1 : duration) >
            figure_of(point, point.sums).standard_error)
      return &event;
  }
  return nullptr;
}

bool has_failed_audit(const RarePoint& point) {
  return point.finer.replicas() > 0 &&
         (std::isnan(figure_of(point, point.finer).value) || point.finer.is_uneven());
}

// The step changes the exponent of a rare event's probability, so the logarithm is extrapolated.
// Its error falls as the step does, or as the root of that where the grid misses a noisy threshold.
// The two kinds may cancel between the grids, so with the second no agreement is trusted.
Audited audit_of(const RarePoint& point) {
  constexpr double widest_sound_error = 0.15;
  const stats::Estimate own = figure_of(point, point.sums);
  const stats::Estimate finer = figure_of(point, point.finer);
  if (point.finer.replicas() == 0 || has_failed_audit(point)) return {};
  const bool is_rough = schemes::misses_crossings(point.variant().model);
  const double reach = is_rough ? 2 : 4.0 / 3;
  const double change = kernel::log(finer.value / own.value);
  const double error = stats::in_quadrature(relative_error_of(own), relative_error_of(finer));
  double limit = own.value * kernel::exp(reach * change);
  if (!point.settings.restarts) limit = std::min(limit, 1.0);
  const double of_own = (own.value + (reach - 1) * limit) * relative_error_of(own);
  const stats::Estimate bias{
      own.value - limit, stats::in_quadrature(of_own, reach * limit * relative_error_of(finer))};
  // Where every path arrives, the two differ only by rounding.
  if (std::abs(change) > 3 * error + 1e-9) return {bias, Verdict::Biased};
  const bool is_sound = !is_rough && std::abs(change) <= 2 * error + 1e-9 &&
                        bias.standard_error <= widest_sound_error * own.value;
  return {bias, is_sound ? Verdict::Sound : Verdict::Unchecked};
}

std::string why_no_figure(const RarePoint& point) {
  const ReplicaSums& sums = point.sums;
  if (sums.mean(cell::arrivals) + sums.mean(cell::arrivals + 2) > 0)
    return "the target holds at the start, so it has no rate. Start outside it.";
  if (sums.mean(cell::arrived) > 0) {
    return "paths arrived only before the time that counts, so the rate is unknown. Check the "
           "score, and that the target can still be reached then.";
  }
  return fmt::format(
      "no path of {} replicas arrived, so the answer is unknown, and is not 0. Check that the "
      "score rises towards the target, and that a path can get there before it stops or ends.",
      sums.replicas());
}

std::string why_not_reached(const RarePoint& point, const RareEntry& entry) {
  if (do_failures_matter(point)) return "the paths that failed weigh more than that error.";
  if (const model::Event* event = unsampled_event(point)) {
    return fmt::format(
        "{} is too rare for the particles to meet, yet likelier than that error. Start a second "
        "study just after it, and weigh that answer by the event's probability.",
        event->place.key);
  }
  if (entry.estimate.value < least_trusted_figure)
    return fmt::format("answers below {:.0e} may be too low.", least_trusted_figure);
  const double needed = std::max(1.1 * replicas_for_goal(point), fewest_trusted_replicas);
  return fmt::format(R"(it is {:.2g}% after {} replicas. Raise "max_work" to about {:.1e}.)",
                     100 * relative_error_of(entry.estimate), entry.replicas,
                     (needed + 1) * work_of_replica(point));
}

std::string_view remedy_for_bias(const model::Model& model) {
  if (schemes::would_gain_from_bridge(model))
    return R"(The grid misses the path between its points: set "bridge": true, or take smaller steps.)";
  return schemes::misses_crossings(model) ? "Take far smaller steps, as the grid misses crossings."
                                          : "Take smaller steps, or a scheme of a higher order.";
}

std::string bias_warning(const RarePoint& point, const RareEntry& entry) {
  const stats::Estimate finer = figure_of(point, point.finer);
  return fmt::format(
      "the {} is biased{}: it is {:.3g}, but {:.3g} with a quarter of the step, so it is too {} by "
      "about {:.2g}. {}",
      entry.figure_name(), point.study.where(point.number()), entry.estimate.value, finer.value,
      entry.audit.bias.value > 0 ? "high" : "low", std::abs(entry.audit.bias.value),
      remedy_for_bias(point.variant().model));
}

}  // namespace

std::int64_t RarePoint::span() const {
  const double weights = pilot.mean(cell::span_weights);
  // Where the score's ranks never move, resampling changes nothing.
  if (!(weights > 0)) return std::max<std::int64_t>(variant().timing.grid.steps() / 32, 1);
  return std::max(std::llround(kernel::exp(pilot.mean(cell::span_logarithms) / weights)), 1LL);
}

std::uint64_t RarePoint::more_replicas() const {
  const double done = sums.replicas();
  if (done == 0) return settings.first_replicas;
  if (is_precise(*this)) return 0;
  const double needed = replicas_for_goal(*this);
  const double most = affordable_replicas(*this) - pilot.replicas();
  if (done >= patient_replicas && (std::isnan(needed) || (sums.is_uneven() && needed > most)))
    return 0;
  const double factor = std::isnan(needed) ? 4 : std::clamp(1.1 * needed / done, 1.25, 4.0);
  return static_cast<std::uint64_t>(std::max(std::min(std::ceil(factor * done), most) - done, 0.0));
}

// As much work as the estimate took, unless that leaves too few replicas.
std::uint64_t RarePoint::audit_replicas() const {
  if (!study.is_audited || std::isnan(figure_of(*this, sums).value) || sums.is_uneven() ||
      variant().timing.grid.steps() > limits::steps / audit_refinement)
    return 0;
  const double wanted =
      std::max(sums.replicas() / audit_refinement, std::min(sums.replicas(), 32.0));
  const double replicas = std::min(wanted, affordable_replicas(*this) / audit_refinement);
  return replicas < fewest_trusted_replicas / 2 ? 0 : static_cast<std::uint64_t>(replicas);
}

std::unique_ptr<RareEntry> RarePoint::entry() const {
  auto entry = std::make_unique<RareEntry>();
  const stats::Estimate figure = figure_of(*this, sums);
  const double relative = relative_error_of(figure);
  const model::Grid& grid = variant().timing.grid;
  entry->is_rate = settings.restarts;
  entry->estimate = figure;
  entry->mean_time = {1 / figure.value, relative / figure.value};
  entry->reached = is_precise(*this) && !sums.is_uneven() && !do_failures_matter(*this) &&
                   figure.value >= least_trusted_figure && unsampled_event(*this) == nullptr;
  entry->audit = audit_of(*this);
  if (is_unsteady(*this) || has_unmixed_draws(*this)) entry->audit.verdict = Verdict::Unconverged;
  if (sums.is_uneven() && figure.value > 0) entry->audit.verdict = Verdict::HeavyTailed;
  entry->replicas = std::llround(sums.replicas());
  entry->paths = entry->replicas * kernel::replica_particles;
  entry->failed = std::llround(sums.mean(cell::failures) * sums.replicas());
  entry->effective_replicas = sums.effective_replicas();
  entry->span = span();
  entry->work = (pilot.replicas() + sums.replicas()) * work_of_replica(*this);
  entry->audit_work = finer.replicas() * audit_refinement * work_of_replica(*this);
  const double paths_per_arrival = settings.restarts
                                       ? 1 / (figure.value * (grid.end() - grid.start()))
                                       : (1 - figure.value) / figure.value;
  entry->plain_work = steps_of(*this) * paths_per_arrival / (relative * relative);
  return entry;
}

std::vector<Diagnostic> RarePoint::warnings() const {
  const std::unique_ptr<RareEntry> found = entry();
  const std::string where = study.where(number());
  std::vector<Diagnostic> all;
  const auto warn = [&](const char* code, std::string message) {
    all.push_back({code, std::move(message), number()});
  };
  if (found->failed > 0) {
    warn("failed-paths",
         fmt::format(
             "{} particles failed{} and count as not arrived. They stand for a probability "
             "of {:.2g}. Try smaller steps. \"run\" tells why a path fails, if one does there.",
             found->failed, where, sums.mean(cell::failed_weight)));
  }
  if (std::isnan(found->estimate.value)) {
    warn("no-arrival",
         fmt::format("there is no {}{}: {}", found->figure_name(), where, why_no_figure(*this)));
  } else if (sums.is_uneven()) {
    warn(
        "poor-score",
        fmt::format("the score is poor{}: about {:.0f} of {} replicas hold all arrivals. The {} is "
                    "then usually too low, and its error too small. Give a score that tells how "
                    "near a path is to arriving, such as an oscillator's energy.{}",
                    where, found->effective_replicas, found->replicas, found->figure_name(),
                    span() == 1 ? " If a path can arrive in a few steps, take smaller ones." : ""));
  } else if (!found->reached) {
    warn("tolerance-not-reached", fmt::format("the relative error is not reached{}: {}", where,
                                              why_not_reached(*this, *found)));
  }
  if (is_unsteady(*this)) {
    const double change = sums.change_of_rate().value / found->estimate.value;
    warn("not-steady",
         fmt::format(
             R"(the rate has not settled{}: it is {:.2g}% {} in the second half of the time )"
             R"(that counts than in the first. Give a later "end", and a later "burn_in".)",
             where, 100 * std::abs(change), change > 0 ? "higher" : "lower"));
  }
  if (has_unmixed_draws(*this)) {
    warn("unmixed-draws",
         fmt::format(
             "a path keeps its random values until it arrives, and few paths have{}. So this "
             "is the mean of their rates, and the true mean time may be far longer. Sweep "
             "those values instead, and average the mean times.",
             where));
  }
  if (const Audited audit = audit_of(*this); audit.verdict == Verdict::Biased) {
    warn("biased", bias_warning(*this, *found));
  } else if (has_failed_audit(*this)) {
    const double other = figure_of(*this, finer).value;
    warn(
        "not-audited",
        fmt::format("the {} is in doubt{}. With a quarter of the step, {}. Try another score, and "
                    "smaller steps.",
                    found->figure_name(), where,
                    std::isnan(other)
                        ? "no path arrived"
                        : fmt::format("a few replicas hold all arrivals, and give {:.2g}", other)));
  } else if (std::isfinite(audit.bias.value) && schemes::misses_crossings(variant().model)) {
    warn(
        "not-bridged",
        fmt::format("the bias may be larger than the audit shows{}, since that of missed crossings "
                    "can cancel the scheme's own between its grids. {}",
                    where, remedy_for_bias(variant().model)));
  }
  const double share = sums.mean(cell::fallbacks) / sums.mean(cell::arrived) / steps_of(*this);
  if (share > tolerated_fallbacks(variant().model)) {
    warn("fallbacks",
         fmt::format("on the paths that arrived{}, about {:.3g}% of the steps {}", where,
                     100 * std::min(share, 1.0), fallback_advice(variant().model)));
  }
  return all;
}

}  // namespace stiction::commands
