#include "host/commands/run/rate.hpp"

#include <algorithm>

#include "host/commands/shared/jobs.hpp"
#include "host/commands/shared/replicates.hpp"

namespace stiction::commands {
namespace {

bool has_uneven_pool(const study::Study& study) {
  const model::Grid& first = study.variants[0].timing.grid;
  return study.sweep.is_pooled() &&
         std::ranges::any_of(study.variants, [&](const model::Variant& other) {
           return other.timing.grid.start() != first.start() ||
                  other.timing.grid.end() != first.end();
         });
}

bool has_other_stop(const model::Observation& observation, std::size_t observable) {
  const int slot = observation.observables[observable].value.index();
  return observation.stop && !observation.stop->same_as(observation.tracker_at(slot).input);
}

}  // namespace

std::optional<double> start_of_wait(const model::Variant& variant, std::size_t observable) {
  const model::Observation& observation = variant.model.observation;
  const expr::Expr value = observation.observables[observable].value;
  if (value.op() != expr::Op::Memory) return std::nullopt;
  const model::Tracker& tracker = observation.tracker_at(value.index());
  if (tracker.kind != model::Tracker::Kind::FirstTime) return std::nullopt;
  return tracker.window < 0 ? variant.timing.grid.start()
                            : observation.windows[static_cast<std::size_t>(tracker.window)];
}

bool waits_end_unseen(const study::Study& study, const model::Variant& variant,
                      std::size_t observable) {
  const std::optional<double> start = start_of_wait(variant, observable);
  const model::Observation& observation = variant.model.observation;
  return start && (has_other_stop(observation, observable) || has_uneven_pool(study) ||
                   (observation.stop && *start > variant.timing.grid.start()));
}

std::optional<stats::Estimate> rate_of_arrivals(const Ensemble& ensemble, std::size_t observable) {
  const std::optional<double> start = start_of_wait(ensemble.variant, observable);
  if (!start) return std::nullopt;
  const std::vector<kernel::Moments>& all = ensemble.summary.moments;
  const std::size_t column = run_layout(ensemble.variant).at_end(observable);
  const kernel::Moments& times = all[column];
  const double paths = static_cast<double>(ensemble.summary.paths) - all[failures].count;
  const double waiting = paths - times.count;
  if (waiting > 0 && (all[stops].count > 0 || ensemble.study.sweep.is_pooled()) &&
      waits_end_unseen(ensemble.study, ensemble.variant, observable)) {
    return stats::Estimate();
  }
  if (times.count == 0) return stats::Estimate{waiting > 0 ? 0 : stats::none, stats::none};
  const double wait = times.mean - *start;
  const double whole_wait = ensemble.variant.timing.grid.end() - *start;
  const double at_risk = times.count * wait + waiting * whole_wait;
  const double rate = times.count / at_risk;
  // By the delta method: each path adds its arrival, less the rate times its wait.
  const double squares = rate * times.comoment * rate +
                         times.count * (1 - rate * wait) * (1 - rate * wait) +
                         waiting * (rate * whole_wait) * (rate * whole_wait);
  const stats::Estimate plain{
      rate, paths > 1 ? std::sqrt(squares * paths / (paths - 1)) / at_risk : stats::none};
  return reported(
      SamplingErrors(ensemble).of(plain, [&](const SamplingErrors::Replicate& replicate) {
        const kernel::Moments& own = replicate(column);
        const double waits =
            own.count * (own.mean - *start) + (replicate(failures).count - own.count) * whole_wait;
        return (own.count - rate * waits) / at_risk;
      }));
}

}  // namespace stiction::commands
