#include "host/commands/run/audit/differences.hpp"

#include <deque>
#include <map>
#include <mutex>
#include <set>
#include <tuple>

#include "host/commands/run/audit/budget.hpp"
#include "host/commands/run/audit/derivative_trial.hpp"
#include "host/commands/shared/pool_merger.hpp"

namespace stiction::commands {
namespace {

constexpr double stencil_runs = 4;
constexpr std::size_t most_derivative_warnings = 12;
// To choose a spacing for a difference that is needed, where no pilot can be afforded.
constexpr std::uint64_t fewest_trial_paths = 256;

// One difference at one entry of the results. The leader chooses these for all ranks.
struct DifferenceRequest {
  std::uint64_t entry;
  std::uint64_t sensitivity;
  DifferenceStep step;
  Stencil stencil;
  std::uint64_t paths;
};

// The jobs of one round.
class DifferenceRound {
 public:
  DifferenceRound(const study::Study& study, const std::deque<KernelPlan>& kernels,
                  const std::vector<DifferenceRequest>& requests) {
    std::multimap<std::size_t, std::size_t> at_entry;
    for (std::size_t i = 0; i < requests.size(); ++i) at_entry.emplace(requests[i].entry, i);
    for (std::size_t v = 0; v < study.variants.size(); ++v) {
      const model::Variant& variant = study.variants[v];
      using Kind = std::tuple<std::uint64_t, DifferenceStep, std::uint64_t, std::uint64_t, double>;
      std::map<Kind, std::map<std::size_t, std::size_t>> alike;
      for (const std::size_t point : variant.points) {
        const auto [first, last] = at_entry.equal_range(study.sweep.entry_of(point));
        for (auto found = first; found != last; ++found) {
          const DifferenceRequest& own = requests[found->second];
          const auto& value = variant.model.observation.sensitivities[own.sensitivity].value;
          const bool is_swept = value && value->depends_on(expr::on::sweep);
          alike[{own.sensitivity, own.step, own.paths, own.stencil.is_one_sided,
                 is_swept ? 0 : own.stencil.spacing}][point] = found->second;
        }
      }
      for (const auto& kind : alike) add_job(variant, kernels[v], requests, kind.second);
    }
  }

  std::vector<backend::Job> jobs;
  std::vector<DifferenceJob> readers;
  std::vector<std::map<std::size_t, std::size_t>> request_at;  // by job, then point

 private:
  void add_job(const model::Variant& variant, const KernelPlan& kernel,
               const std::vector<DifferenceRequest>& requests,
               const std::map<std::size_t, std::size_t>& by_point) {
    std::vector<std::size_t> points;
    std::vector<Stencil> stencils;
    for (const auto& [point, request] : by_point) {
      points.push_back(point);
      stencils.push_back(requests[request].stencil);
    }
    const DifferenceRequest& first = requests[by_point.begin()->second];
    backend::Job& job = jobs.emplace_back();
    readers.emplace_back(variant, kernel, first.sensitivity, points, stencils, job);
    request_at.push_back(by_point);
    job.paths = first.paths;
    if (first.step.is_final == 0) give_own_noise(job, "differences");
  }
};

// The leader's trials of all derivatives.
class Trials {
 public:
  Trials(const Task& task, const std::deque<KernelPlan>& kernels, result::Entries& entries)
      : study_(task.study) {
    if (!task.engine.leads()) return;
    const std::size_t names = study_.variants[0].model.observation.sensitivities.size();
    const double load = stencil_runs * static_cast<double>(names);
    const std::vector<PilotSize> sizes = pilot_sizes(study_, task.jobs, {load, load});
    for (std::size_t v = 0; v < sizes.size(); ++v) {
      const model::Variant& variant = study_.variants[v];
      choices_.emplace_back(study_, variant, kernels[v]);
      for (const std::size_t point : variant.points) {
        if (study_.sweep.member_of(point) != 0) continue;
        const std::size_t entry = study_.sweep.entry_of(point);
        const bool has_pilot = std::ranges::binary_search(sizes[v].points, point);
        for (std::size_t k = 0; k < variant.model.observation.sensitivities.size(); ++k) {
          DerivativeTrial trial(variant, dynamic_cast<RunEntry&>(*entries[entry]), k,
                                study_.is_audited, has_pilot);
          if (trial.is_idle()) continue;
          all_.emplace(
              std::pair(entry, k),
              Own{std::move(trial), v, point,
                  has_pilot ? sizes[v].paths : std::min(study_.paths, fewest_trial_paths)});
        }
      }
    }
  }

