// Sweeps: their points, the order of those, and their noise.
#include "support/samples.hpp"
#include "support/studies.hpp"

namespace stiction::test {
namespace {

constexpr std::string_view plain = R"json({
  "model": {
    "parameters": {"a": 0.5, "Z": 2, "T": 1.5, "rate": "3*a", "kick": "normal(0, 0.2)"},
    "equations": ["dx = -rate*x*dt + Z*dW"],
    "laws": [{"law": "friction", "on": "x", "threshold": "a"}],
    "initial": {"x": "a + kick"}
  },
  "time": {"end": "T", "steps": 6},
  "paths": 300,
  "observe": {"x": {"value": "x", "quantiles": [0.3]}, "peak": {"max": "x"}, "twice": "2*rate"}
})json";

std::string observables(const Result& result, int point) {
  return json_at(result.json(), "/results/" + std::to_string(point) + "/observables");
}

Values points_of(const std::string& range) {
  const Result result = run_study(plain, {{"sweep.a", range}, {"paths", "1"}});
  Values values;
  const Values rows = Csv(result.csv()).numbers("a");
  for (std::size_t row = 0; row < rows.size(); row += 3) values.push_back(rows[row]);
  return values;
}

TEST(Sweep, RunsEveryCombinationInCodePointOrderAndEachEqualsThePlainRun) {
  const Result swept =
      run_study(plain, {{"sweep", R"({"steps": [6, 9], "a": [0.7, 0.2, 0.4], "Z": [3, 0.5]})"}});
  int point = 0;
  for (const std::string z : {"3", "0.5"}) {
    for (const std::string a : {"0.7", "0.2", "0.4"}) {
      for (const std::string steps : {"6", "9"}) {
        EXPECT_EQ(figure(swept, "point/Z", point), std::stod(z));
        EXPECT_EQ(figure(swept, "point/a", point), std::stod(a));
        EXPECT_EQ(figure(swept, "point/steps", point), std::stod(steps));
        EXPECT_EQ(observables(swept, point++),
                  observables(run_study(plain, {{"Z", z}, {"a", a}, {"time.steps", steps}}), 0));
      }
    }
  }
}

TEST(Sweep, CanChangeTheEndTimeAndTheStep) {
  const Result swept = run_study(plain, {{"sweep", R"({"T": [0.5, 4], "step": [0.3, 0.25]})"}});
  EXPECT_EQ(observables(swept, 0),
            observables(run_study(plain, {{"T", "0.5"}, {"time.step", "0.3"}}), 0));
  EXPECT_EQ(observables(swept, 3),
            observables(run_study(plain, {{"T", "4"}, {"time.step", "0.25"}}), 0));
  EXPECT_EQ(observed(swept, "x/series/t/16", 3), 4);
}

TEST(Sweep, SharesItsNoiseUnlessToldNotTo) {
  const Settings repeated{{"sweep.a", "[0.5, 0.5]"}, {"paths", "2000"}};
  const Result shared = run_study(plain, repeated);
  EXPECT_EQ(observables(shared, 0), observables(shared, 1));

  Settings independent = repeated;
  independent.emplace_back("noise", "independent");
  const std::vector<Values> paths = saved_paths(plain, 2000, independent).by_path("x");
  ASSERT_EQ(paths.size(), 4000U);
  for (const std::size_t time : {0, 6}) {
    Values first;
    Values second;
    for (std::size_t path = 0; path < 2000; ++path) {
      first.push_back(paths[path][time]);
      second.push_back(paths[2000 + path][time]);
    }
    EXPECT_TRUE(uncorrelated(first, second)) << time;
  }
}

TEST(Sweep, RangesHoldRoundNumbers) {
  EXPECT_EQ(points_of(R"({"from": 0.1, "to": 0.5, "count": 5})"),
            (Values{0.1, 0.2, 0.3, 0.4, 0.5}));
  EXPECT_EQ(points_of(R"({"from": 10, "to": 0.01, "count": 4, "log": true})"),
            (Values{10, 1, 0.1, 0.01}));
  EXPECT_EQ(points_of(R"({"from": 2, "to": 3, "count": 1})"), Values{2});
  EXPECT_EQ(points_of(R"(["pi/4", 2])"), (Values{std::numbers::pi / 4, 2}));
}

TEST(Sweep, OfManyPointsWithFewPathsGivesEachItsOwnValueAndNoSeries) {
  const Result result =
      run_study(plain, {{"sweep.a", R"({"from": 1, "to": 1001, "count": 1001})"}, {"paths", "3"}});
  for (std::size_t point = 0; point <= 1000; ++point) {
    ASSERT_EQ(observed(result, "twice/mean", point), 6 * (point + 1));
  }
  EXPECT_FALSE(mentions(observables(result, 0), {"series"}));
}

TEST(Sweep, GivesWayToASetValue) {
  const Result result = run_study(plain, {{"sweep.a", "[7, 8]"}, {"a", "0.25"}});
  EXPECT_EQ(json_at(result.json(), "/results/0/point"), "{}");
  EXPECT_EQ(observed(result, "twice/mean"), 1.5);
}

TEST(Sweep, OfAConvergenceStudyEqualsThePlainOneAtEachPoint) {
  const Result swept = converge_study(plain, {{"converge.levels", "2"}, {"sweep.a", "[0.7, 0.2]"}});
  const Result single = converge_study(plain, {{"converge.levels", "2"}, {"a", "0.2"}});
  for (const std::string part : {"/levels", "/fits"}) {
    EXPECT_EQ(json_at(swept.json(), "/results/1" + part),
              json_at(single.json(), "/results/0" + part));
  }
}

}  // namespace
}  // namespace stiction::test
