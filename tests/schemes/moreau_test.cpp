// Contacts and impacts against closed forms.
#include <cmath>
#include <numbers>

#include "support/studies.hpp"

namespace stiction::test {
namespace {

constexpr double g = 9.81;

TEST(Moreau, ABallBouncesAndComesToRest) {
  const Result result = run_study(R"json({
    "model": {"type": "mechanical", "coordinates": ["z"], "mass": 3, "potential": "3*9.81*z",
              "contacts": [{"name": "floor", "gap": "z - 0.5", "restitution": 0.7}], "initial": {"z": 2.5}},
    "time": {"end": 5, "step": 0.0002},
    "observe": {"apex": {"max": "z", "from": 0.7}, "hits": "at(impacts(floor), 2.3)", "z": "z",
                "rests": {"first_time": "z < 0.50001 and abs(z_dot) < 1e-9"},
                "weight": "normal_force(floor)", "momentum": "3*impulse(floor, z_dot)"}
  })json");
  EXPECT_NEAR(observed(result, "apex/mean"), 0.5 + 2 * 0.49, 1e-3);
  EXPECT_EQ(observed(result, "hits/mean"), 3);
  EXPECT_NEAR(observed(result, "rests/mean"), std::sqrt(4 / g) * 1.7 / 0.3, 0.02);
  EXPECT_NEAR(observed(result, "z/mean"), 0.5, 1e-9);
  EXPECT_NEAR(observed(result, "weight/mean"), 3 * g, 1e-9);
  EXPECT_NEAR(observed(result, "momentum/mean"), 3 * g * 5, 1e-8);
}

TEST(Moreau, AMovingWallStrikesOneMassIntoAnother) {
  const Result result = run_study(R"json({
    "model": {"type": "mechanical", "coordinates": ["a", "b"], "mass": [2, 3], "initial": {"a": 0.1, "b": 3},
              "contacts": [{"gap": "a - 0.5*t", "restitution": 0.6}, {"gap": "b - a - 1", "restitution": 0.25}]},
    "time": {"end": 2.8, "steps": 997}, "observe": {"a": "a_dot", "b": "b_dot"}
  })json");
  EXPECT_NEAR(observed(result, "a/mean"), 0.8 * (2 - 0.25 * 3) / 5, 1e-9);
  EXPECT_NEAR(observed(result, "b/mean"), 0.8 * 1.25 * 2 / 5, 1e-9);
}

TEST(Moreau, ABlockOnAnInclineSticksOrSlides) {
  const Result result = run_study(R"json({
    "model": {"type": "mechanical", "parameters": {"a": 0.1}, "coordinates": ["x", "y"], "mass": 2.5,
              "potential": "2.5*9.81*y",
              "contacts": [{"name": "slope", "gap": "x*sin(a) + y*cos(a)",
                            "slip": "x_dot*cos(a) - y_dot*sin(a)", "friction": 0.2, "static": 0.4}]},
    "time": {"end": 3, "steps": 3000}, "sweep": {"a": [0.35, 0.45]},
    "observe": {"travel": "x*cos(a) - y*sin(a)", "load": "normal_force(slope)", "held": "stuck(slope)"}
  })json");
  EXPECT_NEAR(observed(result, "travel/mean"), 0, 1e-9);
  EXPECT_EQ(observed(result, "held/mean"), 1);
  EXPECT_NEAR(observed(result, "travel/mean", 1), 4.5 * g * (std::sin(0.45) - 0.2 * std::cos(0.45)),
              0.01);
  EXPECT_NEAR(observed(result, "load/mean", 1), 2.5 * g * std::cos(0.45), 1e-6);
  EXPECT_EQ(observed(result, "held/mean", 1), 0);
}

// Each impact keeps the angular momentum about the new corner.
TEST(Moreau, HousnersBlockLosesItsShareOfEnergy) {
  const Result result =
      run_study(example("rocking-block"),
                {{"sweep", "{}"},
                 {"intensity", "0"},
                 {"paths", "1"},
                 {"time", R"({"end": 1.2, "step": 0.0001})"},
                 {"model.initial", R"j({"a": 0.1, "y": "b*sin(0.1) + c*cos(0.1)"})j"},
                 {"observe", R"({"height": {"max": "y", "from": 0.6}})"}});
  const double kept = std::pow(1 - 1.5 * 0.15 * 0.15 / (0.15 * 0.15 + 0.75 * 0.75), 2);
  const double lift = 0.15 * std::sin(0.1) + 0.75 * (std::cos(0.1) - 1);
  EXPECT_NEAR((observed(result, "height/mean") - 0.75) / lift, kept, 2e-3);
}

