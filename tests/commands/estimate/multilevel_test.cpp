// "estimate": its error against limits that are known, and what it says when it falls short.
#include <cmath>
#include <numbers>

#include "support/refusals.hpp"

namespace stiction::test {
namespace {

Result estimated(std::string_view study, const Settings& settings = {}) {
  return estimate(make_study(study, settings), test_options());
}

constexpr std::string_view reflected = R"json({
  "model": {"parameters": {"sigma": 0.8, "rate": 0}, "equations": ["dx = -rate*x*dt + sigma*dW"],
            "laws": [{"law": "box", "on": "x", "lower": 0}]},
  "time": {"end": 1.5, "steps": 4},
  "estimate": {"tolerance": 0.02}
})json";

const double reflected_mean = 0.8 * std::sqrt(3 / std::numbers::pi);

TEST(Estimate, KeepsItsToleranceOverAHundredSeeds) {
  double squared_errors = 0;
  for (int seed = 0; seed < 100; ++seed) {
    const Result result = estimated(reflected, {{"seed", std::to_string(seed)}});
    squared_errors += std::pow(observed(result, "x/mean") - reflected_mean, 2);
    EXPECT_LE(std::hypot(observed(result, "x/bias"), observed(result, "x/stderr")), 0.02);
  }
  EXPECT_LE(std::sqrt(squared_errors / 100), 0.02);
}

TEST(Estimate, KeepsItsToleranceForAnExitTime) {
  constexpr std::string_view exit = R"json({
    "model": {"equations": ["dx = 0.8*dW"]}, "time": {"end": 12, "steps": 12},
    "stop": "abs(x) >= 0.6", "observe": {"time": "t"}, "estimate": {"tolerance": 0.04}
  })json";
  double squared_errors = 0;
  for (int seed = 0; seed < 12; ++seed) {
    const Result result = estimated(exit, {{"seed", std::to_string(seed)}});
    squared_errors += std::pow(observed(result, "time/mean") - 0.36 / 0.64, 2);
  }
  EXPECT_LE(std::sqrt(squared_errors / 12), 0.04);
}

TEST(Estimate, LooksForAnEventThatNoPathHasMet) {
  const double rare = std::erfc(3.5 / std::sqrt(2 * 0.8 * 0.8 * 1.5));
  const Result found =
      estimated(reflected, {{"observe", R"({"far": "x > 3.5"})"}, {"estimate.tolerance", "1e-4"}});
  EXPECT_NEAR(observed(found, "far/mean"), rare, 2e-4);
  const Result unseen =
      estimated(reflected, {{"observe", R"json({"excess": "max(x - 9, 0)"})json"}});
  EXPECT_TRUE(mentions(unseen.warnings().at(0), {"excess", "0 on every path"}));
}

TEST(Estimate, TakesTheExtremeOfAConditionForAnEvent) {
  const double rare = std::erfc(3.5 / std::sqrt(2 * 0.8 * 0.8 * 1.5));
  const Result found = estimated(
      reflected,
      {{"observe",
        R"({"far": {"max": "x > 3.5", "from": 1.5}, "near": {"min": "x <= 3.5", "from": 1.5}})"},
       {"estimate.tolerance", "1e-4"}});
  EXPECT_NEAR(observed(found, "far/mean"), rare, 2e-4);
  EXPECT_NEAR(observed(found, "near/mean"), 1 - rare, 2e-4);
}

// A level that meets such an event once, or never, must not pass for an unstable or a cheap one.
TEST(Estimate, KeepsItsToleranceAndItsCoarseGridsForARareCrossing) {
  constexpr std::string_view crossing = R"json({
    "model": {"equations": ["dx = 0.7*dW"]}, "time": {"end": 2, "steps": 4},
    "observe": {"crossed": {"max": "x > 2.5"}}, "estimate": {"tolerance": 0.002}
  })json";
  const double exact = std::erfc(2.5 / (2 * 0.7));
  int doubted = 0;
  double squared_errors = 0;
  for (int seed = 0; seed < 12; ++seed) {
    const Result result = estimated(crossing, {{"seed", std::to_string(seed)}});
    squared_errors += std::pow(observed(result, "crossed/mean") - exact, 2);
    EXPECT_LE(figure(result, "levels/0/steps"), 64);
    doubted += result.warnings().empty() ? 0 : 1;
  }
  // The coarse grids' differences hardly fall, which can leave the order in doubt.
  EXPECT_LE(doubted, 2);
  EXPECT_LE(std::sqrt(squared_errors / 12), 0.002);
  EXPECT_GT(observed(run_study(crossing, {{"paths", "10"}}), "crossed/interval/upper"), 0.2);
}

