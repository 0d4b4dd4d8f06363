// The noise and the statistics of whole ensembles, on models whose law is plain.
#include <algorithm>
#include <set>

#include "support/samples.hpp"
#include "support/studies.hpp"

namespace stiction::test {
namespace {

constexpr std::string_view brownian = R"json({
  "model": {"parameters": {"sigma": 1.5, "x0": 0}, "equations": ["dx = sigma*dW"],
            "initial": {"x": "x0"}},
  "time": {"end": 2, "steps": 8},
  "paths": 20000
})json";

Verdict is_gaussian_variance(double variance, double expected, double paths = 20'000) {
  return within_errors(variance, expected, expected * std::sqrt(2 / (paths - 1)));
}

TEST(BrownianMotion, GivesEachPathItsOwnNoise) {
  EXPECT_TRUE(is_gaussian_variance(observed(run_study(brownian), "x/variance"), 1.5 * 1.5 * 2));
  const std::vector<Values> paths = saved_paths(brownian, 3000).by_path("x");
  EXPECT_EQ(std::set(paths.begin(), paths.end()).size(), 3000U);
}

TEST(BrownianMotion, DoesNotRepeatItsNoiseOverManySteps) {
  const Result result = run_study(brownian, {{"time.steps", "3e5"}, {"paths", "512"}});
  EXPECT_TRUE(is_gaussian_variance(observed(result, "x/variance"), 1.5 * 1.5 * 2, 512));
}

// Published results rest on these bits. If this fails, the change is wrong and not the test.
TEST(BrownianMotion, KeepsItsNoiseForASeed) {
  const Settings unit_steps{{"sigma", "1"}, {"time.end", "5"}, {"time.steps", "5"}, {"seed", "42"}};
  const std::vector<Values> paths = saved_paths(brownian, 300, unit_steps).by_path("x");
  EXPECT_EQ(paths[0][1], 0x1.f0bcb6p-1);
  EXPECT_EQ(paths[0][5], 0x1.49d26ap-3);
  EXPECT_EQ(paths[299][5], 0x1.010caecp-2);
}

TEST(BrownianMotion, OfTheNextSeedIsUnrelatedAtEveryShift) {
  const auto increments = [](const std::string& seed, int path_shift, std::size_t step_shift) {
    const std::vector<Values> paths = saved_paths(brownian, 402, {{"seed", seed}}).by_path("x");
    Values all;
    std::for_each(paths.begin() + path_shift, paths.begin() + path_shift + 400,
                  [&](const Values& x) {
                    for (std::size_t i = step_shift; i < step_shift + 6; ++i) {
                      all.push_back(x[i + 1] - x[i]);
                    }
                  });
    return all;
  };
  const Values own = increments("6", 1, 1);
  for (int path_shift = 0; path_shift < 3; ++path_shift) {
    for (std::size_t step_shift = 0; step_shift < 3; ++step_shift) {
      EXPECT_TRUE(uncorrelated(own, increments("7", path_shift, step_shift)));
    }
  }
}

TEST(BrownianMotion, KeepsItsFirstPathsWhenMoreAreAdded) {
  std::vector<Values> many = saved_paths(brownian, 700).by_path("x");
  many.resize(5);
  EXPECT_EQ(saved_paths(brownian, 5, {{"paths", "5"}}).by_path("x"), many);
}

TEST(BrownianMotion, IsReportedAtGridPointsAndNeverInterpolated) {
  const Csv series(
      run_study(brownian, {{"time.steps", "7"}, {"time.outputs", "3"}}).csv(Table::Series));
  const Values times = series.numbers("t");
  ASSERT_EQ(times, (Values{0, 2 * 2 / 7.0, 2 * 5 / 7.0, 2}));
  for (std::size_t i = 0; i < times.size(); ++i) {
    EXPECT_TRUE(is_gaussian_variance(series.numbers("variance")[i], 1.5 * 1.5 * times[i]));
  }
}

