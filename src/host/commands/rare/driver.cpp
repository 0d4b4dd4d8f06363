#include "host/commands/rare/driver.hpp"

#include <fmt/core.h>

#include <map>

#include "host/commands/rare/ensemble.hpp"
#include "host/commands/shared/jobs.hpp"
#include "host/commands/shared/kernel_plan.hpp"

namespace stiction::commands {
namespace {

using backend::Job;

Job plan_particles(const study::Study& study, const model::Variant& variant,
                   std::int64_t refinement) {
  const model::Grid grid = variant.timing.grid.refined(refinement);
  model::Model model = variant.model;
  model.set_finest_grid(grid);
  const KernelPlan kernel(study, model, model.observation.observables,
                          {.precision = study.precision});
  Job job = kernel.job(model, grid, variant.points);
  const RareSettings settings = read_rare_settings(study);
  const auto [first_half, second_half] = counted_halves(variant);
  job.ensemble = {.halves = {refinement * first_half, refinement * second_half},
                  .restarts = settings.restarts,
                  .draws = model.symbols.draws.size()};
  job.paths = settings.first_replicas * kernel::replica_particles;
  job.columns = kernel::particle_column::count;
  job.statistics = ReplicaSums::statistics();
  return job;
}

// The same kind of replicas at every point.
struct ReplicaRound {
  std::string stream;  // which gives it noise of its own
  ReplicaSums RarePoint::*sums;
  std::function<std::uint64_t(const RarePoint&)> replicas;
  std::int64_t refinement = 1;
};

Job job_of_round(const Job& plan, const RarePoint& point, const ReplicaRound& round) {
  Job job = job_of_point(plan, point.place, round.stream);
  job.paths = round.replicas(point) * kernel::replica_particles;
  if (job.ensemble) {
    if (round.sums != &RarePoint::pilot) {
      job.ensemble->span = round.refinement * point.span();
      job.ensemble->least_floor = point.pilot.mean(kernel::replica_cell::arrived) /
                                  point.pilot.mean(kernel::replica_cell::spans);
    }
    job.ensemble->key = model::stream_key(
        job.keys[0], fmt::format("resampling {}", point.study.noise_point(point.number())));
  }
  return job;
}

// False if no point wants it.
bool run_round(const Task& task, const runtime::Engine& engine, std::vector<RarePoint>& points,
               const ReplicaRound& round) {
  std::vector<Job> jobs;
  std::vector<RarePoint*> owners;
  std::map<std::size_t, Job> refined;
  for (RarePoint& point : points) {
    if (round.replicas(point) == 0) continue;
    const std::size_t variant = point.variant_index;
    if (round.refinement > 1 && !refined.contains(variant))
      refined[variant] = plan_particles(task.study, point.variant(), round.refinement);
    jobs.push_back(
        job_of_round(round.refinement > 1 ? refined[variant] : task.jobs[variant], point, round));
    owners.push_back(&point);
  }
  if (jobs.empty()) return false;
  engine.reconsider(jobs, task.jobs);
  for (std::size_t i = 0; i < jobs.size(); ++i)
    jobs[i].kernel = task.jobs[owners[i]->variant_index].kernel;
  engine.run(
      jobs,
      [&](std::size_t job, std::size_t /*point*/, const stats::PointSummary& summary) {
        (owners[job]->*round.sums).add(summary.moments);
      },
      runtime::Engine::Audience::Everyone);
  return true;
}

// For the first point that has it. The entries show which others do.
void warn_once_of_each(const std::vector<RarePoint>& points, const Diagnostics& diagnostics) {
  std::map<std::string, std::pair<Diagnostic, std::size_t>> by_code;
  for (const RarePoint& point : points) {
    for (const Diagnostic& warning : point.warnings())
      ++by_code.try_emplace(warning.code, warning, 0).first->second.second;
  }
  for (auto& [code, found] : by_code) {
    auto& [warning, count] = found;
    if (count > 1) warning.message += fmt::format(" This holds at {} points.", count);
    diagnostics.add(warning);
  }
}

std::size_t rare_size(const model::Variant& /*variant*/) { return 20; }

}  // namespace

std::vector<Job> plan_ensembles(const study::Study& study) {
  return plan_variants(study, rare_size, [&](const model::Variant& variant) {
    return plan_particles(study, variant, 1);
  });
}

result::Entries run_ensembles(const Task& task) {
  const study::Study& study = task.study;
  const runtime::Engine& engine = task.engine;
  const RareSettings settings = read_rare_settings(study);
  std::vector<RarePoint> points;
  for (std::size_t variant = 0; variant < study.variants.size(); ++variant) {
    for (std::size_t place = 0; place < study.variants[variant].points.size(); ++place)
      points.push_back({study, settings, variant, place});
  }
  const bool is_shard = engine.runs_a_shard();
  run_round(task, is_shard ? engine.unsaved() : engine, points,
            {"pilot", &RarePoint::pilot, [](const RarePoint& /*point*/) { return 1; }});
  for (int round = 0;
       run_round(task, engine, points,
                 {fmt::format("round {}", round), &RarePoint::sums, &RarePoint::more_replicas}) &&
       !is_shard;
       ++round) {
  }
  if (!is_shard) {
    run_round(task, engine, points,
              {"audit", &RarePoint::finer, &RarePoint::audit_replicas, audit_refinement});
  }
  if (!engine.leads()) return {};

  result::Entries entries(study.sweep.size());
  for (const RarePoint& point : points) entries[point.number()] = point.entry();
  if (is_shard) return entries;
  warn_once_of_each(points, task.diagnostics);
  return entries;
}

}  // namespace stiction::commands
