// What "estimate" saves, and what a sensitivity costs.
#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "measure.hpp"

namespace stiction::bench {
namespace {

// The plain run is not the one that the result names, but the cheapest of the same error: its bias
// is 0.5826 sqrt(h), its variance 1 - 2 / pi, and the two share the squared error equally.
void multilevel_saving(benchmark::State& state) {
  constexpr double tolerance = 1e-3;
  constexpr double spitzer = 0.582597;
  const Study study = Study::from_json(example("wall-multilevel"))
                          .set("estimate.tolerance", fmt::format("{}", tolerance));
  while (state.KeepRunning()) {
    const Result result = estimate(study, options());
    const double half = tolerance * tolerance / 2;
    const double plain = spitzer * spitzer / half * (1 - 2 / std::numbers::pi) / half;
    const double work = result.number("/results/0/work").value_or(0);
    const double error = result.number("/results/0/observables/x/mean").value_or(0) -
                         std::sqrt(2 / std::numbers::pi);
    report({"estimate at a wall, to 1e-3",
            fmt::format("{:.2g} steps, {:.0f} times fewer", work, plain / work), "300 times",
            std::abs(error) > 4 * tolerance ? Verdict::Wrong : met_if(plain / work >= 300)});
  }
}
BENCHMARK(multilevel_saving)->Iterations(1)->Unit(benchmark::kMillisecond);

void sensitivity_cost(benchmark::State& state) {
  const auto least_seconds = [](const char* sensitivities) {
    const Study study = Study::from_json(example("friction-sensitivity"))
                            .set("sensitivities", sensitivities)
                            .set("paths", on_gpu() ? "1e7" : "2e4");
    double least = std::numeric_limits<double>::infinity();
    for (int round = 0; round < 4; ++round) {
      least = std::min(least, timed(Command::Run, study).seconds);
    }
    return least;
  };
  while (state.KeepRunning()) {
    const double ratio = least_seconds(R"(["alpha"])") / least_seconds("[]");
    report({"one sensitivity through friction", fmt::format("{:.2f} times a plain run", ratio),
            "at most 2", met_if(ratio <= 2)});
  }
}
BENCHMARK(sensitivity_cost)->Iterations(1)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace stiction::bench
