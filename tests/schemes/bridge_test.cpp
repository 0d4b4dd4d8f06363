// The Brownian bridge against closed forms, on grids far too coarse without it.
#include <numbers>

#include "support/samples.hpp"
#include "support/studies.hpp"

namespace stiction::test {
namespace {

// With constant coefficients the bridge is exact at any step.
constexpr std::string_view drifting = R"json({
  "model": {"parameters": {"mu": -0.4, "sigma": 1.3}, "equations": ["dx = mu*dt + sigma*dW"]},
  "time": {"end": 2, "steps": 3}, "paths": 100000, "bridge": true,
  "observe": {"peak": {"max": "x"}, "grown": {"max": "exp(x)"}, "tau": {"first_time": "x >= 0.8"},
              "hit": "peak >= 0.8", "soon": "tau <= 0.25", "seen": {"max": "x > 0.8"},
              "clash": "(peak >= 0.8) != (tau <= t)", "square": {"min": "(x - 1)^2"},
              "nearest": {"min": "abs(x - 0.8)"}, "touched": "nearest == 0"}
})json";

double passes_by(double level, double time, double mu = -0.4, double sigma = 1.3) {
  const double spread = sigma * std::sqrt(time);
  return normal_below((mu * time - level) / spread) +
         std::exp(2 * mu * level / (sigma * sigma)) * normal_below(-(mu * time + level) / spread);
}

double mean_peak(double time, double mu = -0.4, double sigma = 1.3) {
  double sum = 0;
  for (int i = 0; i < 20000; ++i) sum += passes_by((i + 0.5) / 1000, time, mu, sigma) / 1000;
  return sum;
}

TEST(Bridge, ExtremesAndFirstTimesHaveTheirLawsAndAgree) {
  const Result result = run_study(drifting);
  EXPECT_TRUE(has_mean(result, "peak", mean_peak(2)));
  for (const char* name : {"hit", "seen", "touched"})
    EXPECT_TRUE(has_mean(result, name, passes_by(0.8, 2))) << name;
  EXPECT_TRUE(has_mean(result, "soon", passes_by(0.8, 0.25)));
  EXPECT_EQ(observed(result, "clash/max"), 0);
  EXPECT_GE(observed(result, "square/min"), 0);
  EXPECT_GE(observed(result, "grown/min"), 1);
}

TEST(Bridge, AWallReflectsAndCountsItsPushes) {
  constexpr std::string_view reflected = R"json({
    "model": {"equations": ["dx = 0.4*dt + 1.3*dW"], "initial": {"x": 0.5},
              "laws": [{"law": "box", "name": "wall", "on": "x", "lower": 0.5}]},
    "time": {"end": 2, "steps": 4}, "paths": 100000, "bridge": true,
    "observe": {"x": "x", "push": "impulse(wall, x)", "low": {"min": "x", "from": 1}}
  })json";
  for (const char* precision : {"double", "single"}) {
    const Result result = run_study(reflected, {{"precision", precision}});
    EXPECT_TRUE(has_mean(result, "push", mean_peak(2)));
    EXPECT_TRUE(has_mean(result, "x", 0.5 + mean_peak(2, 0.4)));
    EXPECT_EQ(observed(result, "low/min"), 0.5);
  }
  // Each wall has a noise of its own.
  EXPECT_EQ(
      observed(run_study(reflected, {{"observe", R"({"x": "x", "a": {"max": "x"}})"}}), "x/mean"),
      observed(run_study(reflected), "x/mean"));
}

TEST(Bridge, ASlantedFacePushesAlongItsNormal) {
  const Result result = run_study(R"json({
    "model": {"equations": ["dx = 0.5*dW1", "dy = 0.2*dW1 + 0.6*dW2"],
              "laws": [{"law": "polyhedron", "on": ["x", "y"], "normals": [[3, -4]], "offsets": [0]}]},
    "time": {"end": 2, "steps": 3}, "paths": 100000, "bridge": true,
    "observe": {"x": "x", "y": "y", "out": {"max": "3*x - 4*y", "from": 1}}
  })json");
  const double push = std::sqrt(4 / std::numbers::pi) * std::hypot(0.3 - 0.16, 0.48);
  EXPECT_TRUE(has_mean(result, "x", -0.6 * push));
  EXPECT_TRUE(has_mean(result, "y", 0.8 * push));
  EXPECT_LE(observed(result, "out/max"), 1e-14);
}

