// The four schemes of constrained SDEs: their limits, their orders, and the warning about a wrong
// limit.
#include <array>
#include <cmath>
#include <string>

#include "support/studies.hpp"

namespace stiction::test {
namespace {

constexpr const char* every_projection =
    R"({"scheme": ["project-old-normal", "tangent-euler", "project-nearest", "project-predicted-normal"]})";
constexpr const char* projections =
    R"({"scheme": ["project-old-normal", "project-nearest", "project-predicted-normal"]})";

constexpr const char* ellipse = R"json({
  "model": {"parameters": {"a": 2, "s": 1, "d": 1}, "equations": ["dx = dW1", "dy = s*dW2"],
            "constraints": [{"level": "x^2/a^2 + y^2 - 1"}], "metric": [1, "d"], "initial": {"x": "a"}},
  "time": {"end": 1, "steps": 250}, "paths": 10000, "observe": {"xx": "x^2"}})json";

// E x^2 as the step vanishes, from the backward equation, in the order of every_projection.
struct Limits {
  const char* name;
  Settings settings;
  std::array<double, 4> at_one;
  std::array<double, 4> stationary;
};

void expect_limits(const Limits& limits) {
  SCOPED_TRACE(limits.name);
  Settings settings = limits.settings;
  settings.insert(settings.end(), {{"sweep", every_projection},
                                   {"observe.late", R"({"average": "x^2", "from": 0.5})"}});
  const Result result = run_study(ellipse, settings);
  std::string warnings;
  for (const std::string& warning : result.warnings()) warnings += warning;
  const std::array names{"scheme project-old-normal", "scheme tangent-euler",
                         "scheme project-nearest", "scheme project-predicted-normal"};
  for (std::size_t i = 0; i < 4; ++i) {
    EXPECT_TRUE(has_mean(result, "xx", limits.at_one.at(i), i)) << names.at(i);
    EXPECT_EQ(warnings.find(names.at(i)) != std::string::npos,
              limits.at_one.at(i) != limits.at_one[0])
        << names.at(i);
  }

  // tangent-euler leaves the surface, and so has no stationary law.
  settings.insert(settings.end(), {{"sweep", projections},
                                   {"time", R"({"end": 30, "step": 0.005})"},
                                   {"paths", "256"},
                                   {"observe.late.from", "10"}});
  const Result late = run_study(ellipse, settings);
  for (std::size_t i = 0; i < 3; ++i) {
    EXPECT_TRUE(has_mean(late, "late", limits.stationary.at(i == 0 ? 0 : i + 1), i)) << i;
  }
}

// One test, because all its runs share four kernels.
TEST(Constraints, EachSchemeReachesItsOwnLimitAndWarnsIfThatIsNotTheEquations) {
  expect_limits({"circle",
                 {{"a", "1"}, {"s", "0.5"}},
                 {0.792902, 0.792902, 0.707272, 0.707272},
                 {2 / 3.0, 2 / 3.0, 0.5, 0.5}});
  expect_limits({"circle in the noise's metric",
                 {{"a", "1"}, {"s", "0.5"}, {"d", "0.25"}},
                 {0.783470, 0.783470, 0.783470, 0.740670},
                 {0.579923, 0.579923, 0.579923, 0.415440}});
  expect_limits({"ellipse",
                 {},
                 {2.514481, 2.514481, 2.514481, 2.936170},
                 {1.680307, 1.680307, 1.680307, 2.338240}});
}

// On the circle the nearest point gains the drift (1 - s^2) x y along it, which is at most 3/8.
TEST(Constraints, TheWarningGivesTheSpuriousDriftAndAConsistentScheme) {
  const auto warnings_of = [](const Settings& settings) {
    std::string all;
    check(make_study(ellipse, settings),
          {.on_warning = [&](const std::string& warning) { all += warning; }});
    return all;
  };
  EXPECT_TRUE(mentions(warnings_of({{"a", "1"}, {"s", "0.5"}, {"scheme", "project-nearest"}}),
                       {"project-nearest", "drift of up to 0.3", "project-old-normal"}));
  EXPECT_TRUE(
      mentions(warnings_of({{"scheme", "project-nearest"}, {"sweep.s", "[1, 3]"}}), {"s = 3"}));
  EXPECT_TRUE(
      mentions(warnings_of({{"scheme", R"({"name": "project-old-normal", "metric": [1, 4]})"}}),
               {"noise is off", "model's own metric"}));
  EXPECT_EQ(warnings_of({{"scheme", R"({"name": "project-old-normal", "metric": 3})"}}), "");
  EXPECT_TRUE(mentions(
      warnings_of(
          {{"s", "2"},
           {"converge",
            R"({"levels": 1, "reference": {"steps": 4000, "scheme": "project-nearest"}})"}}),
      {"project-nearest"}));
}