// Several grids in a row share the point after each of these times, and so agree.
TEST(Estimate, IsNotMisledByGridsThatWaitForTheSamePoint) {
  constexpr std::string_view fast = R"json({
    "model": {"parameters": {"when": 0.5}, "equations": ["dx = 100*dt + 0.01*dW"]},
    "time": {"end": 1, "steps": 1}, "estimate": {"tolerance": 0.002}
  })json";
  for (const Settings& kind :
       {Settings{{"observe.x", "at(x, when)"}},
        Settings{{"model.equations.0", "dx = 100*(t < when)*dt + 0.01*dW"}}}) {
    for (const double when : {0.37, 0.62, 0.646}) {
      Settings settings = kind;
      settings.emplace_back("when", std::to_string(when));
      EXPECT_NEAR(observed(estimated(fast, settings), "x/mean"), 100 * when, 2 * 0.002);
    }
  }
}

TEST(Estimate, ReachesATimeBetweenTheStudysGridPoints) {
  const Result result = estimated(reflected, {{"observe", R"json({"x": "at(x, 0.4)"})json"}});
  EXPECT_NEAR(observed(result, "x/mean"), 0.8 * std::sqrt(0.8 / std::numbers::pi), 3 * 0.02);
  EXPECT_EQ(result.warnings(), Words());
}

TEST(Estimate, MeasuresTheOrderOfAWallAndAccountsForItsWork) {
  const Result result = estimated(reflected, {{"estimate.tolerance", "0.004"}});
  EXPECT_TRUE(
      within_errors(observed(result, "x/order/value"), 0.5, observed(result, "x/order/stderr")));
  EXPECT_NEAR(observed(result, "x/mean"), reflected_mean, 3 * 0.004);
  EXPECT_GT(figure(result, "saving"), 30);

  const Csv levels(result.csv(Table::Levels));
  double sum = 0;
  double work = 0;
  for (std::size_t i = 0; i < levels.rows(); ++i) {
    EXPECT_EQ(levels.numbers("steps")[i], 4 << i);
    sum += levels.numbers("mean")[i];
    work += levels.numbers("paths")[i] * levels.numbers("steps")[i] * (i == 0 ? 1 : 1.5);
  }
  EXPECT_NEAR(sum, observed(result, "x/mean"), 1e-12);
  EXPECT_EQ(work, figure(result, "work"));
  EXPECT_TRUE(mentions(result.text(), {"weak order", "reached"}));
}

TEST(Estimate, ChoosesLevelsForEachSweepPoint) {
  const Result result =
      estimated(reflected, {{"sweep.sigma", "[0.1, 1.6]"}, {"estimate.tolerance", "0.01"}});
  EXPECT_NEAR(observed(result, "x/mean", 0), reflected_mean / 8, 0.06);
  EXPECT_NEAR(observed(result, "x/mean", 1), reflected_mean * 2, 0.06);
  EXPECT_GT(figure(result, "work", 1), 3 * figure(result, "work", 0));
}

TEST(Estimate, SaysSoWhenTheToleranceIsOutOfReach) {
  const Result result = estimated(reflected, {{"estimate.tolerance", "1e-9"}});
  EXPECT_EQ(json_at(result.json(), "/results/0/reached"), "false");
  EXPECT_TRUE(mentions(result.warnings().at(0), {"not reached", "max_work"}));
  EXPECT_GT(observed(result, "x/bias"), 0.003);
}

TEST(Estimate, LeavesOutGridsThatAreUnstable) {
  constexpr std::string_view stiff = R"json({
    "model": {"equations": ["dx = -90*x*dt + 3*dW"]},
    "time": {"end": 1, "steps": 2},
    "observe": {"square": "x^2"},
    "estimate": {"tolerance": 0.002}
  })json";
  const Result result = estimated(stiff);
  EXPECT_NEAR(observed(result, "square/mean"), 0.05, 3 * 0.002);
  EXPECT_GE(figure(result, "levels/0/steps"), 64);
  EXPECT_TRUE(result.warnings().empty());
}

TEST(Estimate, DropsCoarseLevelsThatOnlyAddVariance) {
  // At 4 steps the rate is only just stable.
  const Result result =
      estimated(reflected, {{"rate", "5.3"}, {"sigma", "3"}, {"estimate.tolerance", "0.005"}});
  EXPECT_NEAR(observed(result, "x/mean"), 3 / std::sqrt(5.3 * std::numbers::pi), 3 * 0.005);
  EXPECT_GT(figure(result, "levels/0/steps"), 4);
}

