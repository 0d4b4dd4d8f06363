#include <array>
#include <cmath>
#include <string>

#include "support/studies.hpp"

namespace stiction::test {
namespace {

constexpr const char* both_maps =
    R"({"scheme": ["variational-euler", {"name": "variational-euler", "map": "exp"}]})";
constexpr const char* both_schemes =
    R"({"scheme": ["variational-euler", {"name": "splitting", "map": "exp"}]})";

constexpr const char* free_body = R"json({
  "model": {
    "type": "rigid-bodies", "bodies": [{"name": "a", "mass": 2, "inertia": [1, 2, 3]}],
    "define": {
      "dot(i, j)": "a_R[10*i + 1]*a_R[10*j + 1] + a_R[10*i + 2]*a_R[10*j + 2] + a_R[10*i + 3]*a_R[10*j + 3]"},
    "initial": {"a_L1": 1, "a_L2": 1, "a_L3": 1}},
  "time": {"end": 5, "steps": 50},
  "observe": {
    "L[i] for i in 1..3": "a_L[i]", "E": "energy", "up": "a_R31*a_L1 + a_R32*a_L2 + a_R33*a_L3",
    "skew": "sum(i, 1, 3, sum(j, 1, 3, abs(dot(i, j) - (i == j))))"}})json";

// The figures are from an independent implementation, and from a fine solution of Euler's
// equations.
TEST(RigidBodies, AFreeBodyMatchesEachMapAndTheirLimit) {
  const Result coarse = run_study(free_body, {{"sweep", both_maps}});
  const Result fine = run_study(free_body, {{"sweep", both_maps}, {"time.steps", "50000"}});
  const std::array<std::array<double, 3>, 2> at_a_tenth{
      {{1.09649154, -0.43892788, -1.26690514}, {1.09316015, -0.46967972, -1.25873026}}};
  const std::array limit{1.09295549, -0.47094924, -1.25843359};
  for (std::size_t map = 0; map < 2; ++map) {
    for (std::size_t i = 0; i < 3; ++i) {
      const std::string name = 'L' + std::to_string(i + 1) + "/mean";
      EXPECT_NEAR(observed(coarse, name, map), at_a_tenth.at(map).at(i), 1e-8);
      EXPECT_NEAR(observed(fine, name, map), limit.at(i), 1e-7);
    }
  }
}

// With the signs as the paper prints them, it would fall to 1/2.
TEST(RigidBodies, AFreeBodyKeepsItsEnergy) {
  const Result result =
      run_study(free_body, {{"sweep", both_maps}, {"time", R"({"end": 100, "steps": 1000})"}});
  EXPECT_NEAR(observed(result, "E/mean", 0), 0.91660, 1e-5);
  EXPECT_NEAR(observed(result, "E/mean", 1), 0.91670, 1e-5);
}

TEST(RigidBodies, RotationsStayOrthogonalOverTenMillionSteps) {
  const Result result = run_study(free_body, {{"time", R"({"end": 1e5, "steps": 1e7})"}});
  EXPECT_LT(observed(result, "skew/mean"), 3e-15);
  EXPECT_NEAR(observed(result, "E/mean"), 11 / 12.0, 1e-5);
  EXPECT_NEAR(observed(result, "up/mean"), 1, 1e-9);
}

// A spring and a random force between two points fixed in the bodies.
constexpr const char* pair = R"json({
  "model": {
    "type": "rigid-bodies",
    "bodies": [{"name": "b[i] for i in 1..2", "mass": "i", "inertia": [1, 2, 3]}],
    "define": {
      "gap2": "(b1_x + b1_R13/2 - b2_x - b2_R13/2)^2 + (b1_y + b1_R23/2 - b2_y - b2_R23/2)^2 + (b1_z + b1_R33/2 - b2_z - b2_R33/2)^2"},
    "potential": "gap2/2", "stochastic_potentials": ["0.3*sqrt(1 + gap2)"],
    "initial": {"b2_x": 2, "b1_py": 1, "b2_pz": 1, "b1_L[1..3]": 1, "b2_L2": 1}},
  "time": {"end": 50, "steps": 5000}, "paths": 16,
  "observe": {
    "px": "b1_px + b2_px", "py": "b1_py + b2_py", "energy": "energy",
    "Jx": "sum(i, 1, 2, b[i]_y*b[i]_pz - b[i]_z*b[i]_py + b[i]_R11*b[i]_L1 + b[i]_R12*b[i]_L2 + b[i]_R13*b[i]_L3)",
    "Jy": "sum(i, 1, 2, b[i]_z*b[i]_px - b[i]_x*b[i]_pz + b[i]_R21*b[i]_L1 + b[i]_R22*b[i]_L2 + b[i]_R23*b[i]_L3)"}})json";

