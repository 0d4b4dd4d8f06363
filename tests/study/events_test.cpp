// Events against closed forms, and what is refused of them.
#include <cmath>
#include <numbers>

#include "support/studies.hpp"

namespace stiction::test {
namespace {

TEST(Events, APureJumpProcessIsExactInOneStep) {
  constexpr std::string_view queue = R"json({
    "model": {"equations": ["dn = 0", "dx = 0"], "initial": {"n": 4}, "events": [
      {"name": "arrival", "rate": 7.5, "set": {"n": "n + 1", "x": "x + normal(0.3, 2)*choice(1, 3)"}},
      {"rate": "0.6*n", "set": {"n": "n - 1"}}]},
    "time": {"end": 2, "steps": 1}, "paths": 50000,
    "observe": {"n": "n", "x": "x", "spread": "(x - 9)^2", "odd": "mod(count(arrival), 2)"}
  })json";
  const double stays = std::exp(-1.2);
  for (const char* precision : {"double", "single"}) {
    const Result result = run_study(queue, {{"precision", precision}});
    EXPECT_TRUE(has_mean(result, "n", 4 * stays + 12.5 * (1 - stays)));
    EXPECT_TRUE(has_mean(result, "x", 9));
    EXPECT_TRUE(has_mean(result, "spread", 15 * 4.09 * 5));
    EXPECT_TRUE(has_mean(result, "odd", 0.5));
    EXPECT_GE(observed(result, "n/min"), 0);
  }
  EXPECT_NEAR(observed(run_study(queue, {{"time.steps", "37"}}), "x/mean"),
              observed(run_study(queue), "x/mean"), 1e-9);
}

constexpr std::string_view shots = R"json({
  "model": {"parameters": {"rate": 2.5}, "equations": ["dx = -1.5*x*dt + 0.3*dW"],
            "events": [{"name": "shot", "rate": "rate", "set": {"x": "x + exponential(0.6)"}}]},
  "time": {"end": 2, "steps": 16}, "paths": 20000, "observe": {"x": "x", "n": "count(shot)"}
})json";

TEST(Events, GridsShareTheirJumps) {
  const double exact = 1 - std::exp(-3.0);
  const Result orders = converge_study(shots, {{"converge.levels", "4"}});
  EXPECT_NEAR(figure(orders, "fits/final/order/value"), 1, 0.1);
  EXPECT_EQ(figure(orders, "levels/0/weak/n/mean"), 0);

  const Result audited = audit_study(shots);
  EXPECT_TRUE(within_errors(observed(audited, "x/mean") - observed(audited, "x/bias"), exact,
                            observed(audited, "x/stderr")));
  const Result estimated =
      estimate(make_study(shots, {{"estimate.tolerance", "0.01"}}), test_options());
  EXPECT_NEAR(observed(estimated, "x/mean"), exact, 0.03);
}

TEST(Events, ARateHasASensitivity) {
  const Result result = run_study(shots, {{"sensitivities", R"(["rate"])"}});
  EXPECT_TRUE(within_errors(observed(result, "n/sensitivities/rate/mean"), 2,
                            observed(result, "n/sensitivities/rate/stderr")));
}

TEST(Events, FireInOrderOnEdgesAndAtMultiples) {
  const Result result = run_study(R"json({
    "model": {"equations": ["da = 0", "db = 0", "dx = dt", "dy[i] = 0 for i in 1..2"],
      "initial": {"b": 1}, "events": [
        {"name": "tick", "every": 0.1, "set": {"a": "b", "b": "a + b"}},
        {"name": "often", "every": 0.02},
        {"name": "wrap", "when": "x >= 0.24", "set": {"x": "x - 0.25"}},
        {"name": "echo", "when": "count(wrap) > i*y[i] for i in 1..2", "set": {"y[i]": "y[i] + 1"}}]},
    "time": {"start": 0.3, "end": 1.2, "step": 0.05},
    "observe": {"b": "b", "ticks": "count(tick)", "often": "count(often)", "top": {"max": "x"},
                "y1": "y1", "y2": "y2", "echoes": "count(echo)"}
  })json");
  EXPECT_EQ(observed(result, "ticks/mean"), 9);
  EXPECT_EQ(observed(result, "b/mean"), 55);
  EXPECT_EQ(observed(result, "often/mean"), 45);
  EXPECT_NEAR(observed(result, "top/mean"), 0.2, 1e-12);
  EXPECT_EQ(observed(result, "y1/mean"), 3);
  EXPECT_EQ(observed(result, "y2/mean"), 2);
  EXPECT_EQ(observed(result, "echoes/mean"), 5);
}

