// Paths that turn non-finite are counted, left out of every statistic, and named in a warning.
#include <algorithm>

#include "support/samples.hpp"
#include "support/studies.hpp"

namespace stiction::test {
namespace {

constexpr std::string_view square_root = R"json({
  "model": {"equations": ["dx = (1 - x)*dt + 2*sqrt(x)*dW"], "initial": {"x": 0.5}},
  "time": {"end": 1, "steps": 16},
  "paths": 1000
})json";

TEST(FailedPaths, AreLeftOutOfEarlierOutputsToo) {
  const Result result = run_study(square_root);
  Values middles;
  Values ends;
  for (const Values& path : saved_paths(square_root, 1000).by_path("x")) {
    if (std::isnan(path.back())) continue;
    middles.push_back(path[2]);
    ends.push_back(path.back());
  }
  ASSERT_GT(ends.size(), 100U);
  ASSERT_LT(ends.size(), 900U);
  EXPECT_EQ(result.failed_paths(), 1000 - ends.size());
  EXPECT_EQ(figure(result, "failed"), 1000 - ends.size());
  EXPECT_NEAR(observed(result, "x/mean"), mean_of(ends), 1e-13);
  EXPECT_NEAR(observed(result, "x/stderr"), standard_error_of(ends), 1e-13);
  EXPECT_NEAR(observed(result, "x/series/mean/2"), mean_of(middles), 1e-13);
}

TEST(FailedPaths, AreReportedWithTheFirstOfThemAndItsTime) {
  const std::vector<Values> paths = saved_paths(square_root, 1000).by_path("x");
  const auto path = std::find_if(paths.begin(), paths.end(),
                                 [](const Values& x) { return std::isnan(x.back()); });
  ASSERT_NE(path, paths.end());
  const auto negative = std::find_if(path->begin(), path->end(), [](double x) { return x < 0; });
  const double time = static_cast<double>(negative - path->begin() + 1) / 16;

  const Result result = run_study(square_root);
  ASSERT_EQ(result.warnings().size(), 1U);
  EXPECT_TRUE(mentions(result.warnings()[0],
                       {std::to_string(result.failed_paths()) + " of 1000 paths failed",
                        "Path " + std::to_string(path - paths.begin()) + " ",
                        "at t = " + ::testing::PrintToString(time) + ".", "sqrt(max(x, 0))"}));
}

TEST(FailedPaths, AreAvoidedByABox) {
  const Result result =
      run_study(square_root, {{"model.laws", R"([{"law": "box", "on": "x", "lower": 0}])"},
                              {"observe", R"({"least": {"min": "x"}})"}});
  EXPECT_EQ(result.failed_paths(), 0U);
  EXPECT_TRUE(result.warnings().empty());
  EXPECT_EQ(observed(result, "least/min"), 0);
}

// Each parameter breaks the model in its own way.
constexpr std::string_view fragile = R"json({
  "model": {
    "parameters": {"push": 0, "shift": 100, "floor": -100, "room": 100},
    "equations": ["dx = dW", "dy = exp(push)*dt", "dv = dt"],
    "laws": [{"law": "box", "on": "y", "upper": 2},
             {"law": "friction", "on": "v", "threshold": "room - t*x^2"}]
  },
  "time": {"end": 2, "steps": 8},
  "paths": 2000,
  "observe": {"x": {"value": "x", "histogram": {"range": [-9, 9], "bins": 1}, "quantiles": [0]},
              "logarithm": "log(x + shift)", "peak": {"max": "sqrt(t - floor)"}}
})json";

TEST(FailedPaths, AreNotHiddenByAWallAndLeaveNullFigures) {
  EXPECT_EQ(run_study(fragile).failed_paths(), 0U);
  const Result result = run_study(fragile, {{"push", "1000"}});
  EXPECT_EQ(result.failed_paths(), 2000U);
  for (const std::string name : {"mean", "stderr", "variance", "min", "max", "quantiles/0/value"}) {
    EXPECT_EQ(json_at(result.json(), "/results/0/observables/x/" + name), "null") << name;
  }
}

TEST(FailedPaths, IncludeThoseWhoseObservableDoesNotExist) {
  const Result result = run_study(fragile, {{"shift", "0"}});
  EXPECT_TRUE(is_binomial(figure(result, "failed"), 2000, 0.5));
  EXPECT_GT(observed(result, "x/min"), 0);
  EXPECT_GT(observed(result, "x/quantiles/0/value"), 0);
  EXPECT_EQ(observed(result, "x/histogram/counts/0"), 2000 - figure(result, "failed"));
  EXPECT_TRUE(mentions(result.warnings().at(0), {"\"logarithm\"", "not finite"}));
}

TEST(FailedPaths, AreNotHiddenByARunningMaximum) {
  EXPECT_EQ(run_study(fragile, {{"floor", "0.6"}}).failed_paths(), 2000U);
}

TEST(FailedPaths, IncludeThoseOnWhichALawStopsBeingMonotone) {
  const Result result = run_study(fragile, {{"room", "3"}});
  EXPECT_GT(result.failed_paths(), 200U);
  EXPECT_LT(result.failed_paths(), 1800U);
  EXPECT_TRUE(mentions(result.warnings().at(0), {"model.laws[1].threshold"}));
}

TEST(FailedPaths, AreCountedForEachSweepPoint) {
  const Result result = run_study(fragile, {{"sweep", R"({"push": [0, 1000, 2]})"}});
  EXPECT_EQ(figure(result, "failed", 0), 0);
  EXPECT_EQ(figure(result, "failed", 1), 2000);
  EXPECT_EQ(figure(result, "failed", 2), 0);
  EXPECT_TRUE(mentions(result.warnings().at(0), {"2000 of 6000", "push = 1000"}));
}

}  // namespace
}  // namespace stiction::test
