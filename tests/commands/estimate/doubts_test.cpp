// "estimate" says that it has reached its tolerance only when it has.
#include <cmath>

#include "support/studies.hpp"

namespace stiction::test {
namespace {

Result doubted(std::string_view study, const Settings& settings = {}) {
  return estimate(make_study(study, settings), test_options());
}

Verdict falls_short(const Result& result, const Words& words) {
  if (json_at(result.json(), "/results/0/reached") != "false") {
    return ::testing::AssertionFailure() << "it says reached:\n" << result.text();
  }
  return mentions(json_at(result.json(), "/warnings"), words);
}

TEST(Reached, NotWhileTheDifferencesGrow) {
  constexpr std::string_view stiff = R"json({
    "model": {"equations": ["dx = -3e9*x*dt + sqrt(4e9)*dW"]}, "time": {"end": 2, "steps": 4},
    "observe": {"square": "x^2"}, "scheme": "implicit-euler",
    "estimate": {"tolerance": 0.01, "max_work": 1e7}
  })json";
  for (int seed = 0; seed < 5; ++seed) {
    EXPECT_TRUE(
        falls_short(doubted(stiff, {{"seed", std::to_string(seed)}}), {"square", "shrink"}));
  }
}

TEST(Reached, OnlyOnceAVibrationIsNoLongerDampedAway) {
  constexpr std::string_view spring = R"json({
    "model": {"parameters": {"w": 300}, "equations": ["dx = v*dt", "dv = -w^2*x*dt"], "initial": {"x": 1.2}},
    "time": {"end": 1, "steps": 4}, "scheme": "implicit-euler",
    "observe": {"energy": "x^2 + (v/w)^2"}, "estimate": {"tolerance": 0.3, "max_work": 1e8}
  })json";
  const Result resolved = doubted(spring);
  EXPECT_NEAR(observed(resolved, "energy/mean"), 1.44, 0.3);
  EXPECT_EQ(resolved.warnings(), Words());
  EXPECT_TRUE(falls_short(doubted(spring, {{"w", "1e5"}}), {"energy", "damped to 0"}));
  EXPECT_TRUE(falls_short(doubted(spring, {{"w", "1e5"}, {"observe.energy", "v^2 + 1"}}),
                          {"damps a vibration"}));
}

TEST(Reached, OnlyOnceAPulseIsResolved) {
  constexpr std::string_view kicked = R"json({
    "model": {"parameters": {"w": 1e-4}, "equations": ["dv = 3*max(0, 1 - abs(t - 3.7313)/w)/w*dt"]},
    "time": {"end": 10, "steps": 1}, "estimate": {"tolerance": 0.02}
  })json";
  const Result resolved = doubted(kicked, {{"w", "5e-5"}});
  EXPECT_NEAR(observed(resolved, "v/mean"), 3, 0.02);
  EXPECT_EQ(resolved.warnings(), Words());
  EXPECT_TRUE(falls_short(doubted(kicked, {{"w", "1e-10"}}), {"pulse", "3.7313"}));
}

TEST(Reached, NotAtAnOrderTooLowNorWithFailedPaths) {
  constexpr std::string_view root = R"json({
    "model": {"equations": ["dv = 0.5*(0.04 - v)*dt + 1.1*sqrt(v)*dW"], "initial": {"v": 0.04}},
    "time": {"end": 10, "steps": 20}, "estimate": {"tolerance": 0.05, "max_work": 1e8}
  })json";
  EXPECT_TRUE(
      falls_short(doubted(root, {{"model.laws", R"([{"law": "box", "on": "v", "lower": 0}])"}}),
                  {"not reached"}));
  EXPECT_TRUE(
      falls_short(doubted(root, {{"model.initial.v", "2"}, {"time.end", "1"}}), {"failed"}));
}

// The coarse grids overstate this loss severalfold, so the rare differences count too.
TEST(Reached, WithARareLossThatFewPathsMeet) {
  constexpr std::string_view loss = R"json({
    "model": {"equations": ["dx = -0.8*x*dt + 1.3*dW"]}, "time": {"end": 1, "steps": 4},
    "observe": {"loss": "x + 400*(x > 3.3)"}, "estimate": {"tolerance": 0.03}
  })json";
  const double exact = 200 * std::erfc(3.3 / std::sqrt(2 * 1.69 * -std::expm1(-1.6) / 1.6));
  double squared_errors = 0;
  for (int seed = 0; seed < 6; ++seed) {
    const Result result = doubted(loss, {{"seed", std::to_string(seed)}});
    squared_errors += std::pow(observed(result, "loss/mean") - exact, 2);
    EXPECT_GT(figure(result, "pilot_work"), 0);
  }
  EXPECT_LE(std::sqrt(squared_errors / 6), 0.03);
}

TEST(Reached, NotUnderAHeavyTail) {
  constexpr std::string_view weight = R"json({
    "model": {"parameters": {"s": 6}, "equations": ["dx = s*dW"]}, "time": {"end": 1, "steps": 1},
    "observe": {"weight": "exp(x - s^2/2)"}, "estimate": {"tolerance": 0.5}
  })json";
  EXPECT_TRUE(falls_short(doubted(weight, {{"s", "8"}}), {"weight", "heavy tail"}));
  const Result light = doubted(weight, {{"s", "1.2"}, {"estimate.tolerance", "0.05"}});
  EXPECT_NEAR(observed(light, "weight/mean"), 1, 0.15);
  EXPECT_EQ(light.warnings(), Words());
}

}  // namespace
}  // namespace stiction::test
