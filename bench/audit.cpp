// What the audit adds to a run.
#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "measure.hpp"

namespace stiction::bench {
namespace {

double seconds_of(const Study& study, bool is_audited) {
  Options chosen = options();
  chosen.audit = is_audited;
  double integrating = 0;
  const double seconds = processor_seconds(
      [&] { integrating = run(study, chosen).number("/execution/seconds/integrate").value_or(0); });
  return on_gpu() ? integrating : seconds;
}

void audit_of_small_run(benchmark::State& state, const std::string& name) {
  const Study study = Study::from_json(example(name));
  seconds_of(study, true);
  double added = 0;
  while (state.KeepRunning()) added = seconds_of(study, true) - seconds_of(study, false);
  report({fmt::format("the audit of {}", name), fmt::format("{:.2f} s", added), "under 1 s",
          met_if(added < 1)});
}
BENCHMARK_CAPTURE(audit_of_small_run, coulomb, "coulomb-oscillator")->Iterations(1);
BENCHMARK_CAPTURE(audit_of_small_run, sphere, "sphere-walk")->Iterations(1);

void audit_of_long_run(benchmark::State& state, const std::string& name) {
  constexpr double wanted_seconds = 10;
  const double trial_paths = on_gpu() ? 1e6 : 2e4;
  Study study = Study::from_json(example(name));
  study.set("time.steps", "2000").set("paths", fmt::format("{}", trial_paths));
  seconds_of(study, false);
  study.set("paths",
            fmt::format("{}", std::ceil(trial_paths * wanted_seconds / seconds_of(study, false))));
  double share = 0;
  while (state.KeepRunning()) share = seconds_of(study, true) / seconds_of(study, false) - 1;
  report({fmt::format("the audit of {}, on a run of 10 s", name),
          fmt::format("{:.0f}%", 100 * share), "at most 15%", met_if(share <= 0.15)});
}
BENCHMARK_CAPTURE(audit_of_long_run, coulomb, "coulomb-oscillator")->Iterations(1);
BENCHMARK_CAPTURE(audit_of_long_run, sphere, "sphere-walk")->Iterations(1);

}  // namespace
}  // namespace stiction::bench
