#include "host/commands/run/audit/pilot.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "host/commands/run/rate.hpp"
#include "host/commands/shared/kernel_plan.hpp"
#include "host/support/limits.hpp"

namespace stiction::commands {
namespace {

using model::Precision;

enum PilotRun : std::size_t { Quarter, Half, Own, InSingle };

// A step that is four times as long takes the noise of four.
constexpr PilotLoad load_in_double{7, 12};
constexpr PilotLoad load_in_single{8, 16};

constexpr std::int64_t most_looks = 16;
constexpr std::int64_t most_samples_along_run = 2048;

// The variant's model, which also observes what its rates need. Where they need nothing, the
// kernel is that of a plain run in double precision, and is not compiled again.
struct PilotModel {
  PilotModel(const study::Study& study, const model::Variant& variant) : model(variant.model) {
    model::Observation& observation = model.observation;
    for (std::size_t i = 0; i < variant.model.observation.observables.size(); ++i) {
      if (!waits_end_unseen(study, variant, i)) continue;
      if (rates.empty())
        observation.trackers.push_back({model::Tracker::Kind::Clock, model.constant(0)});
      const expr::Expr clock = model.graph->leaf(
          expr::Op::Memory, 2 * static_cast<int>(observation.trackers.size() - 1));
      const expr::Expr time = observation.observables[i].value;
      const expr::Expr wait =
          call(expr::Op::Min, time, clock) - model.constant(start_of_wait(variant, i).value_or(0));
      const std::size_t first = observation.observables.size();
      rates[i] = {.observable = first, .divisor = first + 1};
      observation.observables.push_back({"arrival", is_finite(time)});
      observation.observables.push_back({"wait", call(expr::Op::Max, wait, model.constant(0))});
    }
  }

  [[nodiscard]] KernelPlan kernel(const study::Study& study, Precision precision) const {
    return {
        study, model, model.observation.observables, {.precision = precision, .has_curves = true}};
  }

