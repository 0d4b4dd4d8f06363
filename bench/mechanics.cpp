// The speed and the memory of temperature studies.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "comparison.hpp"
#include "measure.hpp"

namespace stiction::bench {
namespace {

// The pendulum of examples/, under the variational scheme.
constexpr const char* pendulum = R"json({
  "model": {
    "type": "mechanical", "parameters": {"c": 0.1, "T": 0.5}, "coordinates": ["angle", "slide"],
    "potential": "1 - cos(angle)", "damping": [["c", "c"], ["c", "c"]], "temperature": "T"},
  "time": {"end": 200, "steps": 1, "burn_in": 100, "outputs": 1}})json";

// It keeps the sums that "temperature" does, but for the drift's, and gives the kinetic
// temperature.
double plain_pendulum(PlainNoise& noise, int steps) {
  const double h = 200.0 / steps;
  const double kick = std::sqrt(2 * 0.1 * 0.5 * h);
  double angle = 0;
  double spin = 0;
  double speed = 0;
  double kinetic = 0;
  double squared_slope = 0;
  double laplacian = 0;
  for (int n = 0; n < steps; ++n) {
    const double slope = std::sin(angle);
    if (2 * n >= steps) {
      kinetic += spin * spin + speed * speed;
      squared_slope += slope * slope;
      laplacian += std::cos(angle);
    }
    const double bath = kick * noise() - 0.1 * h * (spin + speed);
    spin += bath - h * slope;
    speed += bath;
    angle += h * spin;
  }
  benchmark::DoNotOptimize(squared_slope / laplacian);
  return kinetic / steps;
}

BENCHMARK_CAPTURE(compare, pendulum,
                  Comparison{"temperature of the pendulum, 2000 steps", pendulum,
                             "temperature/kinetic", 2000, plain_pendulum, 15, 500,
                             Command::Temperature})
    ->Apply(in_rounds);

Study lattice(int sites, int steps, int paths) {
  Study study = Study::from_json(example("fpu-lattice"));
  study.set("n", std::to_string(sites)).set("paths", std::to_string(paths));
  return study.set("time", fmt::format(R"({{"end": {}, "steps": {}, "burn_in": 0, "outputs": 1}})",
                                       0.05 * steps, steps));
}

// From 8 sites to 128, the cost for each site should not grow.
void lattice_cost(benchmark::State& state) {
  constexpr int steps = 1000;
  const auto sites = static_cast<int>(state.range(0));
  const int paths = (on_gpu() ? 1 << 21 : 1 << 14) / sites;
  timed(Command::Temperature, lattice(sites, 1, 16));
  double best = std::numeric_limits<double>::infinity();
  while (state.KeepRunning()) {
    const double seconds = timed(Command::Temperature, lattice(sites, steps, paths)).seconds;
    state.SetIterationTime(seconds);
    best = std::min(best, seconds - timed(Command::Temperature, lattice(sites, 1, paths)).seconds);
  }
  report({fmt::format("temperature of the lattice, {} sites", sites),
          fmt::format("{:.3g} ns a site-step", 1e9 * best / paths / (steps - 1) / sites)});
}
BENCHMARK(lattice_cost)
    ->Arg(8)
    ->Arg(32)
    ->Arg(128)
    ->Iterations(3)
    ->UseManualTime()
    ->Unit(benchmark::kMillisecond);

// The tables of time are the only thing that could grow with the steps.
void memory_by_steps(benchmark::State& state) {
  const auto steps = static_cast<int>(state.range(0));
  forget_peak();
  while (state.KeepRunning()) temperature(lattice(8, steps, 16), options());
  report({fmt::format("peak memory of the lattice, {:.0e} steps", static_cast<double>(steps)),
          fmt::format("{:.3g} MB", peak_megabytes())});
}
BENCHMARK(memory_by_steps)
    ->Arg(100'000)
    ->Arg(3'000'000)
    ->Iterations(1)
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace stiction::bench
