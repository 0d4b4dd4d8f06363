// The speed of Prandtl's model under generated ground motion, and under many scaled records.
#include <fmt/core.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <limits>
#include <numbers>
#include <string>
#include <vector>

#include "comparison.hpp"
#include "host/support/files.hpp"
#include "measure.hpp"

namespace stiction::bench {
namespace {

constexpr const char* shaken = R"json({
  "model": {
    "type": "prandtl",
    "parameters": {"scale": 1},
    "inputs": {"ground": {"filter": "kanai-tajimi", "S0": 0.01, "omega": 15, "zeta": 0.6}},
    "damping": 0.5,
    "elements": [{"stiffness": 5, "threshold": "0.05*i for i in 1..5"}],
    "force": "-scale*ground"
  },
  "time": {"end": 4, "steps": 4096, "outputs": 1},
  "observe": {"peak": {"max": "abs(x)"}}
})json";

constexpr double duration = 4;
constexpr int time_steps = 4096;

// Kanai and Tajimi's filter, from its stationary law.
class PlainGround {
 public:
  PlainGround(PlainNoise& noise, double h) : noise_(noise), h_(h) {
    const double rate_variance = intensity / (4 * zeta * omega);
    const double variance = rate_variance / (omega * omega);
    z_ = std::sqrt(variance) * noise();
    rate_ = std::sqrt(rate_variance) * noise();

    const double damped = omega * std::sqrt(1 - zeta * zeta);
    const double cosine = std::exp(-zeta * omega * h) * std::cos(damped * h);
    const double sine = std::exp(-zeta * omega * h) * std::sin(damped * h) / damped;
    flow_ = {cosine + zeta * omega * sine, sine, -omega * omega * sine,
             cosine - zeta * omega * sine};
    const auto [a, b, c, d] = flow_;
    root_[0] = std::sqrt(variance - a * a * variance - b * b * rate_variance);
    root_[1] = -(a * c * variance + b * d * rate_variance) / root_[0];
    root_[2] =
        std::sqrt(rate_variance - c * c * variance - d * d * rate_variance - root_[1] * root_[1]);
  }

  [[nodiscard]] double acceleration() const {
    return omega * omega * z_ + 2 * zeta * omega * rate_;
  }

  // As stiction does it, with two Gaussians.
  void advance_exactly() {
    const double first = noise_();
    const double z = flow_[0] * z_ + flow_[1] * rate_ + root_[0] * first;
    rate_ = flow_[2] * z_ + flow_[3] * rate_ + root_[1] * first + root_[2] * noise_();
    z_ = z;
  }

  // With one Gaussian, and a variance that is right only for short steps.
  void advance_by_euler() {
    rate_ += kick_ * noise_() - h_ * acceleration();
    z_ += h_ * rate_;
  }

 private:
  static constexpr double omega = 15;
  static constexpr double zeta = 0.6;
  static constexpr double intensity = 2 * std::numbers::pi * 0.01;

  PlainNoise& noise_;
  double h_;
  double kick_ = std::sqrt(intensity * h_);
  double z_ = 0;
  double rate_ = 0;
  std::array<double, 4> flow_{};
  std::array<double, 3> root_{};
};

template <void (PlainGround::*Advance)()>
double plain_peak(PlainNoise& noise, int steps) {
  constexpr std::array reach{0.01, 0.02, 0.03, 0.04, 0.05};
  const double h = duration / steps;
  PlainGround ground(noise, h);
  std::array<double, reach.size()> u{};
  double x = 0;
  double v = 0;
  double peak = 0;
  for (int n = 0; n < steps; ++n) {
    double restoring = 0.5 * v;
    for (std::size_t i = 0; i < u.size(); ++i) {
      restoring += 5 * u[i];
      u[i] = std::min(std::max(u[i] + h * v, -reach[i]), reach[i]);
    }
    x += h * v;
    v -= h * (ground.acceleration() + restoring);
    (ground.*Advance)();
    peak = std::max(peak, std::abs(x));
  }
  return peak;
}

BENCHMARK_CAPTURE(compare, prandtl_kanai_tajimi,
                  Comparison{"Prandtl, 5 elements, Kanai-Tajimi noise", shaken, "peak", time_steps,
                             plain_peak<&PlainGround::advance_exactly>, 15, 200})
    ->Apply(in_rounds);
BENCHMARK_CAPTURE(compare, prandtl_kanai_tajimi_euler_filter,
                  Comparison{"Prandtl, against a filter by Euler's scheme", shaken, "peak",
                             time_steps, plain_peak<&PlainGround::advance_by_euler>, 0, 100})
    ->Apply(in_rounds);

constexpr int record_count = 40;
constexpr int scale_count = 250;

// Each is 20 s long, with 100 samples a second. Gives their names as JSON.
std::string write_records(const std::filesystem::path& folder) {
  PlainNoise noise;
  std::vector<std::string> names;
  for (int record = 0; record < record_count; ++record) {
    PlainGround ground(noise, 0.01);
    std::string table = "t,acceleration\n";
    for (int sample = 0; sample <= 2000; ++sample, ground.advance_exactly()) {
      table += fmt::format("{:.2f},{:.6e}\n", 0.01 * sample, ground.acceleration());
    }
    const std::filesystem::path file = folder / fmt::format("record{}.csv", record);
    write_file(file, table);
    names.push_back(fmt::format("{:?}", file.string()));
  }
  return fmt::format("[{}]", fmt::join(names, ", "));
}

// Both sides have 10^4 paths, and the time of the records includes reading them.
void scaled_records(benchmark::State& state) {
  const TemporaryFolder folder;
  Study ensemble = Study::from_json(shaken);
  ensemble.set("time.end", "20").set("time.steps", "5000");
  Study records = ensemble;
  ensemble.set("paths", std::to_string(record_count * scale_count));
  records.set("model.inputs.ground", fmt::format(R"({{"file": {}}})", write_records(folder.path())))
      .set("sweep.scale", fmt::format(R"({{"from": 0.01, "to": 2.5, "count": {}}})", scale_count));
  timed(Command::Run, ensemble);
  timed(Command::Run, records);

  double ensemble_seconds = std::numeric_limits<double>::infinity();
  double record_seconds = ensemble_seconds;
  while (state.KeepRunning()) {
    ensemble_seconds = std::min(ensemble_seconds, timed(Command::Run, ensemble).seconds);
    const double seconds = timed(Command::Run, records).seconds;
    state.SetIterationTime(seconds);
    record_seconds = std::min(record_seconds, seconds);
  }
  const double ratio = ensemble_seconds / record_seconds;
  state.counters["ratio"] = ratio;
  report({fmt::format("{} records at {} scales, one path each", record_count, scale_count),
          fmt::format("{:.2f} times the rate of one ensemble: {:.3g} against {:.3g} s", ratio,
                      record_seconds, ensemble_seconds),
          "at least 0.5", met_if(ratio >= 0.5)});
}
BENCHMARK(scaled_records)->Iterations(3)->UseManualTime()->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace stiction::bench
