// Derived figures and their errors, against Gaussian closed forms.
#include <cmath>

#include "support/studies.hpp"

namespace stiction::test {
namespace {

constexpr std::string_view pair = R"json({
  "model": {"parameters": {"far": 0, "k": 0}, "initial": {"x": "far"},
            "equations": ["dx = -k*x*dt + 1.5*dW1", "dy = -k*y*dt + 0.8*dW1 + 0.6*dW2"]},
  "time": {"end": 2, "steps": 8}, "paths": 40000,
  "observe": {"x": "x", "y": "y", "late": {"first_time": "y > 1"}},
  "derive": {"D": "var(x)/(2*t)", "twice": "2*D", "rho": "cov(x, y)/sqrt(var(x)*var(y))",
             "gap": "mean(x) - mean(y) - far", "wait": "mean(late)", "both": "cov(x, y)",
             "scatter": "var(late)", "joint": "cov(late, y)"}
})json";

TEST(Derived, HaveTheirValuesAndErrorsHoweverLargeTheMean) {
  for (const char* far : {"0", "1e9"}) {
    const Result result = run_study(pair, {{"far", far}});
    for (const auto& [name, value, spread] : {std::tuple("D", 1.125, 1.125 * std::sqrt(2.0)),
                                              {"twice", 2.25, 2.25 * std::sqrt(2.0)},
                                              {"rho", 0.8, 0.36},
                                              {"gap", 0.0, std::sqrt(1.7)}}) {
      const std::string place = std::string("derived/") + name;
      EXPECT_TRUE(within_errors(figure(result, place + "/value"), value, spread / 200)) << name;
      EXPECT_NEAR(figure(result, place + "/stderr") * 200 / spread, 1, 0.04) << name;
    }
    EXPECT_EQ(figure(result, "derived/wait/value"), observed(result, "late/mean"));
    EXPECT_NEAR(figure(result, "derived/wait/stderr") / observed(result, "late/stderr"), 1, 1e-3);
    EXPECT_EQ(Result::from_json(result.json()).csv(), result.csv());
  }
}

TEST(Derived, ErrorsMatchTheSpreadOverSeeds) {
  constexpr int seeds = 300;
  for (const char* sampling : {"random", "sobol"}) {
    std::vector<Result> results;
    for (int seed = 0; seed < seeds; ++seed)
      results.push_back(run_study(
          pair, {{"paths", "1024"}, {"seed", std::to_string(seed)}, {"sampling", sampling}}));
    for (const std::string name : {"rho", "scatter", "joint"}) {
      double mean = 0;
      double square = 0;
      double claimed = 0;
      for (const Result& result : results) {
        mean += figure(result, "derived/" + name + "/value") / seeds;
        square += std::pow(figure(result, "derived/" + name + "/value"), 2) / seeds;
        claimed += std::pow(figure(result, "derived/" + name + "/stderr"), 2) / seeds;
      }
      EXPECT_NEAR((square - mean * mean) / claimed, 1, 4 * std::sqrt(2.0 / seeds))
          << name << sampling;
    }
  }
}

TEST(Derived, TheAuditFindsTheirBias) {
  const Result result = audit_study(pair, {{"k", "1"}});
  const double on_grid = 0.25 * (1 - std::pow(0.75, 16)) / (1 - 0.75 * 0.75);
  const double bias = on_grid - (1 - std::exp(-4.0)) / 2;
  EXPECT_NEAR(figure(result, "derived/both/bias") / (1.2 * bias), 1, 0.08);
  EXPECT_NEAR(figure(result, "derived/D/bias") / (2.25 / 4 * bias), 1, 0.08);
  EXPECT_EQ(json_at(result.json(), "/results/0/derived/D/verdict"), R"("biased")");
}

TEST(Derived, WhatHasNoValueOrNoErrorIsWarnedOf) {
  const Result swept = run_study(pair, {{"sweep", R"({"far": [0, 1e9]})"}});
  EXPECT_TRUE(std::isnan(figure(swept, "derived/D/stderr", 1)));
  EXPECT_TRUE(mentions(swept.json(), {"has no standard error"}));
  EXPECT_TRUE(mentions(run_study(pair, {{"derive.D", "log(-var(x))"}}).json(), {"has no value"}));
  EXPECT_TRUE(refuses([] { check(make_study(pair, {{"derive.D", "x^2"}})); }, {"mean(x)"}));
  EXPECT_TRUE(refuses([] { check(make_study(pair, {{"derive.D", "mean(x^2)"}})); }, {"observe"}));
}

}  // namespace
}  // namespace stiction::test
