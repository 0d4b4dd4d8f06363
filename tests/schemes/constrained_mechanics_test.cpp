// Mechanical models under holonomic constraints.
#include <cmath>
#include <string>

#include "support/studies.hpp"

namespace stiction::test {
namespace {

constexpr const char* both_schemes = R"({"scheme": ["variational-euler", "baoab"]})";

Verdict reads(const Result& result, const std::string& which, double expected) {
  return within_errors(figure(result, "temperature/" + which + "/mean"), expected,
                       figure(result, "temperature/" + which + "/stderr"))
         << " for " << which;
}

constexpr const char* pendulum = R"json({
  "model": {"type": "mechanical", "parameters": {"c": 1.5, "T": 2}, "coordinates": ["x", "y", "z"], "mass": 2,
            "potential": "2*1.2*z", "constraints": [{"sphere": ["x", "y", "z"], "radius": 1.5, "name": "rod"}],
            "damping": "c", "temperature": "T", "initial": {"z": -1.5}},
  "time": {"end": 40, "step": 0.04, "burn_in": 10}, "paths": 2000, "scheme": "baoab",
  "observe": {"z": {"average": "z"}}})json";

TEST(ConstrainedMechanics, APendulumInABathHasItsGibbsLawAndTwoDegreesOfFreedom) {
  const Result result = temperature(make_study(pendulum), test_options());
  const double depth = 2 * 1.2 * 1.5 / 2;
  EXPECT_TRUE(has_mean(result, "z", 1.5 * (1 / depth - 1 / std::tanh(depth))));
  for (const char* which :
       {"kinetic", "configurational", "kinetic/by_coordinate/x", "kinetic/by_coordinate/z"}) {
    EXPECT_TRUE(reads(result, which, 2));
  }
}

// Through the bottom at the speed 2, the rod bears the weight and v^2 / r.
TEST(ConstrainedMechanics, TheConstraintForceIsObservable) {
  const Result result =
      run_study(pendulum, {{"c", "0"},
                           {"T", "0"},
                           {"paths", "1"},
                           {"sweep", both_schemes},
                           {"model.initial.x_dot", "2"},
                           {"time", R"({"end": 1e-3, "steps": 10})"},
                           {"observe", R"json({"pull": "reaction(rod, z_dot)"})json"}});
  for (std::size_t i = 0; i < 2; ++i) {
    EXPECT_NEAR(observed(result, "pull/mean", i), 1.2 + 4 / 1.5, 1e-4);
  }
}

constexpr const char* spheroid = R"json({
  "model": {"type": "mechanical", "coordinates": ["x", "y", "z"], "mass": [2, 2, 0.5], "potential": "z",
            "constraints": [{"level": "x^2 + y^2 + z^2/4 - 1"}], "stochastic_potentials": ["0.2*z^2"],
            "initial": {"x": 1, "y_dot": 0.8, "z_dot": 0.3}},
  "time": {"end": 1000, "steps": 1e6}, "paths": 2,
  "observe": {"spin": "x*y_dot - y*x_dot", "gap": {"max": "abs(x^2 + y^2 + z^2/4 - 1) + abs(x*x_dot + y*y_dot + z*z_dot/4)"}}})json";

TEST(ConstrainedMechanics, ASurfaceOfRevolutionKeepsItsAxialMomentumAndHoldsForAMillionSteps) {
  const Result result = run_study(spheroid, {{"sweep", both_schemes}});
  for (std::size_t i = 0; i < 2; ++i) {
    EXPECT_NEAR(observed(result, "spin/min", i), 0.8, 1e-8);
    EXPECT_NEAR(observed(result, "spin/max", i), 0.8, 1e-8);
    EXPECT_LT(observed(result, "gap/max", i), 1e-12);
  }
}