TEST(RigidBodies, InteractingBodiesKeepTheirMomentaUnderNoise) {
  const Result result = run_study(pair, {{"sweep", both_schemes}});
  for (std::size_t i = 0; i < 2; ++i) {
    for (const auto& [name, value] :
         {std::pair("px", 0.0), {"py", 1.0}, {"Jx", 1.0}, {"Jy", 0.0}}) {
      EXPECT_NEAR(observed(result, name + std::string("/min"), i), value, 1e-11) << name;
      EXPECT_NEAR(observed(result, name + std::string("/max"), i), value, 1e-11) << name;
    }
    EXPECT_GT(observed(result, "energy/variance", i), 0.01);
  }
}

constexpr const char* dipole = R"({
  "model": {"type": "rigid-bodies",
            "bodies": [{"name": "a", "mass": 1.5, "inertia": [1, 2, 3], "damping": 2, "spin_damping": [1, 1.5, 2]}],
            "potential": "-1.2*a_R33 + (a_x^2 + a_y^2 + a_z^2)/2", "temperature": 0.8},
  "time": {"end": 60, "step": 0.05, "burn_in": 20}, "paths": 2000, "scheme": "splitting",
  "observe": {"aligned": {"average": "a_R33"}}})";

TEST(RigidBodies, ADipoleInABathFollowsLangevinsLaw) {
  const Result result = temperature(make_study(dipole), test_options());
  EXPECT_TRUE(has_mean(result, "aligned", 1 / std::tanh(1.5) - 1 / 1.5));
  for (const std::string which : {"kinetic/by_coordinate/a_x", "kinetic/by_coordinate/a_L1",
                                  "kinetic/by_coordinate/a_L3", "kinetic", "configurational"}) {
    EXPECT_TRUE(within_errors(figure(result, "temperature/" + which + "/mean"), 0.8,
                              figure(result, "temperature/" + which + "/stderr")))
        << which;
  }
}

TEST(RigidBodies, BothThermostatsHaveStrongOrderOneAgainstACommonReference) {
  const Result result = converge_study(
      dipole, {{"sweep", both_schemes},
               {"time", R"({"end": 1, "steps": 16})"},
               {"paths", "256"},
               {"model.stochastic_potentials", R"(["0.5*a_R12"])"},
               {"converge",
                R"({"levels": 3, "reference": {"steps": 2048, "scheme": "variational-euler"}})"}});
  for (std::size_t i = 0; i < 2; ++i) {
    EXPECT_NEAR(figure(result, "fits/final/order/value", i), 1,
                0.04 + 4 * figure(result, "fits/final/order/stderr", i));
    EXPECT_LT(figure(result, "levels/2/final/error", i), 0.04);
  }
}

TEST(RigidBodies, AStartThatIsNotARotationIsRefusedOrProjected) {
  const Settings stretched{
      {"model.initial", R"({"a_R11": 3, "a_R12": -4, "a_R21": 4, "a_R22": 3})"},
      {"observe", R"({"a_R21": "a_R21"})"}};
  EXPECT_TRUE(refuses([&] { run_study(free_body, stretched); },
                      {"model.initial", "\"a\"", "rotation", "project_initial"}));
  Settings projected = stretched;
  projected.emplace_back("model.project_initial", "true");
  EXPECT_NEAR(observed(run_study(free_body, projected), "a_R21/mean"), 0.8, 1e-15);
  EXPECT_TRUE(refuses(
      [] {
        run_study(free_body, {{"model.initial.a_R33", "-1"}});
      },
      {"rotation", "determinant"}));
}

TEST(RigidBodies, BadBodiesAreRefusedByName) {
  const auto with = [](const char* key, const char* value) {
    return [=] { check(make_study(free_body, {{key, value}})); };
  };
  EXPECT_TRUE(refuses(with("model.bodies.0.mass", "0"), {"bodies[0].mass", "positive"}));
  EXPECT_TRUE(refuses(with("model.bodies.0.inertia", "[1, -2, 3]"),
                      {"bodies[0].inertia", "positive", "-2"}));
  EXPECT_TRUE(refuses(with("model.bodies.0.inertia", "[1, 2]"), {"bodies[0].inertia", "3"}));
  EXPECT_TRUE(refuses(with("model.temperature", "-1"), {"model.temperature", "negative"}));
  EXPECT_TRUE(refuses(with("model.potential", "a_px^2"), {"model.potential", "velocity"}));
  EXPECT_TRUE(refuses(with("scheme", R"({"name": "splitting", "map": "cayly"})"),
                      {"scheme.map", "cayley"}));
}

}  // namespace
}  // namespace stiction::test
