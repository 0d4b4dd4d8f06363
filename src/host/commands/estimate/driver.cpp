#include "host/commands/estimate/driver.hpp"

#include <fmt/core.h>

#include <map>
#include <tuple>

#include "host/checks/precision.hpp"
#include "host/commands/estimate/analysis.hpp"
#include "host/commands/estimate/multilevel.hpp"
#include "host/commands/shared/failures.hpp"
#include "host/commands/shared/jobs.hpp"
#include "host/support/text.hpp"

namespace stiction::commands {
namespace {

using backend::Job;
using kernel::Moments;

// A path that failed, and the job that can run it again.
struct Failure {
  Job job;
  std::uint64_t path;
};

struct Point {
  std::size_t variant;
  std::size_t place;  // among the variant's points
  Multilevel multilevel;
  bool is_done = false;
  std::size_t rounds = 0;  // without its pilots, which so shift no other noise
  std::optional<Failure> failure = {};
};

// The variant with each step cut into `refinement`, or the difference between half as many and
// that. There the model's covariances follow the layout's statistics, each for the differences and
// then for the finer grid.
Job plan_level(const study::Study& study, const model::Variant& variant, std::int64_t refinement,
               bool is_difference) {
  model::Variant refined = variant;
  model::Grid& grid = refined.timing.grid;
  grid = grid.refined(is_difference ? refinement / 2 : refinement);
  refined.timing.outputs = {0, 0, grid.steps()};
  refined.model.set_finest_grid(variant.timing.grid.refined(refinement));
  if (!is_difference || !variant.convergence) return plan_one_grid(study, refined);

  Job job = plan_coupled_grids(study, refined, *variant.convergence);
  const LadderLayout layout = ladder_layout(*variant.convergence);
  // Any level may become the first, whose tail is judged.
  for (std::size_t i = 0; i < layout.observables; ++i) {
    job.statistics[LadderLayout::finest(i)].needs_range = true;
  }
  for (const auto& [first, second] : variant.model.observation.covariances) {
    job.statistics.push_back(
        {static_cast<int>(layout.weak(first, 0)), static_cast<int>(layout.weak(second, 0))});
    job.statistics.push_back({static_cast<int>(LadderLayout::finest(first)),
                              static_cast<int>(LadderLayout::finest(second))});
  }
  return job;
}

// The kernel gives the coarser value less the finer.
Moments negated(Moments moments) {
  moments.mean = -moments.mean;
  moments.partner_mean = -moments.partner_mean;
  return moments;
}

Level level_of(const model::Variant& variant, const Job& job, const stats::PointSummary& summary) {
  const std::vector<Moments>& moments = summary.moments;
  const bool is_difference = job.schedule.grids.size() > 1;
  const auto steps = static_cast<double>(job.schedule.steps());
  Level level{job.schedule.steps(), is_difference ? 1.5 * steps : steps, summary.paths,
              moments[failures].count, moments[stops].count};

  const RunLayout run = run_layout(variant);
  const LadderLayout ladder{run.observables, 1};
  const auto own = [&](std::size_t i) {
    return moments[is_difference ? LadderLayout::finest(i) : run.at_end(i)];
  };
  const auto added = [&](std::size_t i) {
    return is_difference ? negated(moments[ladder.weak(i, 0)]) : own(i);
  };
  for (const Target& target : targets_of(variant)) {
    level.added.push_back({added(target.value)});
    level.own.push_back({own(target.value)});
    if (!target.exists) continue;
    const std::size_t joint = is_difference ? ladder.statistics() + 2 * target.covariance
                                            : run.covariance(target.covariance);
    level.added.back() = {added(target.value), added(*target.exists), moments[joint]};
    level.own.back() = {own(target.value), own(*target.exists),
                        moments[joint + (is_difference ? 1 : 0)]};
  }
  return level;
}

class Rounds {
 public:
  Rounds(const study::Study& study, std::vector<Job>& first_levels)
      : study_(study), first_levels_(first_levels) {
    for (std::size_t v = 0; v < study.variants.size(); ++v) {
      for (std::size_t place = 0; place < study.variants[v].points.size(); ++place) {
        points_.push_back({v, place, {study, study.variants[v], study.variants[v].points[place]}});
      }
    }
  }

  // False once no point needs more.
  bool run_next(const runtime::Engine& engine) {
    std::vector<Job> jobs;
    std::vector<std::pair<Point*, Request>> askers;
    for (Point& point : points_) {
      const auto requests = point.is_done ? std::vector<Request>() : point.multilevel.next();
      point.is_done = requests.empty();
      // A failure on a level that has been dropped is no longer news.
      const std::vector<Level>& levels = point.multilevel.levels();
      if (point.failure &&
          (levels.empty() || point.failure->job.schedule.steps() < levels[0].steps)) {
        point.failure.reset();
      }
      for (const Request& request : requests) {
        jobs.push_back(job_for(point, request));
        askers.emplace_back(&point, request);
      }
      if (!point.is_done && !requests[0].is_pilot) ++point.rounds;
    }
    if (jobs.empty()) return false;

    engine.reconsider(jobs, first_levels_);
    for (std::size_t i = 0; i < jobs.size(); ++i) attach_kernel(*askers[i].first, jobs[i]);
    std::vector<stats::PointSummary> summaries(jobs.size());
    engine.run(
        jobs,
        [&](std::size_t job, std::size_t /*point*/, const stats::PointSummary& summary) {
          summaries[job] = summary;
        },
        runtime::Engine::Audience::Everyone);
    for (std::size_t i = 0; i < jobs.size(); ++i) {
      auto& [point, request] = askers[i];
      point->multilevel.add(request,
                            level_of(study_.variants[point->variant], jobs[i], summaries[i]));
      const Moments& failed = summaries[i].moments[failures];
      if (failed.count > 0 && !point->failure && !request.is_pilot) {
        point->failure = {jobs[i], static_cast<std::uint64_t>(failed.least)};
      }
    }
    return true;
  }