TEST(BrownianMotion, SpreadsByTheTimeOnAnUnevenGrid) {
  const Result result = run_study(brownian, {{"time", R"({"grid": [-1, -0.99, 0.5, 0.6, 4]})"}});
  const Csv series(result.csv(Table::Series));
  const Values times = series.numbers("t");
  ASSERT_EQ(times, (Values{-1, -0.99, 0.5, 0.6, 4}));
  for (std::size_t i = 0; i < times.size(); ++i) {
    EXPECT_TRUE(is_gaussian_variance(series.numbers("variance")[i], 1.5 * 1.5 * (times[i] + 1)));
  }
}

TEST(BrownianMotion, IsTheSamePathInSingleAndDoublePrecision) {
  const Values twice = saved_paths(brownian, 100).numbers("x");
  const Values single = saved_paths(brownian, 100, {{"precision", "single"}}).numbers("x");
  ASSERT_EQ(single.size(), twice.size());
  EXPECT_NE(single, twice);
  for (std::size_t i = 0; i < single.size(); ++i) {
    ASSERT_NEAR(single[i], twice[i], 4e-6);
    ASSERT_EQ(single[i], static_cast<float>(single[i]));
  }
}

TEST(Statistics, EqualThoseOfTheSavedPathsForAnyCount) {
  for (const std::size_t count : {2, 7, 255, 256, 257, 1300}) {
    const Settings settings{{"paths", std::to_string(count)}, {"x0", "3"}};
    const Values ends = last_of_each(saved_paths(brownian, count, settings).by_path("x"));
    const Result result = run_study(brownian, settings);
    EXPECT_EQ(figure(result, "paths"), count);
    EXPECT_NEAR(observed(result, "x/mean"), mean_of(ends), 1e-13);
    EXPECT_NEAR(observed(result, "x/variance"), variance_of(ends), 1e-12);
    EXPECT_NEAR(observed(result, "x/stderr"), standard_error_of(ends), 1e-13);
    EXPECT_EQ(observed(result, "x/min"), *std::min_element(ends.begin(), ends.end()));
    EXPECT_EQ(observed(result, "x/max"), *std::max_element(ends.begin(), ends.end()));
  }
}

TEST(Statistics, KeepASmallVarianceBesideAHugeMean) {
  EXPECT_NEAR(observed(run_study(brownian, {{"x0", "1e9"}}), "x/variance"),
              observed(run_study(brownian), "x/variance"), 1e-6);
}

TEST(Statistics, GiveExactlyNoVarianceWithoutNoise) {
  const Result result = run_study(brownian, {{"sigma", "0"}, {"x0", "0.2345"}, {"paths", "1001"}});
  EXPECT_EQ(observed(result, "x/mean"), 0.2345);
  EXPECT_EQ(observed(result, "x/variance"), 0);
  EXPECT_EQ(observed(result, "x/stderr"), 0);
}

TEST(Statistics, OfOnePathHaveNoSpread) {
  const Result result = run_study(brownian, {{"paths", "1"}});
  EXPECT_EQ(observed(result, "x/mean"), observed(result, "x/max"));
  EXPECT_EQ(json_at(result.json(), "/results/0/observables/x/stderr"), "null");
  EXPECT_EQ(json_at(result.json(), "/results/0/observables/x/variance"), "null");
}

TEST(NoiseMatrix, GivesTheCovarianceOfItsRows) {
  const Result result = run_study(R"json({
    "model": {"equations": ["dx = dW1", "dy = dW1 + dW2", "dz = 2*dW2"]},
    "time": {"end": 0.7, "steps": 5},
    "paths": 40000,
    "observe": {"xx": "x*x", "xy": "x*y", "xz": "x*z", "yy": "y*y", "yz": "y*z", "zz": "z*z",
                "rest": "y - x - z/2"}
  })json");
  for (const auto& [name, product] : std::vector<std::pair<std::string, double>>{
           {"xx", 1}, {"xy", 1}, {"xz", 0}, {"yy", 2}, {"yz", 2}, {"zz", 4}}) {
    EXPECT_TRUE(has_mean(result, name, 0.7 * product));
  }
  EXPECT_LT(observed(result, "rest/variance"), 1e-28);
}

}  // namespace
}  // namespace stiction::test