TEST(ConstrainedMechanics, BothSchemesHaveStrongOrderOneAgainstACommonReference) {
  const Result result = converge_study(
      spheroid,
      {{"sweep", both_schemes},
       {"model.damping", "0.7"},
       {"model.temperature", "0.4"},
       {"paths", "256"},
       {"time", R"({"end": 1, "steps": 16})"},
       {"observe", R"({"z": "z"})"},
       {"converge",
        R"({"levels": 3, "reference": {"steps": 2048, "scheme": "variational-euler"}})"}});
  for (std::size_t i = 0; i < 2; ++i) {
    EXPECT_NEAR(figure(result, "fits/final/order/value", i), 1,
                0.04 + 4 * figure(result, "fits/final/order/stderr", i));
    EXPECT_LT(figure(result, "levels/2/final/error", i), 0.04);
  }
}

// Two rigid bonds in a plane, with unit masses. The angle between them has the density sqrt(4 -
// cos^2), and is not uniform as it would be with stiff springs.
TEST(ConstrainedMechanics, SeveralConstraintsGiveTheRigidMeasure) {
  const Result result = temperature(make_study(R"json({
    "model": {"type": "mechanical", "coordinates": ["x[1..3]", "y[1..3]"],
              "constraints": [{"level": "(x[i+1] - x[i])^2 + (y[i+1] - y[i])^2 - 1 for i in 1..2"}],
              "potential": "(x1 + x2 + x3)^2/4", "damping": 1, "temperature": 0.8, "initial": {"x1": 1, "y3": 1}},
    "time": {"end": 60, "step": 0.04, "burn_in": 10}, "paths": 1500, "scheme": "baoab",
    "observe": {"cos2": {"average": "((x1 - x2)*(x3 - x2) + (y1 - y2)*(y3 - y2))^2"}}})json"),
                                    test_options());
  double moment = 0;
  double total = 0;
  for (int i = 0; i < 64; ++i) {
    const double square = std::pow(std::cos(i * std::acos(-1.0) / 64), 2);
    moment += square * std::sqrt(4 - square);
    total += std::sqrt(4 - square);
  }
  EXPECT_TRUE(has_mean(result, "cos2", moment / total));
  for (const char* which : {"kinetic", "configurational", "kinetic/by_coordinate/y2"}) {
    EXPECT_TRUE(reads(result, which, 0.8));
  }
}

// Near the origin the level's rounding is far larger than the coordinates'.
TEST(ConstrainedMechanics, ASurfaceThroughTheOriginNeedsNoFallback) {
  const Result result =
      run_study(pendulum, {{"model.constraints", R"([{"level": "x^2 + y^2 + (z - 1)^2 - 1"}])"},
                           {"model.initial.z", "0"},
                           {"T", "1e-6"},
                           {"scheme", "variational-euler"},
                           {"time", R"({"end": 1, "steps": 1000})"},
                           {"paths", "256"}});
  EXPECT_EQ(figure(result, "fallbacks"), 0);
  EXPECT_EQ(result.failed_paths(), 0);
}

TEST(ConstrainedMechanics, ANormalVelocityIsRefusedOrProjected) {
  Settings settings{{"model.initial", R"({"x": 0.9, "z": -1.2, "x_dot": 5})"},
                    {"paths", "1"},
                    {"observe", R"json({"v": "at(x_dot, 0)"})json"}};
  EXPECT_TRUE(
      refuses([&] { run_study(pendulum, settings); }, {"constraints[0]", "velocity", "initial"}));
  settings.emplace_back("model.project_initial", "true");
  EXPECT_NEAR(observed(run_study(pendulum, settings), "v/mean"), 5 * 0.64, 1e-14);
  EXPECT_TRUE(refuses(
      [] {
        check(make_study(pendulum, {{"model.constraints", R"([{"level": "x_dot"}])"}}));
      },
      {"x_dot", "coordinate"}));
  EXPECT_TRUE(refuses(
      [] {
        check(make_study(pendulum, {{"scheme", "implicit-euler"}}));
      },
      {"with constraints", "baoab"}));
}

}  // namespace
}  // namespace stiction::test
