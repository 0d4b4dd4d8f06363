#include "host/commands/shared/points.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <mutex>

#include "host/commands/shared/failures.hpp"
#include "host/commands/shared/jobs.hpp"
#include "host/commands/shared/pool_merger.hpp"

namespace stiction::commands {
namespace {

bool has_overflowed(const kernel::Moments& moments) {
  return moments.count > 1 && std::isfinite(moments.mean) && !std::isfinite(moments.comoment);
}

// The failed paths of a whole study, and the first of them.
struct FailedPaths {
  std::uint64_t count = 0;
  std::size_t job = 0;
  std::size_t point = 0;
  std::uint64_t path = 0;

  void add(std::size_t in_job, std::size_t at_point, const kernel::Moments& failed) {
    if (count == 0 || at_point < point) {
      job = in_job;
      point = at_point;
      path = static_cast<std::uint64_t>(failed.least);
    }
    count += static_cast<std::uint64_t>(failed.count);
  }
};

void warn_of_failures(const Task& task, const FailedPaths& failed, const std::string& label) {
  std::size_t points = 0;
  for (const backend::Job& job : task.jobs) points += job.points.size();
  const model::Sweep& sweep = task.study.sweep;
  task.diagnostics.add(
      {"failed-paths",
       fmt::format(
           "{} of {} paths failed and are left out of every statistic, which may bias it.{} {}",
           failed.count, task.study.paths * points,
           label.empty() ? "" : fmt::format(" The first point with failures is {}.", label),
           explain_failure(task.engine, task.study.variants[failed.job], task.jobs[failed.job],
                           failed.point, failed.path)),
       sweep.entry_of(failed.point / (points / sweep.size()))});
}

// Over all surviving paths, and in a convergence study over all grids. There a level's count is
// known as its difference from the count that it is compared with.
std::int64_t count_fallbacks(const model::Variant& variant, const stats::PointSummary& summary) {
  const auto total = [&](std::size_t statistic) {
    return std::llround(summary.moments[statistic].mean * summary.moments[statistic].count);
  };
  if (!variant.convergence) {
    return total(run_layout(variant).at_end(variant.model.observation.observables.size() - 1));
  }
  const LadderLayout layout = ladder_layout(*variant.convergence);
  std::int64_t other = total(LadderLayout::finest(layout.observables - 1));
  std::int64_t sum = other;
  for (std::size_t level = layout.levels; level-- > 0;) {
    const std::int64_t own = other + total(layout.at(layout.quantities() - 1, level));
    if (variant.convergence->against == model::Convergence::Against::TwiceTheSteps) other = own;
    sum += own;
  }
  return sum;
}

void warn_of_fallbacks(const Task& task, const result::Entries& entries) {
  const model::Model& model = task.study.variants[0].model;
  double largest = 0;
  std::size_t worst = 0;
  for (const model::Variant& variant : task.study.variants) {
    const auto steps = static_cast<double>(variant.timing.grid.steps());
    for (const std::size_t point : variant.points) {
      const std::size_t index = task.study.sweep.entry_of(point);
      const result::Entry& entry = *entries[index];
      // At most: a path that has stopped is counted as one step.
      const double share = static_cast<double>(entry.fallbacks.value_or(0)) /
                           (static_cast<double>(entry.paths - entry.stopped) * steps +
                            static_cast<double>(entry.stopped));
      if (share > largest) {
        largest = share;
        worst = index;
      }
    }
  }
  if (largest <= tolerated_fallbacks(model)) return;
  task.diagnostics.add({"fallbacks",
                        fmt::format("up to {:.3g}% of the steps {}", 100 * std::min(largest, 1.0),
                                    fallback_advice(model)),
                        worst});
}

std::unique_ptr<result::Entry> counted_entry(const Ensemble& ensemble, Summarise summarise) {
  std::unique_ptr<result::Entry> entry = summarise(ensemble);
  const stats::PointSummary& summary = ensemble.summary;
  entry->paths = static_cast<std::int64_t>(summary.paths);
  entry->failed = std::llround(summary.moments[failures].count);
  entry->stopped = std::llround(summary.moments[stops].count);
  if (ensemble.variant.model.counts_fallbacks())
    entry->fallbacks = count_fallbacks(ensemble.variant, summary);
  return entry;
}

}  // namespace

void run_points(const Task& task, const runtime::OnPoint& on_point,
                const std::function<std::string(std::size_t point)>& label) {
  std::mutex mutex;
  FailedPaths failed;
  std::atomic<bool> overflowed = false;
  task.engine.run(task.jobs,
                  [&](std::size_t job, std::size_t point, const stats::PointSummary& summary) {
                    if (summary.moments[failures].count > 0) {
                      const std::scoped_lock lock(mutex);
                      failed.add(job, point, summary.moments[failures]);
                    }
                    if (std::any_of(summary.moments.begin(), summary.moments.end(), has_overflowed))
                      overflowed = true;
                    on_point(job, point, summary);
                  });
  if (failed.count > 0) warn_of_failures(task, failed, label(failed.point));
  if (overflowed) {
    task.diagnostics.warn("overflow",
                          "some values are so large that their variance overflows. The step is "
                          "probably unstable: take smaller steps.");
  }
}

result::Entries run_entries(const Task& task, Summarise summarise) {
  const study::Study& study = task.study;
  result::Entries entries(study.sweep.entries());
  const runtime::OnPoint on_point = by_entry(
      study.sweep, [&](std::size_t job, std::size_t point, const stats::PointSummary& summary) {
        entries[study.sweep.entry_of(point)] =
            counted_entry({study, study.variants[job], point, summary}, summarise);
      });
  run_points(task, on_point, [&](std::size_t point) { return study.sweep.label(point); });
  if (!task.engine.leads()) return {};
  warn_of_fallbacks(task, entries);
  return entries;
}

}  // namespace stiction::commands
