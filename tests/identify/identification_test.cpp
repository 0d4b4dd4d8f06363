// Identification of loops that plain code makes from known parameters.
#include "host/identify/identification.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "host/identify/smoothing.hpp"
#include "support/samples.hpp"

namespace stiction::test {
namespace {

using identification::ForceLaw;
using identification::Identified;

double gaussian(Random& random) {
  const double radius = std::sqrt(-2 * std::log(1 - random.between(0, 1)));
  return radius * std::cos(random.between(0, 2 * std::numbers::pi));
}

MeasuredLoop with_noise(MeasuredLoop loop, double share, Random random = Random(8)) {
  for (Values* signal : {&loop.x, &loop.v, &loop.force}) {
    const double size = signal->empty() ? 0 : share * std::sqrt(variance_of(*signal));
    for (double& value : *signal) value += size * gaussian(random);
  }
  return loop;
}

Identified identified(const MeasuredLoop& loop) {
  return identification::fit_loop(loop, [] {});
}

// Bernardin's test (3.72): five elements, a cubic spring and a dashpot, shaken by white noise.
MeasuredLoop bernardin(std::uint64_t seed) {
  constexpr double h = 1e-4;
  Random random(seed);
  MeasuredLoop loop;
  double x = 0;
  double v = 0;
  std::array<double, 5> u{};
  for (int step = 0; step < 200'000; ++step) {
    const double force = x * x * x + 0.5 * v + u[0] + u[1] + u[2] + u[3] + u[4];
    if (step % 20 == 0) {
      loop.t.push_back(step * h);
      loop.x.push_back(x);
      loop.v.push_back(v);
      loop.force.push_back(force);
    }
    double slip = 0;
    for (double& stretch : u) {
      slip += 0.2;
      stretch = std::clamp(stretch + h * v, -slip, slip);
    }
    x += h * v;
    v += -h * force + 3 * std::sqrt(h) * gaussian(random);
  }
  return loop;
}

const ForceLaw specimen{0.4, 0.2, 0, 0, {{3, 0.1}, {1.5, 0.45}, {0.7, 1.1}}};

// Cycles that grow to an amplitude of 2, of which the first `skipped` samples are not recorded.
MeasuredLoop cyclic_test(const ForceLaw& law, int samples, int cycles = 10, int skipped = 0) {
  MeasuredLoop loop;
  Values u(law.elements.size());
  double previous = 0;
  for (int i = 0; i < samples; ++i) {
    const double t = 10.0 * i / samples;
    const double omega = 0.2 * std::numbers::pi * cycles;
    const double x = 0.2 * t * std::sin(omega * t);
    const double v = 0.2 * (std::sin(omega * t) + omega * t * std::cos(omega * t));
    double force = law.stiffness * x + law.cubic * x * x * x + law.damping * v + law.offset;
    for (std::size_t j = 0; j < u.size(); ++j) {
      u[j] = std::clamp(u[j] + x - previous, -law.elements[j].slip, law.elements[j].slip);
      force += law.elements[j].stiffness * u[j];
    }
    previous = x;
    if (i < skipped) continue;
    loop.x.push_back(x);
    loop.force.push_back(force);
    if (law.damping > 0) loop.t.push_back(t);
  }
  return loop;
}

// The elements agree to the share `tolerance`, and the other terms to that much.
void expect_law(const ForceLaw& found, const ForceLaw& law, double tolerance) {
  EXPECT_NEAR(found.stiffness, law.stiffness, tolerance);
  EXPECT_NEAR(found.cubic, law.cubic, tolerance);
  EXPECT_NEAR(found.damping, law.damping, tolerance);
  EXPECT_NEAR(found.offset, law.offset, tolerance);
  ASSERT_EQ(found.elements.size(), law.elements.size());
  for (std::size_t i = 0; i < law.elements.size(); ++i) {
    EXPECT_NEAR(found.elements[i].stiffness / law.elements[i].stiffness, 1, tolerance);
    EXPECT_NEAR(found.elements[i].slip / law.elements[i].slip, 1, tolerance);
  }
}

TEST(Identification, BeatsBernardinWithOnePercentOfNoise) {
  for (const std::uint64_t seed : {1, 2, 3}) {
    MeasuredLoop loop = with_noise(bernardin(seed), 0.01, Random(100 + seed));
    for (const char* velocity : {"measured", "derived"}) {
      const ForceLaw law = identified(loop).law;
      EXPECT_EQ(law.elements.size(), 5U) << velocity;
      EXPECT_NEAR(law.cubic, 1, 0.003) << velocity;
      EXPECT_NEAR(law.damping, 0.5, 0.004) << velocity;
      loop.v.clear();
    }
  }
}

TEST(Identification, RecoversBernardinsElementsFromCleanData) {
  expect_law(identified(bernardin(4)).law,
             {0, 1, 0.5, 0, {{1, 0.2}, {1, 0.4}, {1, 0.6}, {1, 0.8}, {1, 1}}}, 0.002);
}

TEST(Identification, IsExactOnCleanLoopsAtAnySamplingRate) {
  for (const ForceLaw& law : {specimen, ForceLaw{0, 0, 0, 0, {{5, 0.5}}},
                              ForceLaw{0.1, 0, 0, 0, {{5, 1.6}}}, ForceLaw{2.5, -0.1}}) {
    for (const int samples : {200, 1000}) {
      const Identified found = identified(cyclic_test(law, samples));
      expect_law(found.law, law, 1e-5);
      EXPECT_EQ(found.first_sample, 0U);
      EXPECT_NEAR(found.r_squared, 1, 1e-10);
    }
  }
}

TEST(Identification, NeedsNeitherAStartAtRestNorAZeroedSensor) {
  const Identified late = identified(cyclic_test(specimen, 2000, 10, 1080));
  expect_law(late.law, specimen, 1e-5);
  EXPECT_GT(late.first_sample, 0U);
  ForceLaw shifted = specimen;
  shifted.offset = 0.3;
  expect_law(identified(cyclic_test(shifted, 1000)).law, shifted, 1e-5);
}

TEST(Identification, DoesNotDependOnUnits) {
  ForceLaw damped = specimen;
  damped.damping = 0.1;
  MeasuredLoop loop = with_noise(cyclic_test(damped, 2000), 0.01);
  const ForceLaw plain = identified(loop).law;
  expect_law(plain, damped, 0.06);
  for (double& x : loop.x) x *= 1e-3;
  for (double& force : loop.force) force *= 7e5;
  for (double& t : loop.t) t = 1e6 + 60 * t;
  ForceLaw scaled = identified(loop).law;
  scaled = {scaled.stiffness / 7e8, scaled.cubic / 7e14, scaled.damping / (60 * 7e8), 0,
            scaled.elements};
  for (auto& element : scaled.elements) element = {element.stiffness / 7e8, element.slip * 1e3};
  expect_law(scaled, plain, 1e-4);
}

TEST(Identification, TakesLongRecordsOfSlowOrOfManyCycles) {
  const Identified slow = identified(with_noise(cyclic_test(specimen, 100'000), 0.01));
  EXPECT_GT(slow.averaged, 1U);
  expect_law(slow.law, specimen, 0.02);
  const Identified fast = identified(cyclic_test(specimen, 60'000, 2000));
  EXPECT_EQ(fast.averaged, 1U);
  expect_law(fast.law, specimen, 1e-5);
}

TEST(Identification, FindsNoElementInNoise) {
  const Identified found = identified(with_noise(cyclic_test({2.5, 0.1}, 3000), 0.02));
  EXPECT_TRUE(found.law.elements.empty());
  EXPECT_NEAR(found.r_squared, 1 - 0.02 * 0.02, 1e-4);
}

TEST(Smoothing, KeepsCubicsAndDifferentiatesQuartics) {
  Random random(3);
  Values cubic;
  Values times;
  Values quartic;
  for (int i = 0; i < 100; ++i) {
    cubic.push_back(std::pow(0.02 * i - 0.7, 3));
    times.push_back(0.02 * i + random.between(0, 0.015));
    quartic.push_back(std::pow(times.back(), 4));
  }
  const Values smooth = identification::smoothed(cubic, 4);
  const Values slopes = identification::derivative(quartic, times);
  for (std::size_t i = 24; i < 76; ++i) EXPECT_NEAR(smooth[i], cubic[i], 1e-13);
  for (std::size_t i = 0; i < 100; ++i) EXPECT_NEAR(slopes[i], 4 * std::pow(times[i], 3), 1e-10);
}

}  // namespace
}  // namespace stiction::test