TEST(Moreau, SlidingOnACurvedGapKeepsTheEnergy) {
  const Result result = run_study(R"json({
    "model": {"type": "mechanical", "coordinates": ["x", "y"], "mass": 2, "potential": "2*9.81*(y + 0.7)",
              "contacts": [{"gap": "0.7 - hypot(x, y)"}], "initial": {"x": "0.7*sin(1)", "y": "-0.7*cos(1)"}},
    "time": {"end": 50, "step": 0.001}, "observe": {"kept": "energy", "out": {"max": "hypot(x, y) - 0.7"}}
  })json");
  EXPECT_NEAR(observed(result, "kept/mean") / (2 * g * 0.7 * (1 - std::cos(1))), 1, 1e-4);
  EXPECT_LT(observed(result, "out/mean"), 1e-9);
}

// It keeps the part of its velocity that lies along the ramp.
TEST(Moreau, ACornerOfAGapAddsNoEnergy) {
  const Result result = run_study(R"json({
    "model": {"type": "mechanical", "parameters": {"slope": 0.75}, "coordinates": ["x", "z"], "mass": 2,
              "potential": "2*9.81*z", "contacts": [{"gap": "z - slope*max(x, 0)"}],
              "initial": {"x": "uniform(-0.2, -0.1)", "x_dot": 3}},
    "time": {"end": 0.3, "step": 0.0005}, "paths": 64, "observe": {"left": "energy"}
  })json");
  EXPECT_NEAR(observed(result, "left/min"), 9 * 0.64, 0.02);
  EXPECT_NEAR(observed(result, "left/max"), 9 * 0.64, 0.02);
}

TEST(Moreau, RedundantCornersHoldUpToTheStaticBound) {
  const Result result =
      run_study(example("rocking-block"),
                {{"sweep", R"({"intensity": [-1, 1]})"},
                 {"b", "0.5"},
                 {"c", "0.3"},
                 {"mu", "0.2"},
                 {"paths", "1"},
                 {"model.contacts.0.static", "0.6"},
                 {"model.contacts.1.static", "0.6"},
                 {"model.forces.x", "intensity*g*t/10"},
                 {"observe", R"j({"slips": {"first_time": "abs(x_dot) > 0.01"}})j"}});
  for (const std::size_t point : {0U, 1U})
    EXPECT_NEAR(observed(result, "slips/mean", point), 6, 0.03);
}

TEST(Moreau, AnImpulseIsTheIntegralOfItsForceOnAnyGridAndUpToAStop) {
  constexpr std::string_view dropped = R"json({
    "model": {"type": "mechanical", "parameters": {"height": 0.01, "hits": 1}, "coordinates": ["z"], "mass": 2, "forces": -4,
              "contacts": [{"name": "floor", "gap": "z", "restitution": 0.5}], "initial": {"z": "height"}},
    "time": {"grid": [0, 0.02, 0.09, 0.12, 0.1201, 0.13, 0.2]}, "stop": "impacts(floor) >= hits",
    "observe": {"total": {"integral": "normal_force(floor)"}, "change": "2*z_dot + 4*t",
                "lifts": {"first_time": "normal_force(floor) <= 0"}}
  })json";
  for (const char* hits : {"1", "9"}) {
    const Result result = run_study(dropped, {{"hits", hits}});
    EXPECT_GT(observed(result, "total/mean"), 0.5);
    EXPECT_NEAR(observed(result, "total/mean"), observed(result, "change/mean"), 1e-12);
  }
  EXPECT_EQ(observed(run_study(dropped, {{"height", "0"}}), "lifts/probability"), 0);
}

TEST(Moreau, AGyroscopicForceDoesNoWork) {
  const Result result = run_study(R"json({
    "model": {"type": "mechanical", "coordinates": ["x", "y"], "mass": [[2, 0.5], [0.5, 3]],
              "damping": [[0, 6], [-6, 0]], "initial": {"x_dot": 1.5}},
    "scheme": "moreau", "time": {"end": 10, "steps": 200}, "observe": {"kept": "energy"}
  })json");
  EXPECT_NEAR(observed(result, "kept/mean"), 2.25, 1e-12);
}