TEST(Estimate, GivesAHittingTimeOverThePathsThatHit) {
  constexpr std::string_view passage = R"json({
    "model": {"equations": ["dx = 1.3*dW"]},
    "time": {"end": 0.8, "steps": 8},
    "observe": {"hit": {"first_time": "x >= 1"}},
    "estimate": {"tolerance": 0.005}
  })json";
  // With a the level over sigma, P = erfc(a / sqrt(2 T)) and E[time; hit] follows by parts.
  constexpr double a = 1 / 1.3;
  const double probability = std::erfc(a / std::sqrt(1.6));
  const double time =
      a * std::sqrt(1.6 / std::numbers::pi) * std::exp(-a * a / 1.6) / probability - a * a;
  const Result result = estimated(passage);
  EXPECT_NEAR(observed(result, "hit/mean"), time, 3 * 0.005);
  EXPECT_NEAR(observed(result, "hit/probability"), probability, 0.02);
}

// On the fine levels no path of a few may differ, though the bias is still there.
TEST(Estimate, KeepsItsToleranceForAProbability) {
  constexpr std::string_view passage = R"json({
    "model": {"parameters": {"copy": 0}, "equations": ["dx = 1.3*dW"]},
    "time": {"end": 0.8, "steps": 8},
    "stop": "x >= 1",
    "observe": {"hit": "x >= 1"},
    "sweep": {"copy": {"from": 1, "to": 40, "count": 40}},
    "noise": "independent",
    "estimate": {"tolerance": 0.015}
  })json";
  const Result result = estimated(passage);
  double squared_errors = 0;
  for (std::size_t point = 0; point < 40; ++point) {
    squared_errors +=
        std::pow(observed(result, "hit/mean", point) - std::erfc(1 / 1.3 / std::sqrt(1.6)), 2);
    EXPECT_GT(observed(result, "hit/bias", point), 0);
  }
  EXPECT_LE(std::sqrt(squared_errors / 40), 0.015);
}

TEST(Estimate, RefinesAnOdeAlone) {
  constexpr std::string_view decay = R"json({
    "model": {"equations": ["dx = -1.7*x*dt"], "initial": {"x": 3}},
    "time": {"end": 1, "steps": 8},
    "estimate": {"tolerance": 1e-4}
  })json";
  const Result result = estimated(decay);
  const double error = std::abs(observed(result, "x/mean") - 3 * std::exp(-1.7));
  EXPECT_LT(error, 1e-4);
  EXPECT_NEAR(observed(result, "x/bias"), error, 0.15 * error);
  EXPECT_NEAR(observed(result, "x/order/value"), 1, 0.01);
  EXPECT_EQ(figure(result, "levels/0/paths"), 1);
}

TEST(Estimate, IsNotFooledByCoarseGridsThatAgree) {
  constexpr std::string_view hidden = R"json({
    "model": {"equations": ["dx = 2*dt", "dy = sin(16*pi*t)^2*dt"]},
    "time": {"end": 2, "steps": 4},
    "observe": {"hit": {"first_time": "x >= 1.9"}, "y": "y"},
    "estimate": {"tolerance": 1e-4}
  })json";
  const Result result = estimated(hidden);
  EXPECT_NEAR(observed(result, "hit/mean"), 0.95, 1e-4);
  EXPECT_NEAR(observed(result, "y/mean"), 1, 1e-4);
}

TEST(Estimate, FindsTheStableGridsOfAMechanicalModel) {
  constexpr std::string_view spring = R"json({
    "model": {"type": "mechanical", "coordinates": ["q"], "mass": 2, "potential": "50*q^2", "damping": 6, "temperature": 0.5},
    "time": {"end": 8, "steps": 4},
    "observe": {"stored": "50*q^2"},
    "estimate": {"tolerance": 0.01, "max_work": 1e9}
  })json";
  const Result result = estimated(spring);
  EXPECT_NEAR(observed(result, "stored/mean"), 0.25, 0.03);
  EXPECT_TRUE(result.warnings().empty());
}

TEST(Estimate, NeedsAPositiveTolerance) {
  EXPECT_TRUE(refuses([] { estimated(sound_study); }, {"`estimate.tolerance`"}));
  EXPECT_TRUE(refuses(
      [] {
        estimated(reflected, {{"estimate.tolerance", "0"}});
      },
      {"estimate.tolerance", "positive"}));
}

}  // namespace
}  // namespace stiction::test