void expect_order_one_half(const Result& result, std::size_t point) {
  EXPECT_NEAR(figure(result, "fits/final/order/value", point), 0.55,
              0.05 + 4 * figure(result, "fits/final/order/stderr", point))
      << point;
}

TEST(Constraints, ACommonReferenceShowsOrderOneHalfOrTheWrongLimit) {
  const Result circle = converge_study(example("wrong-limit"), {{"paths", "1000"}});
  expect_order_one_half(circle, 0);
  EXPECT_LT(figure(circle, "fits/final/order/value", 1), 0.1);
  EXPECT_GT(figure(circle, "levels/3/final/error", 1),
            3 * figure(circle, "levels/3/final/error", 0));

  // Isotropic noise gives the nearest point the right limit.
  const Result consistent = converge_study(
      ellipse,
      {{"sweep", R"({"scheme": ["tangent-euler", "project-nearest"]})"},
       {"time.steps", "64"},
       {"paths", "1000"},
       {"converge",
        R"({"levels": 3, "reference": {"steps": 2048, "scheme": "project-old-normal"}})"}});
  expect_order_one_half(consistent, 0);
  expect_order_one_half(consistent, 1);
}

constexpr const char* sphere = R"json({
  "model": {"parameters": {"n": 4, "r": 2.5, "s": 1.5}, "equations": ["dx[i] = s*dW[i] for i in 1..n"],
            "constraints": [{"sphere": "x[1..n]", "radius": "r", "name": "shell"}], "initial": {"x1": "r"}},
  "time": {"end": 1, "steps": 200}, "paths": 20000,
  "observe": {"x1": "x1", "gap": {"max": "abs(sqrt(sum(i, 1, n, x[i]^2)) - r)"}, "pull": "impulse(shell, x1)"}})json";

TEST(Constraints, BrownianMotionOnASphereForgetsItsStartAtTheKnownRate) {
  const Result result = run_study(sphere, {{"sweep", every_projection}});
  const double expected = 2.5 * std::exp(-3 * 1.5 * 1.5 / (2 * 2.5 * 2.5));
  for (std::size_t i = 0; i < 4; ++i) {
    EXPECT_TRUE(has_mean(result, "x1", expected, i));
    EXPECT_TRUE(has_mean(result, "pull", expected - 2.5, i));
    EXPECT_EQ(observed(result, "gap/max", i) < 1e-14, i != 1);
    EXPECT_EQ(figure(result, "fallbacks", i), 0);
  }
  EXPECT_TRUE(result.warnings().empty());
}

// At this step many have no root, so the fallbacks are compared too.
TEST(Constraints, NewtonsMethodAgreesWithTheClosedForms) {
  const Settings coarse{{"sweep", projections}, {"paths", "500"}, {"time.steps", "12"}, {"s", "2"}};
  Settings as_level = coarse;
  as_level.emplace_back("model.constraints",
                        R"([{"level": "sum(i, 1, n, x[i]^2) - r^2", "name": "shell"}])");
  const Result closed = run_study(sphere, coarse);
  const Result solved = run_study(sphere, as_level);
  for (std::size_t i = 0; i < 3; ++i) {
    EXPECT_NEAR(observed(solved, "x1/mean", i), observed(closed, "x1/mean", i), 1e-11);
    EXPECT_NEAR(observed(solved, "pull/mean", i), observed(closed, "pull/mean", i), 1e-11);
    EXPECT_EQ(figure(solved, "fallbacks", i), figure(closed, "fallbacks", i));
  }
  EXPECT_GT(figure(closed, "fallbacks"), 0);
}

// On the two-sphere a step has no root with the probability exp(-r^2 / (2 s^2 h)).
TEST(Constraints, StepsWithoutARootAreCountedAndStillLand) {
  const Settings coarse{{"n", "3"}, {"time.steps", "2"}};
  const auto expected = [](double steps) {
    return 20000 * steps * std::exp(-2.5 * 2.5 * steps / (2 * 1.5 * 1.5));
  };
  const Result result = run_study(sphere, coarse);
  EXPECT_TRUE(within_errors(figure(result, "fallbacks"), expected(2), std::sqrt(expected(2))));
  EXPECT_LT(observed(result, "gap/max"), 1e-14);
  EXPECT_TRUE(mentions(result.warnings().at(0), {"no root", "smaller steps"}));

  const double on_all_grids = expected(2) + expected(4) + expected(8);
  const Result ladder =
      converge_study(sphere, {{"n", "3"}, {"time.steps", "2"}, {"converge.levels", "2"}});
  EXPECT_TRUE(
      within_errors(figure(ladder, "fallbacks"), on_all_grids, 1.2 * std::sqrt(on_all_grids)));
}

