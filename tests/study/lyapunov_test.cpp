// Lyapunov exponents that are known in closed form.
#include <cmath>
#include <numbers>

#include "support/studies.hpp"

namespace stiction::test {
namespace {

constexpr std::string_view growing = R"json({
  "model": {"parameters": {"mu": 0.9}, "equations": ["dx = mu*x*dt + 0.6*x*dW"]},
  "time": {"end": 1010, "step": 0.002, "burn_in": 10}, "paths": 64,
  "observe": {"top": {"lyapunov": true}}
})json";

TEST(Lyapunov, SurvivesGrowthAndDecayBeyondTheRangeOfNumbers) {
  for (const char* precision : {"double", "single"}) {
    EXPECT_TRUE(has_mean(run_study(growing, {{"precision", precision}}), "top", 0.9 - 0.18));
    EXPECT_TRUE(has_mean(run_study(growing, {{"precision", precision}, {"mu", "-0.9"}}), "top",
                         -0.9 - 0.18));
  }
}

TEST(Lyapunov, HasAWeakOrderAndASensitivity) {
  const Settings brief{
      {"time", R"({"end": 4, "steps": 32})"}, {"paths", "4000"}, {"sensitivities", R"(["mu"])"}};
  EXPECT_NEAR(figure(converge_study(growing, brief), "fits/weak/top/order/value"), 1, 0.3);
  EXPECT_NEAR(observed(run_study(growing, brief), "top/sensitivities/mu/mean"), 0.935, 0.02);
}

TEST(Lyapunov, FollowsAMapAndTakesATelegraphSignalAsNoise) {
  const Result result = run_study(R"json({
    "model": {"equations": ["dx = -0.2*(1 + s)*x*dt", "ds = 0"], "initial": {"s": "choice(-1, 1)"},
              "events": [{"every": 0.5, "set": {"x": "0.8*x + s"}}, {"rate": "2 + s^2", "set": {"s": "-s"}}]},
    "time": {"end": 50, "step": 0.002}, "paths": 500, "observe": {"top": {"lyapunov": true}}
  })json");
  EXPECT_TRUE(has_mean(result, "top", 2 * std::log(0.8) - 0.2));
}

TEST(Lyapunov, FollowsAVariableThatRandomJumpsStretch) {
  const Result result = run_study(R"json({
    "model": {"equations": ["dx = 0", "dy = -y*dt"], "events": [{"rate": 1.5, "set": {"x": "2*x"}}]},
    "time": {"end": 40, "step": 0.1, "burn_in": 20}, "paths": 500, "observe": {"top": {"lyapunov": true}}
  })json");
  EXPECT_TRUE(has_mean(result, "top", 1.5 * std::numbers::ln2));
}

TEST(Lyapunov, IsMinusInfinityWhereABodySticks) {
  const Result result =
      audit_study(growing, {{"model.equations", R"(["dx = dW"])"},
                            {"model.laws", R"([{"law": "friction", "on": "x", "threshold": 2}])"},
                            {"time.end", "20"}});
  EXPECT_TRUE(std::isnan(observed(result, "top/mean")));
  EXPECT_EQ(result.failed_paths(), 0U);
  EXPECT_TRUE(mentions(result.json(), {"vanished-perturbation", "tangent-through-friction"}));
  EXPECT_FALSE(result.is_sound());
}

TEST(Lyapunov, RefusesAJumpThatTheStateTimes) {
  const auto is_refused = [](const std::string& key, const std::string& value,
                             const std::string& word) {
    return refuses([&] { check(make_study(growing, {{key, value}})); }, {"lyapunov", word});
  };
  EXPECT_TRUE(is_refused("model.events", R"([{"when": "x > 1", "set": {"x": 0.5}}])", "when"));
  EXPECT_TRUE(is_refused("model.events", R"([{"rate": "x^2", "set": {"x": 0.5}}])", "rate"));
  EXPECT_TRUE(is_refused("model.equations.0", "dx = -sign(x)*dt + dW", "jumps"));
}

}  // namespace
}  // namespace stiction::test
