// What one contact adds to a step.
#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include "measure.hpp"

namespace stiction::bench {
namespace {

void contact_cost(benchmark::State& state) {
  constexpr int steps = 2000;
  const int paths = on_gpu() ? 1 << 21 : 1 << 15;
  Study struck = Study::from_json(example("vibro-impact"));
  struck.set("sweep", "{}").set("e", "0.7").set("paths", std::to_string(paths));
  struck.set("time", fmt::format(R"({{"end": 20, "steps": {}, "outputs": 0}})", steps));
  struck.set("observe", R"({"x": "x"})");
  Study free = struck;
  free.set("model.contacts", "[]");
  const auto [with, without] = least_times(struck, free, [&] { return state.KeepRunning(); });
  report({"a noisy oscillator with one contact",
          fmt::format("{:.3g} ns a path-step, {:.2f} times one without", 1e9 * with / paths / steps,
                      with / without),
          "at most 5", met_if(with <= 5 * without)});
}
BENCHMARK(contact_cost)->Iterations(5)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace stiction::bench
