// Every form of observable, and stopping, worked out again from the saved states.
#include <algorithm>
#include <limits>
#include <map>

#include "support/samples.hpp"
#include "support/studies.hpp"

namespace stiction::test {
namespace {

constexpr std::string_view watched = R"json({
  "model": {"parameters": {"level": 0.9}, "equations": ["dx = -0.4*x*dt + 1.3*dW"],
            "initial": {"x": 0.3}},
  "time": {"grid": [0.5, 0.6, 0.85, 0.9, 1.2, 1.3, 1.7, 1.75, 2.1, 2.5], "burn_in": 0.88},
  "paths": 300,
  "observe": {
    "clock": "t", "plain": "x^2 + 3*t", "boxed": {"value": "x^2 + 3*t"},
    "high": {"max": "x"}, "low": {"min": "x*t", "from": 0.5},
    "area": {"integral": "x*t", "from": 0.6}, "typical": {"average": "x^2"},
    "crossing": {"first_time": "x > level"}, "late": {"first_time": "x > level", "from": 1.25},
    "exceeds": "high > level", "earlier": "at(2*x, 1.2)", "fall": {"max": "high - x", "from": 1.2}
  }
})json";
const Settings stopping{{"stop", "x < -0.5"}};
constexpr double missing = std::numeric_limits<double>::quiet_NaN();

// What each observable should be at grid point `last` of one path. Grid point 3 ends the burn-in.
std::map<std::string, double> by_hand(const Values& t, const Values& x, std::size_t last) {
  double high = missing;
  double low = missing;
  double fall = missing;
  double crossing = missing;
  double late = missing;
  double area = 0;
  double squares = 0;
  for (std::size_t i = 0; i <= last; ++i) {
    low = std::fmin(low, x[i] * t[i]);
    if (i >= 3) high = std::fmax(high, x[i]);
    if (i >= 4) fall = std::fmax(fall, high - x[i]);
    if (x[i] > 0.9) crossing = std::fmin(crossing, t[i]);
    if (x[i] > 0.9 && i >= 5) late = std::fmin(late, t[i]);
    if (i > 1) area += (t[i] - t[i - 1]) * (x[i] * t[i] + x[i - 1] * t[i - 1]) / 2;
    if (i > 3) squares += (t[i] - t[i - 1]) * (x[i] * x[i] + x[i - 1] * x[i - 1]) / 2;
  }
  const double square = x[last] * x[last];
  const double typical = last > 3 ? squares / (t[last] - t[3]) : square;
  return {{"clock", t[last]},
          {"plain", square + 3 * t[last]},
          {"boxed", square + 3 * t[last]},
          {"high", high},
          {"low", low},
          {"area", area},
          {"typical", last < 3 ? missing : typical},
          {"crossing", crossing},
          {"late", late},
          {"exceeds", static_cast<double>(high > 0.9)},
          {"earlier", 2 * x[std::min<std::size_t>(last, 4)]},
          {"fall", fall}};
}

std::size_t stopping_point(const Values& x) {
  return std::find_if(x.begin(), x.end(), [](double value) { return value < -0.5; }) - x.begin();
}

// By observable, over the paths on which it exists. The states are those of a run with no stop.
std::map<std::string, Values> samples_at(const Csv& saved, std::size_t point, bool stops) {
  const Values t = saved.by_path("t")[0];
  std::map<std::string, Values> samples;
  for (const Values& x : saved.by_path("x")) {
    for (const auto& [name, value] :
         by_hand(t, x, stops ? std::min(point, stopping_point(x)) : point)) {
      if (!std::isnan(value)) samples[name].push_back(value);
    }
  }
  return samples;
}

void expect_the_same_statistics(const Result& result, bool stops) {
  const Csv saved = saved_paths(watched, 300);
  const std::map<std::string, Values> samples = samples_at(saved, 9, stops);
  ASSERT_EQ(samples.size(), 12U);
  for (const auto& [name, values] : samples) {
    EXPECT_NEAR(observed(result, name + "/mean"), mean_of(values), 1e-12) << name;
    EXPECT_NEAR(observed(result, name + "/stderr"), standard_error_of(values), 1e-12) << name;
  }
  for (const std::string name : {"crossing", "late"}) {
    EXPECT_DOUBLE_EQ(observed(result, name + "/probability"),
                     static_cast<double>(samples.at(name).size()) / 300);
  }
  for (std::size_t point = 3; point < 10; ++point) {
    for (const auto& [name, values] : samples_at(saved, point, stops)) {
      EXPECT_NEAR(observed(result, name + "/series/mean/" + std::to_string(point)), mean_of(values),
                  1e-12)
          << name << " at " << point;
    }
  }
}