  model::Model model;
  std::map<std::size_t, Measure> rates;  // by observable
};

std::int64_t first_looked_at(const model::Timing& timing) {
  return std::min(timing.grid.first_at_or_after(timing.burn_in), timing.grid.steps() - 1);
}

// The same for all variants, since those of a pool must have the same statistics.
std::int64_t looks_of(const study::Study& study) {
  std::int64_t looks = most_looks;
  for (const model::Variant& variant : study.variants) {
    const auto observables =
        std::max<std::int64_t>(std::ssize(variant.model.observation.observables), 1);
    looks = std::min({looks, variant.timing.grid.steps() - first_looked_at(variant.timing),
                      std::max<std::int64_t>(most_samples_along_run / observables, 1)});
  }
  return looks;
}

std::vector<backend::Job> refined_runs(const study::Study& study, const model::Timing& timing,
                                       PilotModel& pilot, const PilotSize& size,
                                       std::int64_t looks) {
  std::vector<backend::Job> runs;
  const auto add = [&](const KernelPlan& kernel, std::int64_t factor) {
    const model::Grid grid = timing.grid.refined(factor);
    pilot.model.set_finest_grid(grid);
    runs.push_back(kernel.job(pilot.model, grid, size.points));
    runs.back().schedule.outputs = {0, 0, grid.steps()};
  };
  const KernelPlan in_double = pilot.kernel(study, Precision::Double);
  for (const std::int64_t factor : {4, 2, 1}) add(in_double, factor);
  runs[Own].schedule.outputs = {looks, first_looked_at(timing), timing.grid.steps()};
  if (study.precision == Precision::Single) add(pilot.kernel(study, Precision::Single), 1);
  runs[Quarter].paths = size.paths;
  give_own_noise(runs[Quarter], "audit");
  return runs;
}

// A mean that passes through 0 at the end is judged by its size before. One that decays is judged
// by its late size, until it has died away.
double usual_size(const std::vector<double>& sizes) {
  if (sizes.empty()) return 0;
  const double average =
      std::accumulate(sizes.begin(), sizes.end(), 0.0) / static_cast<double>(sizes.size());
  const double late = std::max(sizes.back(), sizes[std::max<std::size_t>(sizes.size(), 2) - 2]);
  return std::clamp(10 * late, average / 1000, average);
}

}  // namespace

Pilot::Steps Pilot::add_steps(CoupledRuns& runs, const Measure& measure) const {
  Steps steps{std::nullopt, runs.add_difference(measure, {{Own, 1}, {Half, -1}}),
              runs.add_difference(measure, {{Half, 1}, {Quarter, -1}})};
  if (study_->precision == Precision::Single)
    steps.precision = runs.add_difference(measure, {{InSingle, 1}, {Own, -1}});
  return steps;
}

// Pooled records differ, but where nothing is random the pilot has them all, and is exact.
Refinement Pilot::Steps::read(const stats::PointSummary& summary, bool is_random) const {
  const auto of = [&](const RunDifference& difference) {
    const stats::Estimate found = difference.estimate(summary);
    return is_random ? found : stats::Estimate{found.value, 0};
  };
  return {precision ? of(*precision) : stats::Estimate{0, 0}, {of(coarser), of(finer)}};
}

void Pilot::add_curves(CoupledRuns& runs, std::size_t first_cell) {
  const model::Observation& observation = variant_->model.observation;
  for (const model::Curve& curve : observation.curves) {
    Measure measure;
    if (observation.stop) measure.divisor = first_cell + curve.size();
    std::vector<Steps>& steps = curves_.emplace_back();
    for (measure.observable = first_cell; steps.size() < curve.size(); ++measure.observable)
      steps.push_back(add_steps(runs, measure));
    first_cell += curve.cells();
  }
}

void Pilot::add_statistics(CoupledRuns& runs) {
  using Kind = Measure::Kind;
  for (const auto& statistic : variant_->model.observation.derivation.statistics) {
    const Kind kind = !statistic.second                     ? Kind::Mean
                      : statistic.second == statistic.first ? Kind::Variance
                                                            : Kind::Covariance;
    const bool may_be_missing = statistic.presence.has_value();
    statistics_.emplace_back();
    if (kind == Kind::Covariance && may_be_missing) continue;
    statistics_.back() = add_steps(
        runs, {kind, statistic.first, may_be_missing, std::nullopt, statistic.second.value_or(0)});
  }
}

Pilot::Pilot(const study::Study& study, const model::Variant& variant, const PilotSize& size,
             std::int64_t looks, std::span<const Measure> own, backend::Job& job)
    : study_(&study), variant_(&variant), rounding_(variant, study.precision) {
  using Kind = Measure::Kind;
  PilotModel pilot(study, variant);
  CoupledRuns runs(refined_runs(study, variant.timing, pilot, size, looks),
                   pilot.model.observation.observables.size(),
                   variant.model.observation.curve_cells());
  const std::vector<model::Observable>& all = variant.model.observation.observables;
  for (std::size_t i = 0; i < all.size() && !all[i].is_internal; ++i) {
    const bool may_be_missing = all[i].is_missing.has_value();
    OfObservable one{add_steps(runs, {Kind::Mean, i, may_be_missing}), runs.add_at_end(Own, i)};
    if (may_be_missing) one.probability = add_steps(runs, {Kind::Probability, i, true});
    if (!variant.model.is_event(all[i].value)) {
      if (size.paths > 1) one.variance = add_steps(runs, {Kind::Variance, i, may_be_missing});
      for (std::size_t output = 1; output <= static_cast<std::size_t>(looks); ++output)
        one.along_run.push_back(runs.add_output(Own, i, output));
    }
    if (pilot.rates.contains(i)) one.rate = runs.add_difference(pilot.rates[i], {{Own, 1}});
    observables_.push_back(std::move(one));
  }
  for (const Measure& measure : own) own_.push_back(add_steps(runs, measure));
  add_curves(runs, pilot.model.observation.observables.size());
  add_statistics(runs);
  const std::size_t parts = variant.model.observation.perturbed.empty() ? 1 : 2;
  for (std::size_t i = 0; i < variant.model.symbols.states.size(); ++i)
    final_variables_.push_back(runs.add_carried(Own, 1 + parts * i));
  job = runs.finish();
}

PilotReport Pilot::read(std::size_t point, const stats::PointSummary& summary) const {
  std::vector<double> state;
  for (const std::size_t statistic : final_variables_) {
    const kernel::Moments& moments = summary.moments[statistic];
    state.push_back(std::copysign(stats::root_mean_square(moments), moments.mean));
  }
  model::PointParameters parameters(study_->sweep, variant_->model);
  const std::vector<double> floors = rounding_.at(parameters.at(point), state);

  const bool is_random = variant_->model.is_random();
  PilotReport report;
  for (const OfObservable& one : observables_) {
    Evidence evidence{.mean = one.mean.read(summary, is_random),
                      .rounding = floors[report.observables.size()],
                      .pilot_variance = stats::variance(summary.moments[one.at_end]),
                      .pilot_paths = static_cast<double>(summary.paths),
                      .failed_share = failed_share(summary),
                      .is_random = is_random};
    if (one.variance) evidence.variance = one.variance->read(summary, is_random);
    if (one.probability) evidence.probability = one.probability->read(summary, is_random);
    if (one.rate) evidence.rate = reported(one.rate->estimate(summary));
    std::vector<double> sizes;
    for (const std::size_t statistic : one.along_run) {
      const double mean = stats::mean(summary.moments[statistic]).value;
      sizes.push_back(std::isfinite(mean) ? std::abs(mean) : 0);
    }
    evidence.usual_size = usual_size(sizes);
    evidence.rounding = std::max(evidence.rounding, rounding_.share() * evidence.usual_size);
    report.observables.push_back(evidence);
  }
  for (const Steps& steps : own_) report.own.push_back(steps.read(summary, is_random));
  for (const std::vector<Steps>& curve : curves_) {
    std::vector<Refinement>& own = report.curves.emplace_back();
    for (const Steps& steps : curve) own.push_back(steps.read(summary, is_random));
  }
  for (const std::optional<Steps>& steps : statistics_)
    report.statistics.push_back(steps ? std::optional(steps->read(summary, is_random))
                                      : std::nullopt);
  report.failed_share = failed_share(summary);
  return report;
}

std::vector<Pilot> plan_pilots(const study::Study& study, std::span<const backend::Job> runs,
                               std::vector<Measure> (*own)(const model::Variant&),
                               std::vector<backend::Job>& jobs) {
  const std::vector<PilotSize> sizes = pilot_sizes(
      study, runs, study.precision == Precision::Single ? load_in_single : load_in_double);
  const std::int64_t looks = looks_of(study);
  std::vector<Pilot> pilots;
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    const model::Variant& variant = study.variants[i];
    if (sizes[i].points.empty() || 4 * variant.timing.grid.steps() > limits::steps) continue;
    // A model at the limits on size stays unchecked.
    try {
      backend::Job job;
      pilots.emplace_back(study, variant, sizes[i], looks,
                          own == nullptr ? std::vector<Measure>() : own(variant), job);
      jobs.push_back(std::move(job));
    } catch (const InputError&) {
      continue;
    } catch (const expr::GraphTooLarge&) {
      continue;
    }
  }
  return pilots;
}

std::vector<std::string> pilot_kernels(const study::Study& study,
                                       const model::Variant& variant) try {
  const PilotModel pilot(study, variant);
  return {pilot.kernel(study, Precision::Double).source().text,
          pilot.kernel(study, study.precision).source().text};
} catch (const InputError&) {
  return {};
}

}  // namespace stiction::commands