TEST(Events, AWallTakesUpAJumpAndCountsIt) {
  const Result result = run_study(R"json({
    "model": {"equations": ["dx = 0"], "laws": [{"law": "box", "name": "brim", "on": "x", "upper": 1.5}],
              "events": [{"name": "rain", "rate": 3, "set": {"x": "x + 0.4"}}]},
    "time": {"end": 2, "steps": 3}, "paths": 500,
    "observe": {"x": "x", "balance": "abs(x - impulse(brim, x) - 0.4*count(rain))"}
  })json");
  EXPECT_EQ(observed(result, "x/max"), 1.5);
  EXPECT_LT(observed(result, "balance/max"), 1e-12);
}

TEST(Events, TheEndOfAnyLawsDomainIsAWall) {
  const Result result = run_study(R"json({
    "model": {"equations": ["dx = 0", "dy = 0", "dz = 0"], "initial": {"x": 1, "y": 1, "z": 1},
      "laws": [{"law": "graph", "on": "x", "points": [[0, -1], [0, 0], [1, 0]]},
               {"law": "monotone", "on": "y", "function": "sqrt(y)"},
               {"law": "monotone", "on": "z", "function": "z^3"}],
      "events": [{"every": 0.5, "set": {"x": -3, "y": "y - 2", "z": -0.7}}]},
    "time": {"end": 1, "steps": 10}
  })json");
  EXPECT_NEAR(observed(result, "x/mean"), 0, 1e-12);
  EXPECT_NEAR(observed(result, "y/mean"), 0, 1e-12);
  EXPECT_NEAR(observed(result, "z/mean"), -0.7, 1e-12);
}

TEST(Events, ARateMayFollowTheTimeSinceTheLastFiring) {
  const Result result = run_study(R"json({
    "model": {"equations": ["dlast = 0"], "events": [{"rate": "2*(t - last)", "set": {"last": "t"}}]},
    "time": {"end": 8, "step": 0.002}, "paths": 5000, "observe": {"age": "t - last"}
  })json");
  EXPECT_EQ(result.failed_paths(), 0U);
  EXPECT_TRUE(has_mean(result, "age", std::numbers::inv_sqrtpi));
}

TEST(Events, AThermostatOnASphereStaysOnItAndKeepsItsTemperature) {
  const Result result = run_study(R"json({
    "model": {"type": "mechanical", "coordinates": ["x", "y", "z"], "initial": {"z": 2},
      "constraints": [{"level": "x^2 + y^2 + z^2 - 4"}], "events": [
        {"rate": 4, "set": {"x_dot": "normal(0, 0.7)", "y_dot": "normal(0, 0.7)", "z_dot": "normal(0, 0.7)"}},
        {"every": 3, "set": {"x": "normal(0, 9)", "y": "normal(0, 9)", "z": "normal(0, 9)"}}]},
    "time": {"end": 6, "steps": 300}, "paths": 4000,
    "observe": {"square": "z^2", "speed": "at(x_dot^2 + y_dot^2 + z_dot^2, 5.9)",
                "off": {"max": "abs(x^2 + y^2 + z^2 - 4) + abs(x*x_dot + y*y_dot + z*z_dot)"}}
  })json");
  EXPECT_TRUE(has_mean(result, "square", 4.0 / 3));
  EXPECT_TRUE(has_mean(result, "speed", 2 * 0.49));
  EXPECT_LT(observed(result, "off/max"), 1e-10);
}

TEST(Events, ABodyThatIsLiftedOffItsContactFallsAgain) {
  const Result result = run_study(R"json({
    "model": {"type": "mechanical", "coordinates": ["z"], "forces": {"z": -4}, "contacts": [{"gap": "z"}],
              "events": [{"when": "t >= 1", "set": {"z": 3}}, {"when": "t >= 2", "set": {"z": -1}}]},
    "time": {"end": 2, "steps": 200}, "observe": {"fallen": "at(z, 1.5)", "low": {"min": "z"}}
  })json");
  EXPECT_NEAR(observed(result, "fallen/mean"), 2.5, 1e-9);
  EXPECT_GT(observed(result, "low/mean"), -1e-9);
}

