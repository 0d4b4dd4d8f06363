// Friction with a higher threshold at rest, and on a relative velocity.
#include <cmath>
#include <numbers>

#include "support/studies.hpp"

namespace stiction::test {
namespace {

// It swings about 0.25 to -0.7, where the spring's 2.8 is between the two thresholds.
constexpr std::string_view released = R"json({
  "model": {"equations": ["dx = v*dt", "dv = -4*x*dt"], "initial": {"x": 1.2},
            "laws": [{"law": "friction", "on": "v", "threshold": 1, "static": 3}]},
  "time": {"end": 4}, "sweep": {"steps": [4000, 4001, 4002, 4003, 4004, 4005, 4006, 4007, 4008]},
  "observe": {"x": "x", "v": "v"}
})json";

const Settings as_mechanical{
    {"model", R"({"type": "mechanical", "coordinates": ["x"], "mass": 3, "potential": "6*x^2",
        "initial": {"x": 1.2}, "laws": [{"law": "friction", "on": "x_dot", "threshold": 3, "static": 9}]})"},
    {"observe.v", "x_dot"}};

void expect_stop_at_every_step_count(Settings settings, const std::string& scheme) {
  settings.emplace_back("scheme", scheme);
  const Result result = run_study(released, settings);
  for (std::size_t point = 0; point < 9; ++point) {
    EXPECT_NEAR(observed(result, "x/mean", point), -0.7, 0.005) << scheme << point;
    EXPECT_NEAR(observed(result, "v/mean", point), 0, 1e-15) << scheme << point;
  }
}

TEST(StaticFriction, HoldsAtEveryStepCountUnderEverySdeScheme) {
  for (const char* scheme : {"euler", "heun", "implicit-euler"})
    expect_stop_at_every_step_count({}, scheme);
}

TEST(StaticFriction, HoldsAtEveryStepCountUnderEveryMechanicalScheme) {
  for (const char* scheme : {"variational-euler", "baoab", "implicit-euler", "moreau"})
    expect_stop_at_every_step_count(as_mechanical, scheme);
}

// The belt's speed is 0.3 only to rounding, and on either side as `above` says.
TEST(StaticFriction, HoldsABodyThatStartsWithItsBelt) {
  const Result result = run_study(R"json({
    "model": {"parameters": {"above": 0, "push": 2}, "equations": ["dv = push*dt"], "initial": {"v": 0.3},
              "laws": [{"law": "friction", "on": "v - 0.3*(1 + above*2e-16)", "threshold": 1, "static": 3}]},
    "time": {"end": 1, "steps": 100}, "sweep": {"above": [-1, 1], "push": [-2, 2]}, "observe": {"v": "v"}
  })json");
  for (std::size_t point = 0; point < 4; ++point)
    EXPECT_NEAR(observed(result, "v/mean", point), 0.3, 1e-15);
}

TEST(StaticFriction, StickSlipOnABeltHasItsLimitCycle) {
  const Result result = run_study(
      example("belt-stick-slip"),
      {{"sweep", "{}"}, {"stribeck", "1e-9"}, {"time", R"({"end": 12, "step": 0.0002})"}});
  EXPECT_NEAR(observed(result, "farthest/mean"), 0.125 + std::hypot(0.125, 0.15), 3e-4);
  // It sticks from x = 0 to 0.25, four times, and the run ends in a slip.
  EXPECT_NEAR(observed(result, "sticking/mean"), 4 * (0.25 / 0.3) / 12, 1e-3);
}

TEST(StaticFriction, WarnsOnlyWhereWhiteNoiseReachesTheSlip) {
  const auto warnings = [](const std::string& equations) {
    return json_at(check(make_study(released, {{"model.equations", equations}})).json, "/warnings");
  };
  EXPECT_TRUE(mentions(warnings(R"(["dx = v*dt", "dv = -4*x*dt + 0.1*dW"])"), {"static", "noise"}));
  EXPECT_EQ(warnings(R"(["dx = v*dt + 0.1*dW", "dv = -4*x*dt"])"), "[]");
}

// Together they would accelerate at push/5, which takes a force of 2 push/5 on a.
TEST(RelativeFriction, TwoBodiesStickOrSlip) {
  const Result result = run_study(R"json({
    "model": {"type": "mechanical", "parameters": {"push": 1}, "coordinates": ["a", "b"], "mass": [2, 3],
              "forces": {"b": "push"},
              "laws": [{"law": "friction", "name": "grip", "on": "b_dot - a_dot", "threshold": 1.2, "static": 2}]},
    "time": {"end": 2, "steps": 100}, "sweep": {"push": [4.5, 6]},
    "observe": {"a": "a", "b": "b", "held": "stuck(grip)", "pull": "2*reaction(grip, a_dot)"}
  })json");
  EXPECT_NEAR(observed(result, "a/mean"), 1.8, 1e-12);
  EXPECT_NEAR(observed(result, "b/mean"), 1.8, 1e-12);
  EXPECT_NEAR(observed(result, "pull/mean"), 1.8, 1e-12);
  EXPECT_EQ(observed(result, "held/mean"), 1);
  EXPECT_NEAR(observed(result, "a/mean", 1), 1.2, 0.02);
  EXPECT_NEAR(observed(result, "b/mean", 1), 3.2, 0.02);
  EXPECT_NEAR(observed(result, "pull/mean", 1), 1.2, 1e-12);
  EXPECT_EQ(observed(result, "held/mean", 1), 0);
}

// In their drifts the storeys have a coupled mass matrix, and each law is on one velocity.
TEST(RelativeFriction, DoesNotDependOnTheCoordinates) {
  constexpr std::string_view storeys = R"json({
    "model": {"type": "mechanical", "coordinates": ["a", "b"], "mass": [2, 1],
              "potential": "30*a^2 + 20*(b - a)^2", "forces": ["6*sin(4*t)", "3*sin(4*t)"],
              "laws": [{"law": "friction", "on": "a_dot", "threshold": 2},
                       {"law": "friction", "name": "upper", "on": "b_dot - a_dot", "threshold": 3}]},
    "time": {"end": 5, "steps": 2000}, "observe": {"roof": "b", "held": {"average": "stuck(upper)"}}
  })json";
  const Result floors = run_study(storeys);
  const Result drifts = run_study(storeys, {{"model.mass", "[[3, 1], [1, 1]]"},
                                            {"model.potential", "30*a^2 + 20*b^2"},
                                            {"model.forces.0", "9*sin(4*t)"},
                                            {"model.laws.1.on", "b_dot"},
                                            {"observe.roof", "a + b"}});
  EXPECT_NEAR(observed(floors, "roof/mean"), observed(drifts, "roof/mean"), 1e-6);
  EXPECT_NEAR(observed(floors, "held/mean"), observed(drifts, "held/mean"), 1e-3);
  EXPECT_GT(observed(floors, "held/mean"), 0.05);
  EXPECT_LT(observed(floors, "held/mean"), 0.95);
}

}  // namespace
}  // namespace stiction::test