// By Wald's identities, for Brownian motion between -0.5 and 1.5.
TEST(Bridge, AStoppedPathEndsOnItsThresholdAtItsTime) {
  const Result result = run_study(R"json({
    "model": {"equations": ["dx = 0.8*dW", "dy = 3*dt"]}, "stop": "abs(x - 0.5) >= 1",
    "time": {"end": 20, "steps": 200}, "paths": 50000, "bridge": true,
    "observe": {"time": "t", "up": "x > 1.5", "off": "abs(abs(x - 0.5) - 1)", "peak": {"max": "x"},
                "area": {"integral": "2"}, "lag": "abs(y - 3*t) + abs(area - 2*t) + abs(min(tau, 99) - t)",
                "tau": {"first_time": "abs(x - 0.5) >= 1"}}
  })json");
  EXPECT_TRUE(has_mean(result, "time", 0.75 / 0.64));
  EXPECT_TRUE(has_mean(result, "up", 0.25));
  EXPECT_TRUE(has_mean(result, "peak", 0.5 * std::log(4)));
  EXPECT_LT(observed(result, "off/max"), 1e-13);
  EXPECT_LT(observed(result, "lag/max"), 1e-9);
}

TEST(Bridge, AtSplitsItsStep) {
  const Result result =
      run_study(drifting, {{"mu", "0"}, {"observe", R"j({"both": "at(x, 0.2)*at(x, 0.5)",
      "late": "(x - at(x, 1.9))^2", "clock": {"integral": "1"}})j"}});
  EXPECT_TRUE(has_mean(result, "both", 1.69 * 0.2));
  EXPECT_TRUE(has_mean(result, "late", 1.69 * 0.1));
  EXPECT_NEAR(observed(result, "clock/mean"), 2, 1e-14);
  EXPECT_EQ(json_at(result.json(), "/warnings"), "[]");
}

constexpr std::string_view at_a_wall = R"json({
  "model": {"equations": ["dx = -1.5*(x + 0.2)*dt + 0.8*dW"], "initial": {"x": 0.5},
            "laws": [{"law": "box", "on": "x", "lower": 0}]},
  "time": {"end": 1, "steps": 32}, "paths": 20000, "bridge": true, "converge": {"levels": 3}
})json";
// From the Fokker-Planck equation.
constexpr double reflected_mean = 0.306899;

TEST(Bridge, HasOrderOneOnCoupledGrids) {
  const Result halved = converge_study(at_a_wall);
  EXPECT_NEAR(figure(halved, "fits/weak/x/order/value"), 0.95, 0.1);
  EXPECT_NEAR(figure(halved, "fits/final/order/value"), 1, 0.05);
  const Result referred =
      converge_study(at_a_wall, {{"converge.reference.steps", "1536"}, {"paths", "2000"}});
  EXPECT_NEAR(figure(referred, "fits/final/order/value"), 1, 0.1);
}

TEST(Bridge, IsAuditedAndIsAdvisedWhereItWouldHelp) {
  const Result result = audit_study(at_a_wall, {{"steps", "16"}, {"paths", "400000"}});
  EXPECT_TRUE(within_errors(observed(result, "x/mean") - observed(result, "x/bias"), reflected_mean,
                            observed(result, "x/stderr")));
  EXPECT_LT(observed(result, "x/bias_stderr"), 3e-4);
  EXPECT_TRUE(mentions(json_at(audit_study(at_a_wall, {{"bridge", "false"}}).json(), "/warnings"),
                       {"biased", "bridge"}));
}

// Both barriers are within reach of one step. The series is by the method of images.
TEST(Bridge, LevelsCancelWhereTwoExcursionsShareANoise) {
  const Result result = estimate(
      make_study(drifting,
                 {{"mu", "0"},
                  {"steps", "2"},
                  {"estimate.tolerance", "0.003"},
                  {"observe", R"j({"size": {"max": "abs(x)"}, "inside": "size < 1.5"})j"}}),
      test_options());
  const double decay = std::numbers::pi * std::numbers::pi * 1.69 * 2 / (8 * 2.25);
  EXPECT_NEAR(observed(result, "inside/mean"),
              4 / std::numbers::pi * (std::exp(-decay) - std::exp(-9 * decay) / 3), 0.008);
}

TEST(Bridge, FollowsConditionsOnAWallOnAnExtremeAndWithAGuard) {
  const Result result = run_study(
      drifting,
      {{"model.laws", R"([{"law": "box", "on": "x", "upper": 0.8}])"},
       {"observe",
        R"j({"peak": {"max": "x"}, "a": {"first_time": "x == 0.8"}, "b": {"first_time": "peak >= 0.8"},
                      "c": {"first_time": "x >= 0.8 and t < 9"}, "clash": "(a != b) or (b != c)", "hit": "a <= t"})j"}});
  EXPECT_TRUE(has_mean(result, "hit", passes_by(0.8, 2)));
  EXPECT_EQ(observed(result, "clash/max"), 0);
}

TEST(Bridge, WarnsOfWhatItLeavesToTheGrid) {
  for (const char* condition : {"x > 1 and x < 2", "floor(x) > 1"}) {
    EXPECT_TRUE(mentions(check(make_study(drifting, {{"stop", condition}})).json, {"not-bridged"}));
  }
  EXPECT_EQ(json_at(check(make_study(drifting, {{"stop", "not (x > -1 and x < 2) or t > 1"}})).json,
                    "/warnings"),
            "[]");
}

}  // namespace
}  // namespace stiction::test
