// What a run costs besides its steps: compiling, starting, and memory.
#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <limits>

#include "host/support/files.hpp"
#include "host/support/process.hpp"
#include "measure.hpp"

namespace stiction::bench {
namespace {

namespace fs = std::filesystem;

// The best wall time of the whole program on a few paths of the example.
double time_program(benchmark::State& state, const std::string& command, bool is_cached) {
  const TemporaryFolder folder;
  const fs::path study = folder.path() / "study.json";
  const fs::path cache = folder.path() / "cache";
  write_file(study, example("coulomb-oscillator"));
  const auto once = [&] {
    const auto started = std::chrono::steady_clock::now();
    const std::optional<Finished> finished =
        run_program({"env", "STICTION_CACHE=" + cache.string(), program(), command, study,
                     "--no-audit", "--paths", "16", "--backend", on_gpu() ? "cuda" : "cpu"});
    if (!finished || !finished->succeeded) {
      throw MachineError(
          fmt::format("{} failed. {}", program().string(), finished ? finished->output : ""));
    }
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count();
  };
  if (is_cached) once();
  double best = std::numeric_limits<double>::infinity();
  while (state.KeepRunning()) {
    if (!is_cached) fs::remove_all(cache);
    const double seconds = once();
    state.SetIterationTime(seconds);
    best = std::min(best, seconds);
  }
  return best;
}

// The targets are for the CPU. A GPU's driver adds time and memory of its own.
void report_cost(std::string what, double value, double limit, std::string_view unit) {
  Finding finding{std::move(what), fmt::format("{:.3g} {}", value, unit)};
  if (!on_gpu()) {
    finding.target = fmt::format("under {} {}", limit, unit);
    finding.verdict = met_if(value < limit);
  }
  report(finding);
}

void new_model(benchmark::State& state, const std::string& command) {
  report_cost(fmt::format("{} of a new model, compiling included", command),
              time_program(state, command, false), 1.5, "s");
}
BENCHMARK_CAPTURE(new_model, run, "run")
    ->Iterations(2)
    ->UseManualTime()
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(new_model, converge, "converge")
    ->Iterations(2)
    ->UseManualTime()
    ->Unit(benchmark::kMillisecond);

void cached_model(benchmark::State& state) {
  report_cost("run of a cached model", time_program(state, "run", true), 0.1, "s");
}
BENCHMARK(cached_model)->Iterations(5)->UseManualTime()->Unit(benchmark::kMillisecond);

// On every core, as each has its own batch. The peak is this whole process's, so it can only err
// upwards.
void memory(benchmark::State& state) {
  Study study = Study::from_json(example("coulomb-oscillator"));
  study.set("time.steps", "2").set("time.outputs", "1");
  study.set("paths", std::to_string(state.range(0)));
  forget_peak();
  while (state.KeepRunning()) run(study, {.backend = options().backend, .audit = false});
  state.counters["MB"] = peak_megabytes();
  report_cost(fmt::format("peak memory, {:.0e} paths", static_cast<double>(state.range(0))),
              state.counters["MB"], 200, "MB");
}
BENCHMARK(memory)
    ->Arg(100'000)
    ->Arg(10'000'000)
    ->Arg(1'000'000'000)
    ->Iterations(1)
    ->Unit(benchmark::kMillisecond);

void large_sweep(benchmark::State& state) {
  Study study = Study::from_json(example("coulomb-oscillator"));
  study.set("time.steps", "2").set("paths", "1").set("observe", R"({"x": "x"})");
  study.set("sweep.alpha", R"({"from": 0, "to": 1, "count": 1000000})");
  const TemporaryFolder folder;
  forget_peak();
  while (state.KeepRunning())
    run(study, {.backend = options().backend}).save(folder.path() / "a.csv");
  report_cost("peak memory, a sweep of 1e+06 points to CSV", peak_megabytes(), 500, "MB");
}
BENCHMARK(large_sweep)->Iterations(1)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace stiction::bench
