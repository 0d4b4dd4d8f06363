// The speed of the Coulomb oscillator of examples/, in double precision.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "comparison.hpp"
#include "host/backend/cpu.hpp"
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

Study end_only(std::int64_t paths, int steps) {
  Study made = Study::from_json(study);
  return made.set("paths", std::to_string(paths)).set("time.steps", std::to_string(steps));
}

double integration_seconds(const Result& result) {
  return result.number("/execution/seconds/integrate").value_or(0);
}

// The two take turns, and each one's best round counts.
std::array<double, 2> best_of(benchmark::State& state, const std::function<double()>& first,
                              const std::function<double()>& second) {
  std::array<double, 2> best{first(), second()};
  while (state.KeepRunning()) {
    best = {std::min(best[0], first()), std::min(best[1], second())};
    state.SetIterationTime(best[0] + best[1]);
  }
  return best;
}

// The cost of `changed` over that of `plain`.
void report_cost_ratio(benchmark::State& state, const std::string& what, const Study& changed,
                       const Study& plain, double limit) {
  const auto [own, other] = best_of(
      state, [&] { return timed(Command::Run, changed).seconds; },
      [&] { return timed(Command::Run, plain).seconds; });
  report({what, fmt::format("{:.2f} times the cost", own / other), fmt::format("at most {}", limit),
          met_if(own / other <= limit)});
}

std::int64_t enough_paths() { return on_gpu() ? 1 << 22 : 1 << 15; }

void coulomb_single(benchmark::State& state) {
  const Study plain = end_only(enough_paths(), 1000);
  report_cost_ratio(state, "single precision against double",
                    Study(plain).set("precision", "single"), plain, 1);
}
BENCHMARK(coulomb_single)->Apply(in_rounds);

void coulomb_outputs(benchmark::State& state) {
  Study plain = Study::from_json(example("coulomb-oscillator"));
  plain.set("paths", std::to_string(enough_paths())).set("time.steps", "1000");
  report_cost_ratio(state, "100 outputs in 1000 steps against none", plain,
                    Study(plain).set("time.outputs", "0"), 1.3);
}
BENCHMARK(coulomb_outputs)->Apply(in_rounds);

void coulomb_one_path_cpu_only(benchmark::State& state) {
  constexpr int steps = 100'000'000;
  PlainNoise noise;
  const auto [own, plain] = best_of(
      state, [] { return timed(Command::Run, end_only(1, steps)).seconds; },
      [&] {
        return processor_seconds([&] { benchmark::DoNotOptimize(plain_energy(noise, steps)); });
      });
  report({"one path of 10⁸ steps",
          fmt::format("{:.2f} times the scalar loop: {:.3g} against {:.3g} ns a step", plain / own,
                      1e9 * own / steps, 1e9 * plain / steps),
          "at least 1", met_if(own <= plain)});
}
BENCHMARK(coulomb_one_path_cpu_only)->Iterations(1)->UseManualTime()->Unit(benchmark::kMillisecond);

// By the wall clock, so a busy machine spoils it.
void coulomb_cores_cpu_only(benchmark::State& state) {
  if (backend::available_cores() < 2) return state.SkipWithError("needs two cores");
  const auto on = [](unsigned threads) {
    return integration_seconds(run(end_only(100'000, 1000),
                                   {.backend = Backend::Cpu, .threads = threads, .audit = false}));
  };
  const auto [one, two] = best_of(
      state, [&] { return on(1); }, [&] { return on(2); });
  report({"two cores against one", fmt::format("{:.2f} times the rate", one / two), "at least 1.9",
          met_if(one / two >= 1.9)});
}
BENCHMARK(coulomb_cores_cpu_only)->Apply(in_rounds);

// Each size is repeated for about as long, so that the machine's moods weigh on them alike.
void coulomb_flatness(benchmark::State& state) {
  constexpr int steps = 24;
  std::vector<double> costs;
  while (state.KeepRunning()) {
    for (const std::int64_t paths : {100'000, 1'000'000, 10'000'000, 100'000'000}) {
      const std::int64_t repeats = std::max<std::int64_t>(10'000'000 / paths, 1);
      double seconds = 0;
      for (std::int64_t i = 0; i < repeats; ++i) {
        seconds += integration_seconds(run(end_only(paths, steps), options()));
      }
      costs.push_back(1e9 * seconds / static_cast<double>(repeats * paths * steps));
    }
  }
  const auto [least, most] = std::minmax_element(costs.begin(), costs.end());
  report({fmt::format("10⁵, 10⁶, 10⁷ and 10⁸ paths of {} steps", steps),
          fmt::format("{:.3g} ns a path-step", fmt::join(costs, ", ")),
          on_gpu() ? "" : "within 10%", met_if(*most <= 1.1 * *least)});
}
BENCHMARK(coulomb_flatness)->Iterations(1)->Unit(benchmark::kMillisecond);

// A sweep's points share their noise by default, which is then drawn once for several.
void coulomb_sweep(benchmark::State& state) {
  Study shared = end_only(4, 1000);
  shared.set("sweep", R"({"alpha": {"from": 0.1, "to": 2, "count": 100},
                          "sigma": {"from": 0.5, "to": 2, "count": 100}})");
  shared.set("time.outputs", "0");
  const Study independent = Study(shared).set("noise", "independent");
  const auto [own, other] = best_of(
      state, [&] { return timed(Command::Run, shared).seconds; },
      [&] { return timed(Command::Run, independent).seconds; });
  report({"a sweep of 4 paths a point: shared noise against independent",
          fmt::format("{:.2f} times the cost", own / other)});
}
BENCHMARK(coulomb_sweep)->Apply(in_rounds);

void report_for_h100(const std::string& what, const std::string& measured,
                     const std::string& target, bool is_met) {
  report({what, measured, target + " on an H100", on_gpu() ? met_if(is_met) : Verdict::None});
}

// On a CPU it runs only when it is named, and then small, to rehearse the GPU bundle.
void coulomb_gpu_only(benchmark::State& state) {
  constexpr int steps = 4096;
  const std::int64_t paths = on_gpu() ? 1 << 24 : 1 << 12;
  const Study gaussian = end_only(paths, steps);
  const Study matched = Study(gaussian).set("increments", "matched");
  Study levels = Study::from_json(example("coulomb-oscillator"));
  if (!on_gpu()) levels.set("paths", "1000");

  const auto converging = [&] { return timed(Command::Converge, levels).seconds; };
  double with_levels = converging();
  const auto [with_gaussian, with_matched] = best_of(
      state, [&] { return timed(Command::Run, gaussian).seconds; },
      [&] {
        with_levels = std::min(with_levels, converging());
        return timed(Command::Run, matched).seconds;
      });
  const auto report_rate = [&](const std::string& what, double seconds, double target) {
    const double rate = static_cast<double>(paths * steps) / seconds;
    report_for_h100(what, fmt::format("{:.3g} path-steps/s", rate),
                    fmt::format("at least {:.0e}", target), rate >= target);
  };
  report_rate("Coulomb oscillator", with_gaussian, 4e11);
  report_rate("the same with matched increments", with_matched, 7e11);
  report_for_h100(on_gpu() ? "its seven levels of 10⁵ paths" : "its seven levels of 1000 paths",
                  fmt::format("{:.3g} ms", 1e3 * with_levels), "at most 30 ms",
                  with_levels <= 0.03);
}
BENCHMARK(coulomb_gpu_only)->Apply(in_rounds);

}  // namespace
}  // namespace stiction::bench