TEST(Events, ResettingUnderTheBridgeHasEvansAndMajumdarsTime) {
  const Result result = run_study(R"json({
    "model": {"equations": ["dx = 1.2*dW"], "events": [{"rate": 0.9, "set": {"x": 0}}]},
    "time": {"end": 40, "step": 0.01}, "paths": 10000, "bridge": true, "stop": "x >= 0.7",
    "observe": {"time": "t", "x": "x"}
  })json");
  EXPECT_TRUE(has_mean(result, "time", std::expm1(0.7 * std::sqrt(0.9 / 0.72)) / 0.9));
  EXPECT_NEAR(observed(result, "x/min"), 0.7, 1e-9);
}

TEST(Events, ColouredNoiseHasItsVarianceAndItsCorrelationAtAnyStep) {
  const Result result = run_study(R"json({
    "model": {"inputs": {"y": {"filter": "ornstein-uhlenbeck", "variance": 1.7, "time": 0.4}},
              "equations": ["dx = y*dt"]},
    "time": {"end": 0.9, "steps": 3}, "paths": 50000,
    "observe": {"first": "at(y^2, 0)", "last": "y^2", "lagged": "y*at(y, 0.3)"}
  })json");
  EXPECT_TRUE(has_mean(result, "first", 1.7));
  EXPECT_TRUE(has_mean(result, "last", 1.7));
  EXPECT_TRUE(has_mean(result, "lagged", 1.7 * std::exp(-1.5)));
}

TEST(Events, ABadRateOrEndlessFiringFailsThePathAndSaysSo) {
  constexpr std::string_view study = R"json({
    "model": {"parameters": {"fall": 0, "growth": 0, "loop": 0}, "equations": ["dx = 0", "dy = dt"],
      "initial": {"x": 1}, "events": [
        {"rate": "1 - fall*y + growth*x^2", "set": {"x": "x + 1"}},
        {"when": "loop*y > 0.5", "set": {"y": -1}}, {"when": "y < -0.5", "set": {"y": 1}},
        {"every": 1, "set": {"x": 1, "y": 0.1}}]},
    "time": {"end": 1, "steps": 4}, "paths": 8
  })json";
  EXPECT_EQ(run_study(study).failed_paths(), 0U);
  for (const auto& [key, words] : {std::pair("fall", "events[0].rate was negative"),
                                   std::pair("growth", "endlessly, 100000 times in a step"),
                                   std::pair("loop", "endlessly, 1000 times at once")}) {
    const Result result = run_study(study, {{key, "30"}});
    EXPECT_EQ(result.failed_paths(), 8U) << key;
    EXPECT_TRUE(mentions(result.warnings().back(), {words}));
  }
}

TEST(Events, MistakesAreNamed) {
  const auto is_refused = [](const std::string& event, const Words& words) {
    return refuses(
        [&] {
          check(make_study(shots, {{"model.events.0", event}, {"observe", R"({"x": "x"})"}}));
        },
        words);
  };
  EXPECT_TRUE(is_refused(R"({"rate": -2, "set": {"x": 0}})", {"events[0].rate", "negative"}));
  EXPECT_TRUE(is_refused(R"({"rate": "1 - t", "set": {"x": 0}})", {"negative", "at t ="}));
  EXPECT_TRUE(is_refused(R"({"rate": 1e9, "set": {"x": 0}})", {"limit", "more steps"}));
  EXPECT_TRUE(is_refused(R"({"every": 0, "set": {"x": 0}})", {"period", "positive"}));
  EXPECT_TRUE(is_refused(R"({"every": "x", "set": {"x": 0}})", {"period", "when"}));
  EXPECT_TRUE(is_refused(R"({"set": {"x": 0}})", {"when", "rate", "every"}));
  EXPECT_TRUE(is_refused(R"({"rate": 1, "set": {"rate": 0}})", {"parameter", "drate = 0"}));
  EXPECT_TRUE(is_refused(R"j({"rate": "count(other)", "set": {"x": 0}})j", {"no event", "other"}));
  EXPECT_TRUE(is_refused(R"j({"rate": 1, "set": {"x": "normal(0, -1)"}})j", {"deviation"}));
  EXPECT_TRUE(is_refused(R"({"rate": "1 for i in 1..300", "set": {"x": 0}})", {"events", "256"}));
  const Report report =
      check(make_study(shots, {{"model.events.0", R"({"when": "x < 1", "name": "shot"})"}}));
  EXPECT_TRUE(mentions(report.json, {"true-at-start"}));
  EXPECT_TRUE(refuses([] { spectrum(make_study(shots)); }, {"psd"}));
}

}  // namespace
}  // namespace stiction::test
