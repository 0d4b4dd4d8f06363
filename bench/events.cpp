// What an event or a curve adds to the Coulomb oscillator.
#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include "measure.hpp"

namespace stiction::bench {
namespace {

void cost_of(benchmark::State& state, const char* what, const char* key, const char* value,
             double most) {
  Study plain = Study::from_json(example("coulomb-oscillator"));
  plain.set("time", R"({"end": 40, "steps": 4000, "outputs": 0})");
  plain.set("paths", on_gpu() ? "2097152" : "32768");
  Study changed = plain;
  changed.set(key, value);
  const auto [with, without] = least_times(changed, plain, [&] { return state.KeepRunning(); });
  report({fmt::format("the Coulomb oscillator with {}", what),
          fmt::format("{:.2f} times the cost without", with / without),
          fmt::format("at most {}", most), met_if(with <= most * without)});
}
BENCHMARK_CAPTURE(cost_of, event, "an event once in 100 steps", "model.events",
                  R"json([{"rate": 1, "set": {"v": "v + normal(0, 1)"}}])json", 1.5)
    ->Iterations(5);
BENCHMARK_CAPTURE(cost_of, short_lags, "50 lags, one at each step", "observe.c",
                  R"({"correlation": "v", "lags": {"from": 0, "to": 0.49, "count": 50}})", 3)
    ->Iterations(5);
BENCHMARK_CAPTURE(cost_of, long_lags, "50 lags, 10 steps apart", "observe.c",
                  R"({"correlation": "v", "lags": {"from": 0, "to": 4.9, "count": 50}})", 3)
    ->Iterations(5);
BENCHMARK_CAPTURE(cost_of, density, "a density of 100 bins", "observe.p",
                  R"({"density": "v", "range": [-3, 3], "bins": 100})", 3)
    ->Iterations(5);

}  // namespace
}  // namespace stiction::bench
