// The piecewise-linear response spectrum, against closed forms and a plain integration.
#include "host/records/response_spectrum.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "support/samples.hpp"

namespace stiction::test {
namespace {

constexpr double pi = std::numbers::pi;

double displacement(const Values& times, const Values& ground, double period, double damping) {
  const double omega = 2 * pi / period;
  return records::pseudo_accelerations(times, ground, {{period}, damping})[0] / (omega * omega);
}

Values evenly(int intervals, double end) {
  Values times;
  for (int i = 0; i <= intervals; ++i) times.push_back(end * i / intervals);
  return times;
}

double by_runge_kutta(const Values& times, const Values& ground, double period, double damping) {
  constexpr int substeps = 200;
  const double omega = 2 * pi / period;
  double x = 0;
  double v = 0;
  double peak = 0;
  for (std::size_t i = 1; i < times.size(); ++i) {
    const double h = (times[i] - times[i - 1]) / substeps;
    for (int step = 0; step < substeps; ++step) {
      std::array<double, 2> slope{};
      std::array<double, 2> sum{};
      for (const auto& [at, weight] : {std::array{0.0, 1.0}, {0.5, 2.0}, {0.5, 2.0}, {1.0, 1.0}}) {
        const double load = ground[i - 1] + (ground[i] - ground[i - 1]) * (step + at) / substeps;
        const double stage_x = x + at * h * slope[0];
        const double stage_v = v + at * h * slope[1];
        slope = {stage_v, -load - 2 * damping * omega * stage_v - omega * omega * stage_x};
        sum = {sum[0] + weight * slope[0], sum[1] + weight * slope[1]};
      }
      x += h * sum[0] / 6;
      v += h * sum[1] / 6;
    }
    peak = std::max(peak, std::abs(x));
  }
  return peak;
}

TEST(ResponseSpectrum, AStepOvershootsAsItsClosedFormSays) {
  for (const double damping : {0.0, 0.05, 0.7}) {
    const double omega = 2 * pi / 0.8;
    const double root = std::sqrt(1 - damping * damping);
    const double expected = 2.5 * (1 + std::exp(-pi * damping / root)) / (omega * omega);
    for (const int intervals : {1, 3, 4, 1000}) {
      const Values times = evenly(intervals, pi / (omega * root));
      EXPECT_NEAR(displacement(times, Values(times.size(), 2.5), 0.8, damping) / expected, 1,
                  1e-12);
    }
  }
}

TEST(ResponseSpectrum, AgreesWithRungeKuttaAtUnevenTimes) {
  Random random(5);
  Values times{3};
  Values ground{0.4};
  for (int i = 0; i < 60; ++i) {
    times.push_back(times.back() + random.between(0.002, 0.05));
    ground.push_back(random.between(-3, 3));
  }
  for (const double period : {0.06, 0.2, 1.7, 300.0}) {
    for (const double damping : {0.0, 0.03, 0.999999}) {
      EXPECT_NEAR(displacement(times, ground, period, damping) /
                      by_runge_kutta(times, ground, period, damping),
                  1, 1e-6);
    }
  }
}

// A very soft oscillator stays where it was while the ground moves, and a very stiff one follows.
TEST(ResponseSpectrum, ReachesBothLimits) {
  const Values times = evenly(2000, 2);
  Values ground;
  for (const double t : times) ground.push_back(1.5 * t);
  EXPECT_NEAR(displacement(times, ground, 1e12, 0.05), 1.5 * 8 / 6, 1e-11);
  EXPECT_NEAR(records::pseudo_accelerations(times, ground, {{1e-12}, 0.05})[0], 3, 1e-11);
}

}  // namespace
}  // namespace stiction::test
