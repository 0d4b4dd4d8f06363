// Prandtl's model: check values from an independent program, closed forms, and its energy.
#include <array>
#include <cmath>
#include <string>

#include "support/studies.hpp"

namespace stiction::test {
namespace {

// Every term, with all values as parameters, so that the tests share one kernel.
constexpr const char* oscillator = R"json({
  "model": {
    "type": "prandtl",
    "parameters": {"m": 1, "k0": 0, "c": 0, "a": 0, "F": 0, "s": 0, "k": 1, "alpha": 1, "d": 1e300,
                   "u": 0},
    "mass": "m", "stiffness": "k0", "cubic": "c", "damping": "a", "force": "F*cos(t)", "noise": "s",
    "elements": [{"stiffness": "k", "threshold": "alpha", "dashpot": "d"}],
    "initial": {"u1": "u"}, "project_initial": true},
  "time": {"end": 10, "steps": 1e6, "outputs": 1}, "paths": 1,
  "observe": {
    "x": "x", "v": "v", "u1": "u1", "restoring": "restoring", "first": "at(u1, 0)",
    "uu": {"average": "u1^2"}, "vv": {"average": "v^2"},
    "work": {"integral": "F*cos(t)*v"}, "balance": "energy + dissipated - work",
    "hysteretic": "hysteretic", "slip": "variation(element1)"}})json";

const Settings unequal{{"m", "1.7"}, {"k0", "0.4"},    {"c", "0.3"}, {"a", "0.2"},
                       {"k", "2.5"}, {"alpha", "0.6"}, {"d", "9"},   {"F", "1.3"}};

Settings with(Settings settings, const Settings& more) {
  settings.insert(settings.end(), more.begin(), more.end());
  return settings;
}

TEST(Prandtl, ADashpotInSeriesReachesItsCheckValues) {
  const Result result = run_study(oscillator, {{"F", "2"}, {"d", "2"}});
  EXPECT_NEAR(observed(result, "x/mean"), -1.25002, 2e-4);
  EXPECT_NEAR(observed(result, "v/mean"), -2.33923, 2e-4);
  EXPECT_NEAR(observed(result, "u1/mean"), -0.59844, 2e-4);
}

TEST(Prandtl, TheForcesWorkIsStoredOrDissipated) {
  const Result result = run_study(oscillator, unequal);
  EXPECT_GT(observed(result, "hysteretic/mean"), 1);
  EXPECT_NEAR(observed(result, "balance/mean"), 0, 2e-4);
  EXPECT_NEAR(observed(result, "hysteretic/mean"), 0.6 * observed(result, "slip/mean"), 1e-9);
  const double x = observed(result, "x/mean");
  EXPECT_NEAR(observed(result, "restoring/mean"),
              0.4 * x + 0.3 * x * x * x + 0.2 * observed(result, "v/mean") +
                  2.5 * observed(result, "u1/mean"),
              1e-12);
}

TEST(Prandtl, WhiteNoiseSuppliesItsMeanPower) {
  const Result result = run_study(
      oscillator,
      with(unequal, {{"s", "1.2"}, {"paths", "4096"}, {"time.end", "4"}, {"time.steps", "4000"}}));
  EXPECT_TRUE(has_mean(result, "balance", 4 * 1.2 * 1.2 / (2 * 1.7)));
  EXPECT_LT(observed(result, "balance/stderr"), 0.05);
}

TEST(Prandtl, AnElementThatNeverSlipsHasMaxwellsStationaryMoments) {
  const Result result =
      run_study(oscillator, {{"m", "1.7"},
                             {"k", "2.5"},
                             {"d", "1.5"},
                             {"alpha", "1/0"},
                             {"s", "0.8"},
                             {"paths", "1024"},
                             {"time", R"({"end": 30, "steps": 15000, "burn_in": 10})"}});
  const double uu = 0.8 * 0.8 * 1.5 / (2 * 1.7 * 2.5 * 2.5);
  EXPECT_TRUE(has_mean(result, "uu", uu));
  EXPECT_TRUE(has_mean(result, "vv", (2.5 / 1.7 + 2.5 * 2.5 / (1.5 * 1.5)) * uu));
  EXPECT_EQ(observed(result, "hysteretic/max"), 0);
}

TEST(Prandtl, AStartBeyondTheThresholdCanBeProjected) {
  const Result result =
      run_study(oscillator, with(unequal, {{"u", "-5"}, {"time.steps", "10000"}}));
  EXPECT_DOUBLE_EQ(observed(result, "first/mean"), -0.6 / 2.5);
}

// Euler's error is of first order, so two steps give the limit.
TEST(Prandtl, TheThesissCyclesHaveTheirAmplitudesAndAreas) {
  const auto run_with = [](const char* step) {
    return run_study(
        example("prandtl-cycles"),
        {{"sweep.case", "[78, 79, 80, 83]"}, {"time.step", step}, {"scheme", "euler"}});
  };
  const Result coarse = run_with("pi/2000");
  const Result fine = run_with("pi/4000");
  const auto limit = [&](const std::string& name, std::size_t point) {
    return 2 * observed(fine, name + "/mean", point) - observed(coarse, name + "/mean", point);
  };
  constexpr std::array amplitudes{1.38580, 2.86211, 0.30631, 6.18695};
  constexpr std::array areas{4.8642, 16.6746, 0.28348, 156.644};
  for (std::size_t i = 0; i < areas.size(); ++i) {
    EXPECT_NEAR(limit("amplitude", i), amplitudes.at(i), 2e-4 * amplitudes.at(i));
    EXPECT_NEAR(limit("area", i), areas.at(i), 2e-4 * areas.at(i));
  }
}

TEST(Prandtl, ASofteningSpringBlowsUpAtATimeThatConverges) {
  const Result result = run_study(example("prandtl-blow-up"));
  EXPECT_NEAR(observed(result, "escape/mean", 0), 4.949, 1e-9);
  EXPECT_NEAR(observed(result, "escape/mean", 1), 4.9722, 1e-9);
  EXPECT_NEAR(observed(result, "escape/mean", 2), 4.97436, 1e-9);
  EXPECT_EQ(figure(result, "stopped", 2), 1);
}

TEST(Prandtl, TheThesissNoisyCaseHasItsMoments) {
  const Result result = run_study(example("prandtl-noise"), {{"paths", "512"}});
  EXPECT_TRUE(has_mean(result, "xx", 1.5764));
  EXPECT_TRUE(has_mean(result, "vv", 4.507));
  EXPECT_TRUE(has_mean(result, "power", 4.522));
}

}  // namespace
}  // namespace stiction::test
