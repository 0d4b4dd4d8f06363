#include "comparison.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "host/jit/cpu_target.hpp"
#include "measure.hpp"

namespace stiction::bench {
namespace {

constexpr int rounds = 7;
constexpr double allowed_errors = 4;

struct Sums {
  double count = 0;
  double values = 0;
  double squares = 0;

  void add(double value) {
    count += 1;
    values += value;
    squares += value * value;
  }
  [[nodiscard]] double mean() const { return values / count; }
  [[nodiscard]] double error() const {
    return std::sqrt((squares / count - mean() * mean()) / (count - 1));
  }
};

void report_ratio(const Comparison& comparison, double plain_ns, double own_ns) {
  const double ratio = plain_ns / own_ns;
  Finding finding{comparison.title,
                  fmt::format("{:.1f} times the scalar loop: {:.3g} against {:.3g} ns a path-step",
                              ratio, own_ns, plain_ns)};
  if (comparison.target > 0 && !on_gpu()) {
    const jit::CpuTarget& simd = jit::chosen_cpu_target();
    const double target = comparison.target * simd.vector_bytes / 64;
    finding.target = fmt::format("at least {} for {}", target, simd.name);
    finding.verdict = met_if(ratio >= target);
  }
  report(finding);
}

void report_means(const std::string& observable, const Sums& plain, const Result& result) {
  const bool is_path = observable.find('/') != std::string::npos;
  const auto figure = [&](const char* name) {
    return result
        .number(fmt::format("/results/0/{}{}/{}", is_path ? "" : "observables/", observable, name))
        .value_or(std::nan(""));
  };
  const double errors =
      std::abs(figure("mean") - plain.mean()) / std::hypot(figure("stderr"), plain.error());
  report({fmt::format("  mean of {}", observable),
          fmt::format("{:.4g} against {:.4g}, {:.1f} standard errors apart", figure("mean"),
                      plain.mean(), errors),
          fmt::format("at most {}", allowed_errors),
          errors <= allowed_errors ? Verdict::Met : Verdict::Wrong});
}

}  // namespace

void compare(benchmark::State& state, const Comparison& comparison) {
  const std::int64_t paths = std::int64_t{comparison.plain_paths} * (on_gpu() ? 8192 : 32);
  Study study = Study::from_json(comparison.study);
  study.set("time.steps", std::to_string(comparison.steps)).set("paths", std::to_string(paths));
  const Result compiled = timed(comparison.command, study).result;

  PlainNoise noise;
  Sums sums;
  double plain_seconds = std::numeric_limits<double>::infinity();
  double own_seconds = plain_seconds;
  while (state.KeepRunning()) {
    const double looped = processor_seconds([&] {
      for (int path = 0; path < comparison.plain_paths; ++path) {
        sums.add(comparison.plain_path(noise, comparison.steps));
      }
    });
    const double seconds = timed(comparison.command, study).seconds;
    state.SetIterationTime(seconds);
    plain_seconds = std::min(plain_seconds, looped);
    own_seconds = std::min(own_seconds, seconds);
  }
  const double plain_ns = 1e9 * plain_seconds / comparison.plain_paths / comparison.steps;
  const double own_ns = 1e9 * own_seconds / static_cast<double>(paths) / comparison.steps;
  state.counters["ratio"] = plain_ns / own_ns;
  report_ratio(comparison, plain_ns, own_ns);
  report_means(comparison.observable, sums, compiled);
}

void in_rounds(benchmark::internal::Benchmark* benchmark) {
  benchmark->Iterations(rounds)->UseManualTime()->Unit(benchmark::kMillisecond);
}

}  // namespace stiction::bench
