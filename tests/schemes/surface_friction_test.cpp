// Coulomb friction on a surface, by the geodesic scheme.
#include <cmath>
#include <string>

#include "support/studies.hpp"

namespace stiction::test {
namespace {

// A mass of 3 in a bowl of radius 2, under a gravity of 8. Its time runs twice as fast as the unit
// pendulum's.
constexpr const char* bowl = R"json({
  "model": {"type": "mechanical", "parameters": {"mu": 0.2, "angle": "pi/2", "speed": 0}, "coordinates": ["x", "y", "z"],
            "mass": 3, "potential": "3*8*z", "constraints": [{"sphere": ["x", "y", "z"], "radius": 2, "name": "bowl"}],
            "surface_friction": "mu", "initial": {"x": "2*sin(angle)", "z": "-2*cos(angle)", "y_dot": "speed"}},
  "time": {"end": 6, "steps": 12000},
  "observe": {"rest": "atan2(x, -z)", "turn": {"min": "atan2(x, -z)"}, "moved": {"max": "abs(x - at(x, 0)) + abs(z - at(z, 0))"},
              "v": "sqrt(x_dot^2 + y_dot^2 + z_dot^2)", "lift": "reaction(bowl, z_dot)",
              "gap": {"max": "abs(x^2 + y^2 + z^2 - 4) + abs(x*x_dot + y*y_dot + z*z_dot)"}}})json";

// The sphere has a closed form, and as a level it takes the general way.
class SurfaceFriction : public ::testing::TestWithParam<bool> {
 protected:
  static Settings on_surface(Settings settings) {
    if (GetParam()) {
      settings.emplace_back("model.constraints",
                            R"([{"level": "x^2 + y^2 + z^2 - 4", "name": "bowl"}])");
    }
    return settings;
  }
};

TEST_P(SurfaceFriction, AMassAtRestSticksExactlyInsideTheCone) {
  const Result result = run_study(bowl, on_surface({{"sweep.angle", "[0.197, 0.198]"}}));
  EXPECT_EQ(observed(result, "moved/mean", 0), 0);
  EXPECT_NEAR(observed(result, "lift/mean", 0), 8, 1e-11);
  EXPECT_GT(observed(result, "moved/mean", 1), 1e-3);
}

// The turning points solve the pendulum's first integral with friction.
TEST_P(SurfaceFriction, ASwingEndsAtItsKnownAngleWithFirstOrderError) {
  const Result result = run_study(bowl, on_surface({{"sweep.steps", "[1200, 12000]"}}));
  const auto error = [&](std::size_t point) {
    return observed(result, "rest/mean", point) - 0.0940482;
  };
  EXPECT_LT(std::abs(error(1)), 2e-4);
  EXPECT_NEAR(error(0) / error(1), 10, 0.5);
  EXPECT_NEAR(observed(result, "turn/mean", 1), -0.7777242, 5e-4);
  EXPECT_EQ(observed(result, "v/mean", 1), 0);
}

// Near the top, with v^2 < g r, nothing presses the mass against the wall, so the coefficient does
// not matter.
TEST_P(SurfaceFriction, ThereIsNoFrictionWithoutLoad) {
  const Settings high{{"angle", "3"},
                      {"time", R"({"end": 0.2, "steps": 200})"},
                      {"sweep", R"({"mu": [0, 0.9], "speed": [2, 6]})"}};
  const Result result = run_study(bowl, on_surface(high));
  EXPECT_EQ(observed(result, "v/mean", 2), observed(result, "v/mean", 0));
  EXPECT_LT(observed(result, "v/mean", 3), observed(result, "v/mean", 1) - 1);
}

// Without weight the load is centrifugal alone: v' = -mu v^2 / r.
TEST_P(SurfaceFriction, TheCentrifugalLoadSlowsAMassAsOneOverTime) {
  const Result result = run_study(bowl, on_surface({{"model.potential", "0"},
                                                    {"speed", "3"},
                                                    {"time", R"({"end": 100, "steps": 1e6})"}}));
  EXPECT_NEAR(observed(result, "v/mean"), 3 / (1 + 0.2 * 3 * 100 / 2), 1e-5);
  EXPECT_LT(observed(result, "gap/mean"), 1e-13);
}

// The figures are those of an independent simulation of the unit pendulum, scaled.
TEST_P(SurfaceFriction, WithNoiseItMatchesTheUnitPendulumAndHasOrderOne) {
  Settings noisy = on_surface(
      {{"model.stochastic_potentials", R"json(["3*sqrt(8)*x", "3*sqrt(8)*y", "3*sqrt(8)*z"])json"},
       {"speed", "4"},
       {"observe", R"json({"z": "z/2", "vv": "(x_dot^2 + y_dot^2 + z_dot^2)/16"})json"},
       {"time", R"({"end": 2.5, "steps": 1000})"}});
  const Result result = run_study(bowl, noisy);
  EXPECT_TRUE(within_errors(observed(result, "z/mean"), -0.6372,
                            std::hypot(0.0007, observed(result, "z/stderr"))));
  EXPECT_TRUE(within_errors(observed(result, "vv/mean"), 0.9138,
                            std::hypot(0.0017, observed(result, "vv/stderr"))));

  noisy.insert(
      noisy.end(),
      {{"time", R"({"end": 0.5, "steps": 32})"}, {"converge.levels", "4"}, {"paths", "512"}});
  const Result ladder = converge_study(bowl, noisy);
  EXPECT_NEAR(figure(ladder, "fits/final/order/value"), 1,
              0.05 + 4 * figure(ladder, "fits/final/order/stderr"));
}

INSTANTIATE_TEST_SUITE_P(Both, SurfaceFriction, ::testing::Bool(),
                         [](const auto& is_level) { return is_level.param ? "Level" : "Sphere"; });

// The body lies where the level is negative, which is above the plane.
TEST(SurfaceFrictionOnAPlane, ABlockSlidesDownWithItsKnownAcceleration) {
  const Result result = run_study(R"json({
    "model": {"type": "mechanical", "coordinates": ["x", "z"], "mass": 2, "potential": "2*10*z",
              "constraints": [{"level": "-(3*x + 4*z)"}], "surface_friction": 0.25},
    "time": {"end": 2, "steps": 100}})json");
  EXPECT_NEAR(observed(result, "x_dot/mean"), 0.8 * 2 * 10 * (0.6 - 0.25 * 0.8), 1e-12);
}

TEST(SurfaceFrictionInput, IsRefusedWhereItCannotBeSolved) {
  const auto is_refused = [](const Settings& settings, const Words& words) {
    return refuses([&] { check(make_study(bowl, settings)); }, words);
  };
  EXPECT_TRUE(is_refused({{"mu", "-0.1"}}, {"surface_friction", "negative"}));
  EXPECT_TRUE(is_refused({{"model.constraints", "[]"}}, {"surface_friction", "one constraint"}));
  EXPECT_TRUE(is_refused({{"model.mass", "[1, 2, 3]"}}, {"mass"}));
  EXPECT_TRUE(is_refused({{"scheme", "baoab"}}, {"surface_friction", "geodesic"}));
}

}  // namespace
}  // namespace stiction::test