// Brownian motion spreads by area, so on a torus E cos(angle round the tube) is r / 2R.
TEST(Constraints, ATorusIsFilledByAreaAndHeldForAMillionSteps) {
  constexpr const char* torus = R"json({
    "model": {"define": {"ring": "sqrt(x^2 + y^2) - 2"}, "equations": ["dx = dW1", "dy = dW2", "dz = dW3"],
              "constraints": [{"level": "ring^2 + z^2 - 0.64"}], "initial": {"x": 2.8}},
    "time": {"end": 5000, "steps": 1e6}, "paths": 16,
    "observe": {"outward": {"average": "ring/0.8"}, "gap": {"max": "abs(ring^2 + z^2 - 0.64)"}}})json";
  const Result result = run_study(torus);
  EXPECT_TRUE(has_mean(result, "outward", 0.8 / 4));
  EXPECT_LT(observed(result, "gap/max"), 1e-13);
}

// A tilted plane cuts the sphere in a circle of squared radius 4 - 1/2, about (1/2, 0, 1/2).
TEST(Constraints, TwoConstraintsHoldTogether) {
  const Result result =
      run_study(R"json({
    "model": {"equations": ["dx = 1.5*dW1", "dy = 1.5*dW2", "dz = 1.5*dW3", "dw = -dt"],
              "constraints": [{"sphere": ["x", "y", "z"], "radius": 2}, {"level": "x + z - 1"}],
              "laws": [{"law": "box", "on": "w", "lower": -0.5}],
              "initial": {"y": 3}, "project_initial": true},
    "time": {"end": 1, "steps": 200}, "paths": 10000,
    "observe": {"y": "y", "w": "w", "gap": {"max": "abs(x^2 + y^2 + z^2 - 4) + abs(x + z - 1)"}}})json",
                {{"sweep", R"({"scheme": ["project-old-normal", "project-nearest"]})"}});
  for (std::size_t i = 0; i < 2; ++i) {
    EXPECT_TRUE(has_mean(result, "y", std::sqrt(3.5) * std::exp(-2.25 / 7), i));
    EXPECT_LT(observed(result, "gap/max", i), 1e-13);
    EXPECT_EQ(observed(result, "w/mean", i), -0.5);
  }
  EXPECT_TRUE(result.warnings().empty());
}

TEST(Constraints, BadStartsAndSurfacesAreRefusedByName) {
  const auto is_refused = [](const Settings& settings, const Words& words) {
    return refuses([&] { check(make_study(ellipse, settings)); }, words);
  };
  EXPECT_TRUE(
      is_refused({{"model.initial.y", "0.1"}}, {"constraints[0]", "initial", "project_initial"}));
  EXPECT_TRUE(is_refused({{"model.constraints.0.level", "(x^2/a^2 + y^2 - 1)^2"}},
                         {"constraints[0]", "gradient"}));
  for (const char* projects : {"true", "false"}) {
    EXPECT_TRUE(is_refused({{"model.initial", "{}"}, {"model.project_initial", projects}},
                           {"gradient", "centre", "starts at 0"}));
  }
  EXPECT_TRUE(is_refused({{"model.constraints", R"([{"level": "x - 2"}, {"level": "x^2 - 4"}])"}},
                         {"constraints[1]", "dependent"}));
  EXPECT_TRUE(is_refused(
      {{"model.constraints.0.level", "(x^2 + y^2 - 1)^2"}, {"model.project_initial", "true"}},
      {"gradient"}));
  EXPECT_TRUE(is_refused({{"d", "-1"}}, {"model.metric", "positive definite"}));
  EXPECT_TRUE(is_refused({{"scheme", R"({"name": "project-nearest", "metric": [[1, 2], [2, 1]]})"}},
                         {"scheme.metric", "positive definite"}));
  EXPECT_TRUE(is_refused({{"model.constraints.0.level", "x - 2 - t"}}, {"level", "move"}));
  EXPECT_TRUE(is_refused({{"model.laws", R"([{"law": "box", "on": "y", "lower": 0}])"}},
                         {"laws[0]", "constraint"}));
  EXPECT_TRUE(is_refused({{"scheme", "euler"}}, {"with constraints", "project-old-normal"}));
}

}  // namespace
}  // namespace stiction::test