  std::vector<DifferenceRequest> next_requests() {
    std::vector<DifferenceRequest> requests;
    for (auto& [place, own] : all_) {
      while (const std::optional<DifferenceStep> step = own.trial.take_next()) {
        const auto stencil =
            choices_[own.variant].at(own.point, place.second, static_cast<int>(step->level));
        if (!stencil) {
          own.trial.add(*step, {}, 1, 0);
          continue;
        }
        requests.push_back({place.first, place.second, *step, *stencil,
                            step->is_final != 0 ? study_.paths : own.pilot_paths});
      }
    }
    return requests;
  }

  void add(const DifferenceRequest& request, const DifferenceJob& reader,
           const stats::PointSummary& summary) {
    const std::scoped_lock lock(mutex_);
    const auto slope_of = [&](std::size_t observable) {
      return reader.read(observable, request.stencil, summary);
    };
    all_.at({request.entry, request.sensitivity})
        .trial.add(request.step, slope_of, failed_share(summary),
                   std::abs(request.stencil.spacing));
  }

  // For each derivative, at the first point that has it.
  void warn(const Diagnostics& diagnostics) const {
    std::set<std::tuple<std::string, std::string, std::size_t>> given;
    for (const auto& [place, own] : all_) {
      if (!own.trial.has_warnings()) continue;
      for (Diagnostic& warning : own.trial.warnings(study_.where_entry(own.point))) {
        if (given.size() == most_derivative_warnings) return;
        warning.point = place.first;
        if (given.emplace(warning.code, warning.observable, place.second).second)
          diagnostics.add(warning);
      }
    }
  }

 private:
  struct Own {
    DerivativeTrial trial;
    std::size_t variant;
    std::size_t point;
    std::uint64_t pilot_paths;
  };

  const study::Study& study_;
  std::deque<StencilChoice> choices_;
  std::map<std::pair<std::size_t, std::size_t>, Own> all_;  // by entry and sensitivity
  std::mutex mutex_;
};

}  // namespace

void take_differences(const Task& task, result::Entries& entries) {
  const study::Study& study = task.study;
  std::deque<KernelPlan> kernels;
  for (const model::Variant& variant : study.variants)
    kernels.push_back(difference_kernel(study, variant));
  Trials trials(task, kernels, entries);
  // How many rounds there will be is not known, so each takes most of the progress that is left.
  for (double left = 1;; left /= 2) {
    ByteWriter writer;
    writer.list(trials.next_requests());
    const std::string bytes = task.engine.broadcast(std::move(writer.bytes));
    const auto requests = ByteReader(bytes).list<DifferenceRequest>();
    if (requests.empty()) break;

    DifferenceRound round(study, kernels, requests);
    const auto on_entry = [&](std::size_t job, std::size_t point,
                              const stats::PointSummary& summary) {
      trials.add(requests[round.request_at[job].at(point)], round.readers[job], summary);
    };
    std::vector<runtime::OnPoint> pools;
    for (std::size_t i = 0; i < requests.size(); ++i)
      pools.push_back(by_entry(study.sweep, on_entry));
    const runtime::Engine engine = task.engine.for_part(1 - left, 1 - left / 2);
    engine.compile(round.jobs);
    engine.run(round.jobs,
               [&](std::size_t job, std::size_t point, const stats::PointSummary& summary) {
                 pools[round.request_at[job].at(point)](job, point, summary);
               });
  }
  trials.warn(task.diagnostics);
}

}  // namespace stiction::commands
