// The speed of the Coulomb oscillator of examples/, in double precision.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "comparison.hpp"
#include "measure.hpp"

namespace stiction::bench {
namespace {

// The example's equations, sampled only at the end, as the loop is.
constexpr const char* study = R"({
  "model": {
    "parameters": {"m": 1, "k": 1, "c": 0.1, "alpha": 1, "sigma": 1},
    "equations": ["dx = v*dt", "dv = -(k*x + c*v)/m*dt + sigma/m*dW"],
    "laws": [{"law": "friction", "on": "v", "threshold": "alpha/m"}]
  },
  "time": {"end": 1, "steps": 1, "outputs": 1},
  "observe": {"energy": "m*v^2/2 + k*x^2/2"}
})";

double plain_energy(PlainNoise& noise, int steps) {
  const double h = 1.0 / steps;
  const double root_h = std::sqrt(h);
  double x = 0;
  double v = 0;
  for (int n = 0; n < steps; ++n) {
    const double free = v - (x + 0.1 * v) * h + root_h * noise();
    x += v * h;
    v = free - std::clamp(free, -h, h);
  }
  return (v * v + x * x) / 2;
}

BENCHMARK_CAPTURE(compare, coulomb,
                  Comparison{"Coulomb oscillator, 1024 steps", study, "energy", 1024, plain_energy,
                             20})
    ->Apply(in_rounds);

// Gives the best time for each path-step of the finest grid.
double time_example(benchmark::State& state, Command command, double paths, double steps) {
  Study as_given = Study::from_json(example("coulomb-oscillator"));
  timed(command, as_given.set("paths", "256"));
  paths *= on_gpu() ? 128 : 1;
  as_given.set("paths", fmt::format("{}", paths));
  double best = std::numeric_limits<double>::infinity();
  while (state.KeepRunning()) {
    const double seconds = timed(command, as_given).seconds;
    state.SetIterationTime(seconds);
    best = std::min(best, seconds);
  }
  return state.counters["ns"] = 1e9 * best / (paths * steps);
}

void coulomb_series(benchmark::State& state) {
  const double ns = time_example(state, Command::Run, 262144, 128);
  report(
      {"run of the example, 101 outputs in 128 steps", fmt::format("{:.3g} ns a path-step", ns)});
}
BENCHMARK(coulomb_series)->Apply(in_rounds);

void coulomb_converge(benchmark::State& state) {
  constexpr double finest_steps = 128 << 7;
  const double ns = time_example(state, Command::Converge, 2048, finest_steps);
  report({"converge of the example, 7 levels",
          fmt::format("{:.3g} ns a finest path-step, or {:.3g} s for 100,000 paths", ns,
                      ns * finest_steps * 1e-4)});
}
BENCHMARK(coulomb_converge)->Apply(in_rounds);

}  // namespace
}  // namespace stiction::bench
