// Rare events: the time to 5%, the work that is saved, and memory against the replicas.
#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <cmath>

#include "measure.hpp"

namespace stiction::bench {
namespace {

Study ruin() {
  return Study::from_json(R"json({
    "model": {"equations": ["dx = -dt + dW"], "initial": {"x": 1}},
    "time": {"end": 30, "step": 0.01}, "stop": "x <= 0",
    "rare": {"target": "x >= 10", "score": "x"}
  })json");
}

Study kramers() {
  Study study = Study::from_json(example("kramers-escape"));
  return study.set("D", "0.015").set("scheme", "euler").set("time.step", "0.01");
}

Study oscillator() {
  return Study::from_json(R"json({
    "model": {"equations": ["dx = v*dt", "dv = -(7.85^2*x + 0.04*7.85*v)*dt + sqrt(2*pi)*dW"]},
    "time": {"end": 30, "step": 0.02}, "scheme": "heun",
    "rare": {"target": "abs(x) >= 2.4", "score": "x^2 + (v/7.85)^2"}
  })json");
}

double entry_field(const Result& result, const std::string& key) {
  return result.number("/results/0/" + key).value_or(std::nan(""));
}

// `exact` is the scheme's own value.
void rare_event(benchmark::State& state, const char* what, Study (*make)(), double exact) {
  const Study study = make();
  Timed run = timed(Command::Rare, study);
  while (state.KeepRunning()) run = timed(Command::Rare, study);
  Options audited = options();
  audited.audit = true;
  const double with_audit = processor_seconds([&] { rare(study, audited); });
  const bool is_rate = make == kramers;
  const double value = entry_field(run.result, is_rate ? "rate" : "probability");
  const double error = entry_field(run.result, is_rate ? "rate_stderr" : "stderr");
  const double saving = entry_field(run.result, "plain_work") / entry_field(run.result, "work");
  report({what,
          fmt::format(
              "{:.3g} ± {:.1f}% in {:.2f} s, or {:.2f} s with the audit; {:.2g} times fewer steps",
              value, 100 * error / value, run.seconds, with_audit, saving),
          "under 5 s; 1000 times fewer",
          std::abs(value - exact) < 4 * error ? met_if(with_audit < 5 && saving >= 1000)
                                              : Verdict::Wrong});
}
BENCHMARK_CAPTURE(rare_event, ruin, "the gambler's ruin", ruin, 1.19223e-8)->Iterations(1);
BENCHMARK_CAPTURE(rare_event, kramers, "Kramers' escape", kramers, 1.27296e-8)->Iterations(1);
BENCHMARK_CAPTURE(rare_event, oscillator, "Au and Beck's oscillator", oscillator, 8.18e-7)
    ->Iterations(1);

void rare_memory(benchmark::State& state) {
  Study study = ruin();
  study.set("time.end", "0.2").set("rare.max_work", "1");
  const auto peak_with = [&](const char* replicas) {
    forget_peak();
    timed(Command::Rare, study.set("rare.replicas", replicas));
    return peak_megabytes();
  };
  double few = 0;
  double many = 0;
  while (state.KeepRunning()) {
    few = peak_with("32");
    many = peak_with("8192");
  }
  report({"peak memory of rare",
          fmt::format("{:.1f} MB for 32 replicas, {:.1f} MB for 8192", few, many), "no growth",
          met_if(many < few + 2)});
}
BENCHMARK(rare_memory)->Iterations(1);

}  // namespace
}  // namespace stiction::bench