// On a floor, the height is exponential with the mean T/F.
constexpr std::string_view on_a_floor = R"json({
  "model": {"type": "mechanical", "parameters": {"e": 1}, "coordinates": ["x"], "mass": 2, "potential": "3*x",
            "damping": 2.5, "temperature": 1.5, "initial": {"x": 0.5},
            "contacts": [{"name": "floor", "gap": "x", "restitution": "e"}]},
  "time": {"end": 110, "step": 0.05, "burn_in": 10}, "paths": 4000,
  "observe": {"x": {"average": "x"}, "xx": {"average": "x^2"}, "vv": {"average": "x_dot^2"},
              "load": {"average": "normal_force(floor)"}}
})json";

TEST(Moreau, AnElasticWallKeepsTheGibbsLaw) {
  const Result result = run_study(on_a_floor);
  EXPECT_TRUE(has_mean(result, "x", 0.5));
  EXPECT_TRUE(has_mean(result, "xx", 0.5));
  EXPECT_TRUE(has_mean(result, "vv", 0.75));
  EXPECT_TRUE(has_mean(result, "load", 3));
}

TEST(Moreau, HasOrderOneWithImpactsAndTwoInFreeFlight) {
  const Settings settings{
      {"time", R"({"end": 1.5, "steps": 128})"},     {"model.temperature", "0"},
      {"model.initial.x_dot", "uniform(-3, -2)"},    {"observe", R"({"x": "x"})"},
      {"converge", R"({"levels": 4, "on": ["x"]})"}, {"e", "0.6"}};
  EXPECT_NEAR(figure(converge_study(on_a_floor, settings), "fits/final/order/value"), 1, 0.12);

  const Result free = converge_study(R"json({
    "model": {"type": "mechanical", "coordinates": ["x"], "mass": 2, "potential": "-3*cos(x)", "damping": 0.4,
              "forces": "sin(2*t)", "initial": {"x": 1}},
    "scheme": "moreau", "time": {"end": 3, "steps": 64}, "converge": {"levels": 3}
  })json");
  EXPECT_NEAR(figure(free, "fits/final/order/value"), 2, 0.05);
}

TEST(Moreau, CountsAndWarnsOfSolvesThatDoNotConverge) {
  constexpr std::string_view stack = R"json({
    "model": {"type": "mechanical", "parameters": {"heavy": 2}, "coordinates": ["a", "b"], "mass": [1, "heavy"],
              "potential": "9.81*(a + heavy*b)", "contacts": [{"gap": "a"}, {"gap": "b - a"}], "initial": {"b": 0.1}},
    "time": {"end": 0.5, "steps": 500}, "observe": {"b": "b"}
  })json";
  const Result light = run_study(stack);
  EXPECT_EQ(figure(light, "fallbacks"), 0);
  EXPECT_EQ(json_at(light.json(), "/warnings"), "[]");
  const Result heavy = run_study(stack, {{"heavy", "1000"}});
  EXPECT_GT(figure(heavy, "fallbacks"), 0);
  EXPECT_TRUE(mentions(json_at(heavy.json(), "/diagnostics"), {"fallbacks", "not converged"}));
}

// The matrix is skew-symmetric, so the variables are independent and exponential (Harrison and
// Williams, 1987). The grid moves each wall by 0.5826 sqrt(h).
TEST(ObliqueReflection, HasTheProductForm) {
  const Result result = run_study(R"json({
    "model": {"equations": ["dx = -3*dt + dW1", "dy = -2*dt + dW2"],
              "laws": [{"law": "box", "on": ["x", "y"], "lower": 0, "reflection": [[2, 0.4], [-0.8, 1]]}]},
    "time": {"end": 22, "step": 0.001, "burn_in": 2}, "paths": 256,
    "observe": {"x": {"average": "x"}, "y": {"average": "y"}}
  })json");
  const double shift = 0.5826 * std::sqrt(0.001);
  EXPECT_TRUE(has_mean(result, "x", 1.16 / (2 * (3 - 0.8)) - shift));
  EXPECT_TRUE(has_mean(result, "y", 1.16 / (2 * (2 + 1.2)) - shift));
}

}  // namespace
}  // namespace stiction::test