TEST(Observables, OfEveryFormEqualThoseWorkedOutFromThePaths) {
  const Result result = run_study(watched);
  expect_the_same_statistics(result, false);
  EXPECT_EQ(figure(result, "stopped"), 0);
}

TEST(Observables, DoNotExistBeforeTheirWindowOpens) {
  const Result result = run_study(watched);
  EXPECT_TRUE(std::isnan(observed(result, "high/series/mean/2")));
  EXPECT_TRUE(std::isnan(observed(result, "typical/series/mean/2")));
  EXPECT_EQ(observed(result, "area/series/mean/1"), 0);
  EXPECT_EQ(result.failed_paths(), 0U);
}

TEST(Observables, FirstTimeCountsTheStartAndMayNeverCome) {
  const Result at_once = run_study(watched, {{"level", "0.2"}});
  EXPECT_EQ(observed(at_once, "crossing/max"), 0.5);
  EXPECT_EQ(observed(at_once, "crossing/probability"), 1);
  const Result never = run_study(watched, {{"level", "50"}});
  EXPECT_EQ(json_at(never.json(), "/results/0/observables/crossing/mean"), "null");
  EXPECT_EQ(observed(never, "crossing/probability"), 0);
  EXPECT_EQ(never.failed_paths(), 0U);
}

TEST(Observables, AtATimeBetweenGridPointsTakeTheNextAndSaySo) {
  const Result result = run_study(watched, {{"observe.earlier", "at(2*x, 1)"}});
  EXPECT_EQ(observed(result, "earlier/mean"), observed(run_study(watched), "earlier/mean"));
  EXPECT_TRUE(mentions(result.warnings().at(0), {"next grid point", "1.2"}));
}

TEST(Stop, FreezesTheTimeAndEveryObservable) {
  const Result result = run_study(watched, stopping);
  expect_the_same_statistics(result, true);
  const std::vector<Values> paths = saved_paths(watched, 300).by_path("x");
  const auto stopped = std::count_if(paths.begin(), paths.end(),
                                     [](const Values& x) { return stopping_point(x) < x.size(); });
  EXPECT_GT(stopped, 50);
  EXPECT_EQ(figure(result, "stopped"), stopped);
  EXPECT_EQ(result.failed_paths(), 0U);
}

constexpr std::string_view blowing_up = R"json({
  "model": {"parameters": {"x0": 2}, "equations": ["dx = x^2*dt"], "initial": {"x": "x0"}},
  "time": {"end": 16, "steps": 64},
  "stop": "peak > 10",
  "observe": {"x": "x", "when": "t", "peak": {"max": "x"}}
})json";

// The steps give 2, 3, 5.25 and 12.140625.
TEST(Stop, SparesAPathThatWouldFailLater) {
  const Result result = run_study(blowing_up);
  EXPECT_EQ(result.failed_paths(), 0U);
  EXPECT_EQ(observed(result, "x/mean"), 12.140625);
  EXPECT_EQ(observed(result, "when/mean"), 0.75);
}

TEST(Stop, CanHoldAtTheStart) {
  const Result result = run_study(blowing_up, {{"x0", "11"}});
  EXPECT_EQ(figure(result, "stopped"), 1);
  EXPECT_EQ(observed(result, "x/mean"), 11);
  EXPECT_EQ(observed(result, "when/mean"), 0);
}

TEST(Observables, AConditionOnAFirstTimeHasNoSecondProbability) {
  const Result result = run_study(R"json({
    "model": {"parameters": {"speed": "uniform(0, 2)"}, "equations": ["dx = speed*dt"]},
    "time": {"end": 2, "steps": 4}, "paths": 500,
    "observe": {"tau": {"first_time": "x >= 1"}, "hit": "tau <= t"}})json");
  EXPECT_TRUE(has_mean(result, "hit", 0.75));
  EXPECT_NEAR(observed(result, "tau/probability"), observed(result, "hit/mean"), 1e-14);
  EXPECT_FALSE(mentions(json_at(result.json(), "/results/0/observables/hit"), {"probability"}));
}

}  // namespace
}  // namespace stiction::test
