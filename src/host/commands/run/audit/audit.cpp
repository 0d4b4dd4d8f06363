#include "host/commands/run/audit/audit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "host/checks/numerical_damping.hpp"
#include "host/commands/run/analysis.hpp"
#include "host/commands/run/audit/differences.hpp"
#include "host/commands/run/audit/findings.hpp"
#include "host/commands/run/audit/pilot.hpp"
#include "host/commands/run/audit/stencil.hpp"
#include "host/commands/shared/pool_merger.hpp"

namespace stiction::commands {
namespace {

// Of the progress bar.
constexpr double share_of_run = 0.9;

// By entry: whether all the pilot's grids would be wrong alike.
std::vector<bool> find_unresolved(const Task& task) {
  const study::Study& study = task.study;
  std::vector<bool> unresolved(study.sweep.entries());
  bool has_warned = false;
  for (const model::Variant& variant : study.variants) {
    checks::NumericalDamping damping(variant.model);
    model::PointParameters parameters(study.sweep, variant.model);
    const double step = variant.timing.grid.largest_step() / 4;
    for (const std::size_t point : variant.points) {
      const std::size_t entry = study.sweep.entry_of(point);
      const bool is_damped =
          damping.damps_away(parameters.at(point), variant.timing.grid.start(), step);
      // The study has warned of its forcing.
      if (is_damped || variant.misses_forcing(point)) unresolved[entry] = true;
      if (!is_damped || std::exchange(has_warned, true)) continue;
      task.diagnostics.add(
          {"numerical-damping",
           fmt::format("implicit-euler damps a vibration of the model away{}, even with four times "
                       "the steps. Use a scheme that does not damp, such as \"heun\" or \"baoab\", "
                       "with at least 20 steps in its period.",
                       study.where(point)),
           entry});
    }
  }
  return unresolved;
}

// All grids carry a tangent through friction wrongly, and the study has warned of that.
bool can_be_judged(const model::Variant& variant, const RunEntry& entry, std::size_t observable) {
  const model::Model& model = variant.model;
  return !is_minus_infinity(variant, entry, observable) &&
         !(model.observation.observables[observable].is_exponent &&
           std::ranges::any_of(model.dynamics.laws, &model::Law::can_stick));
}

void judge_curves_and_derived(const model::Variant& variant, std::size_t point,
                              const PilotReport& report, RunEntry& entry, Findings& findings) {
  const bool is_random = variant.model.is_random();
  const bool is_unfair = has_many_failures(entry, report.failed_share);
  const auto doubt = [&](Verdict& verdict) {
    if (is_unfair) verdict = std::max(verdict, Verdict::Unchecked);
  };
  for (std::size_t i = 0; i < entry.curves.size(); ++i) {
    ObservedCurve& curve = entry.curves[i];
    findings.add(variant, point, curve, judge_curve(report.curves[i], is_random, curve));
    doubt(curve.verdict);
  }
  const model::Derivation& derivation = variant.model.observation.derivation;
  for (std::size_t i = 0; i < entry.derived.size(); ++i) {
    Derived& derived = entry.derived[i];
    std::vector<std::optional<Refinement>> used;
    double rounding = 0;
    bool has_heavy_tail = false;
    for (const std::size_t index : derivation.figures[i].statistics) {
      const auto& statistic = derivation.statistics[index];
      const std::size_t second = statistic.second.value_or(statistic.first);
      rounding += std::abs(derived.slopes[used.size()]) *
                  report.observables[statistic.first].rounding *
                  (statistic.second ? report.observables[second].rounding : 1);
      for (const std::size_t own : {statistic.first, second}) {
        has_heavy_tail =
            has_heavy_tail ||
            entry.observables[own].audit.value_or(Audited()).verdict == Verdict::HeavyTailed;
      }
      used.push_back(report.statistics[index]);
    }
    findings.add(variant, point, derived, judge_derived(used, rounding, is_random, derived));
    doubt(derived.audit.verdict);
    if (has_heavy_tail) derived.audit.verdict = Verdict::HeavyTailed;
  }
}

void run_pilots(const Task& task, const runtime::Engine& engine, const OwnMeasures& own,
                result::Entries& entries, Findings& findings) {
  const study::Study& study = task.study;
  std::vector<backend::Job> jobs;
  const std::vector<Pilot> pilots = plan_pilots(study, task.jobs, own.of, jobs);
  if (jobs.empty()) return;
  engine.compile(jobs);
  engine.run(jobs, by_entry(study.sweep, [&](std::size_t job, std::size_t point,
                                             const stats::PointSummary& summary) {
               const std::size_t index = study.sweep.entry_of(point);
               auto& entry = dynamic_cast<RunEntry&>(*entries[index]);
               const PilotReport report = pilots[job].read(point, summary);
               for (std::size_t i = 0; i < entry.observables.size(); ++i) {
                 Observed& observed = entry.observables[i];
                 const Evidence& evidence = report.observables[i];
                 if (!can_be_judged(pilots[job].variant(), entry, i)) continue;
                 if (observed.rate && std::isnan(observed.rate->value))
                   observed.rate = evidence.rate;
                 findings.add(pilots[job].variant(), point, i, judge(entry, evidence, observed));
               }
               judge_curves_and_derived(pilots[job].variant(), point, report, entry, findings);
               findings.mark_judged(index);
               if (own.store != nullptr) own.store(report.own, entry);
             }));
}

// What the run shows by itself, whether or not a pilot could be afforded.
void judge_without_pilot(const study::Study& study, result::Entries& entries, Findings& findings) {
  for (const model::Variant& variant : study.variants) {
    for (const std::size_t point : variant.points) {
      const std::size_t index = study.sweep.entry_of(point);
      auto& entry = dynamic_cast<RunEntry&>(*entries[index]);
      for (std::size_t i = 0; i < entry.observables.size(); ++i) {
        Observed& observed = entry.observables[i];
        if (study.sweep.member_of(point) == 0) {
          if (!findings.is_judged(index))
            findings.add(variant, point, i, judge_tail(entry, observed, 0));
          findings.add_if_censored(point, observed);
        }
        if (findings.is_unresolved(index)) observed.audit = {{}, Verdict::Unconverged};
      }
      if (!findings.is_unresolved(index)) continue;
      for (ObservedCurve& curve : entry.curves) curve.verdict = Verdict::Unconverged;
      for (Derived& derived : entry.derived) derived.audit = {{}, Verdict::Unconverged};
    }
  }
}

}  // namespace

result::Entries run_audited(const Task& task, Summarise summarise, const OwnMeasures& own) {
  const study::Study& study = task.study;
  const bool differentiates = !study.variants[0].model.observation.sensitivities.empty();
  if (task.engine.runs_a_shard() || !(study.is_audited || differentiates))
    return run_observed(task, summarise);

  const double run_end = differentiates ? share_of_run / 2 : share_of_run;
  const double pilot_end = differentiates ? 0.5 : 1;
  result::Entries entries = run_observed(
      {study, task.jobs, task.engine.for_part(0, run_end), task.diagnostics}, summarise);
  Findings findings(study, study.is_audited ? find_unresolved(task) : std::vector<bool>());
  try {
    if (study.is_audited)
      run_pilots(task, task.engine.for_part(run_end, pilot_end), own, entries, findings);
    if (differentiates) {
      take_differences({study, task.jobs, task.engine.for_part(pilot_end, 1), task.diagnostics},
                       entries);
    }
  } catch (const MachineError& error) {
    // The other ranks could not be told to go on.
    if (task.engine.has_ranks()) throw;
    task.diagnostics.warn("not-audited",
                          fmt::format("the result is not audited, because {}", error.what()));
  }
  if (task.engine.leads() && study.is_audited) {
    judge_without_pilot(study, entries, findings);
    task.diagnostics.add_all(findings.warnings());
  }
  task.engine.show_progress(1);
  return entries;
}

std::vector<std::string> audit_kernels(const study::Study& study) {
  std::vector<std::string> sources;
  for (const model::Variant& variant : study.variants) {
    if (study.is_audited) std::ranges::move(pilot_kernels(study, variant), back_inserter(sources));
    if (!variant.model.observation.sensitivities.empty())
      sources.push_back(difference_kernel(study, variant).source().text);
  }
  return sources;
}

}  // namespace stiction::commands