  [[nodiscard]] const std::vector<Point>& points() const { return points_; }

  // That of the backend now in use.
  void attach_kernel(const Point& point, Job& job) const {
    job.kernel = first_levels_[2 * point.variant + (job.schedule.grids.size() > 1 ? 1 : 0)].kernel;
  }

 private:
  Job job_for(const Point& point, const Request& request) {
    const bool is_difference = request.is_difference;
    const auto [planned, is_new] =
        levels_.try_emplace({point.variant, request.refinement, is_difference});
    Job& level = planned->second;
    if (is_new) {
      level = plan_level(study_, study_.variants[point.variant], request.refinement, is_difference);
    }
    const std::string stream =
        request.is_pilot
            ? fmt::format("pilot {} on {} grids", request.refinement, is_difference ? 2 : 1)
            : fmt::format("level {} round {}", request.level, point.rounds);
    Job job = job_of_point(level, point.place, stream);
    job.paths = request.paths;
    return job;
  }

  const study::Study& study_;
  std::vector<Job>& first_levels_;
  std::vector<Point> points_;
  std::map<std::tuple<std::size_t, std::int64_t, bool>, Job> levels_;
};

// One warning of each kind, for the first point that has it.
void warn_of_points(const Task& task, const Rounds& rounds, const result::Entries& entries) {
  const study::Study& study = task.study;
  std::map<std::string, Diagnostic> first;
  const auto add = [&](const Diagnostic& diagnostic) {
    first.emplace(diagnostic.code, diagnostic);
  };
  for (const Point& point : rounds.points()) {
    const model::Variant& variant = study.variants[point.variant];
    const std::size_t number = variant.points[point.place];
    const auto& entry = dynamic_cast<const EstimateEntry&>(*entries[number]);
    if (!entry.reached) {
      add({"tolerance-not-reached",
           fmt::format("the tolerance is not reached{}: {}", study.where(number),
                       point.multilevel.shortfall()),
           number});
    }
    if (study.precision == model::Precision::Single &&
        entry.levels.back().steps > checks::most_steps_in_single) {
      add({"single-precision",
           "the finest level has so many steps that rounding in single precision can add up to a "
           "visible error. Check against \"precision\": \"double\".",
           number});
    }
    for (const MultilevelMean& observed : entry.observables) {
      if (!variant.model.is_random() || observed.mean.value != 0 ||
          observed.mean.standard_error != 0)
        continue;
      add({"unseen-event",
           fmt::format("{} is 0 on every path{}. If it hangs on a rare event, that has not been "
                       "met, and the error is unknown: estimate the event's probability.",
                       quote(observed.name), study.where(number)),
           number, observed.name});
    }
    if (entry.failed == 0 || first.contains("failed-paths")) continue;
    std::string message =
        fmt::format("{} paths failed{} and are left out of their levels, which may bias the sum.",
                    entry.failed, study.where(number));
    if (auto failure = point.failure) {
      auto& [job, path] = *failure;
      rounds.attach_kernel(point, job);
      message += fmt::format(" With {} steps: {}", job.schedule.steps(),
                             explain_failure(task.engine, variant, job, number, path));
    }
    add({"failed-paths", message, number});
  }
  for (const auto& kind : first) task.diagnostics.add(kind.second);
}

std::size_t estimate_size(const model::Variant& variant) {
  return 10 * (1 + variant.model.observation.observables.size());
}

}  // namespace

std::vector<Job> plan_first_levels(const study::Study& study) {
  std::vector<Job> plain = plan_variants(study, estimate_size, [&](const model::Variant& variant) {
    return plan_level(study, variant, 1, false);
  });
  std::vector<Job> jobs;
  for (std::size_t i = 0; i < plain.size(); ++i) {
    jobs.push_back(std::move(plain[i]));
    jobs.push_back(plan_level(study, study.variants[i], 2, true));
  }
  // How many paths it needs is learnt on the way, and the backends are weighed round by round.
  for (Job& job : jobs) job.paths = 1;
  return jobs;
}

result::Entries run_rounds(const Task& task) {
  const study::Study& study = task.study;
  Rounds rounds(study, task.jobs);
  while (rounds.run_next(task.engine)) {
  }
  if (!task.engine.leads()) return {};

  const double tolerance = read_multilevel_settings(study).error;
  result::Entries entries(study.sweep.size());
  for (const Point& point : rounds.points()) {
    const model::Variant& variant = study.variants[point.variant];
    entries[variant.points[point.place]] =
        analyse_levels(point.multilevel, targets_of(variant), tolerance);
  }
  warn_of_points(task, rounds, entries);
  return entries;
}

}  // namespace stiction::commands
