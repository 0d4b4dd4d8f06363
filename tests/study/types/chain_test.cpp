// The seven systems of Bastien and Lamarque: check values, equilibrium, and energy under noise.
#include <array>
#include <cmath>
#include <string>

#include "support/studies.hpp"

namespace stiction::test {
namespace {

// `gained` is the energy beyond the work of the forces on the sites. That work is integrated by
// parts, since massless sites have no velocity.
constexpr const char* three_sites = R"json({
  "model": {
    "type": "chain", "parameters": {"s": 0},
    "define": {"F1": "sin(t)", "F2": "0.5*sin(2*t)", "F3": "-0.8*sin(1.5*t)"},
    "stiffness": [1, 2, 1.5, 0.5], "thresholds": [0.3, 0.2, 0.4], "masses": [1, 0.5, 2],
    "forces": "F[1..3]", "noise": [0, 0, "s"]},
  "time": {"end": 10, "steps": 10000, "outputs": 1}, "paths": 1,
  "observe": {
    "x[i] for i in 1..3": "x[i]", "tip": "tip", "right": "right_reaction",
    "unpowered": {"integral": "cos(t)*x1 + cos(2*t)*x2 - 1.2*cos(1.5*t)*x3"},
    "gained": "energy + dissipated - sum(i, 1, 3, F[i]*x[i]) + unpowered",
    "grip": {"max": "max(abs(g1)/0.3, max(abs(g2)/0.2, abs(g3)/0.4))"}}})json";

struct System {
  std::string name;
  std::string masses;
  std::string end;
  std::array<double, 3> positions;  // at t = 10
};

std::ostream& operator<<(std::ostream& stream, const System& system) {
  return stream << system.name;
}

const std::string pushed = R"json({"force": "0.6*sin(0.7*t)"})json";
const std::string driven = R"json({"displacement": "2*sin(0.7*t)"})json";

class ChainSystem : public ::testing::TestWithParam<System> {
 protected:
  [[nodiscard]] static bool is_quasistatic() { return GetParam().masses == "0"; }

  // The work done at the end, and the sum of all forces on the chain, follow each path too.
  static Result run_system(Settings settings) {
    const System& system = GetParam();
    settings.insert(settings.end(), {{"model.masses", system.masses}, {"model.end", system.end}});
    settings.emplace_back("observe.end_power",
                          system.end == pushed
                              ? R"json({"integral": "0.42*cos(0.7*t)*tip"})json"
                              : R"json({"integral": "1.4*cos(0.7*t)*right_reaction"})json");
    settings.emplace_back("observe.balance", system.end == pushed
                                                 ? "gained + right_reaction*tip - end_power"
                                             : system.end == driven ? "gained + end_power"
                                                                    : "gained");
    const std::string total = "left_reaction - right_reaction + sum(i, 1, 3, F[i] + g[i])";
    if (is_quasistatic()) {
      settings.emplace_back("observe.offset",
                            R"({"max": "abs()" + total + R"json( + brownian_load3)"})json");
    } else {
      settings.emplace_back("observe.pushed", R"({"integral": ")" + total + R"("})");
      settings.emplace_back("observe.momentum",
                            system.masses == "[0, 0, 2]" ? "2*v3" : "v1 + 0.5*v2 + 2*v3");
    }
    return run_study(three_sites, settings);
  }
};

TEST_P(ChainSystem, ReachesItsCheckValuesWithItsForcesAndEnergyInBalance) {
  const Result result = run_system({});
  for (std::size_t i = 0; i < 3; ++i) {
    EXPECT_NEAR(observed(result, "x" + std::to_string(i + 1) + "/mean"), GetParam().positions.at(i),
                1e-6);
  }
  const double last = observed(result, "x3/mean");
  const std::string& end = GetParam().end;
  const double tip = end == pushed ? last - 1.2 * std::sin(7) : end == driven ? 2 * std::sin(7) : 0;
  EXPECT_NEAR(observed(result, "tip/mean"), tip, 1e-12);
  EXPECT_NEAR(observed(result, "right/mean"), 0.5 * (last - tip), 1e-12);
  EXPECT_NEAR(observed(result, "grip/mean"), 1, 1e-15);

  // Both balances err by the order of the step, here 5e-5.
  const Result fine = run_system({{"time.steps", "200000"}});
  EXPECT_NEAR(observed(fine, "balance/mean"), 0, 2e-3);
  if (is_quasistatic()) {
    EXPECT_LT(observed(result, "offset/mean"), 1e-13);
  } else {
    EXPECT_NEAR(observed(fine, "pushed/mean"), observed(fine, "momentum/mean"), 1e-3);
  }
}

// White noise on a mass m gives it the mean power s^2/(2 m), whatever holds it.
TEST_P(ChainSystem, KeepsItsBalanceUnderNoise) {
  const Result result =
      run_system({{"s", "0.9"}, {"paths", "4096"}, {"time.end", "2"}, {"time.steps", "2000"}});
  if (is_quasistatic()) {
    EXPECT_LT(observed(result, "offset/max"), 1e-13);
    EXPECT_GT(observed(result, "x3/variance"), 0.01);
  } else {
    EXPECT_TRUE(has_mean(result, "balance", 2 * 0.9 * 0.9 / (2 * 2)));
    EXPECT_LT(observed(result, "balance/stderr"), 0.025);
  }
}

INSTANTIATE_TEST_SUITE_P(
    All, ChainSystem,
    ::testing::Values(
        System{"DynamicClamped", "[1, 0.5, 2]", "clamped", {0.079385, 0.190977, 0.004113}},
        System{"DynamicFree", "[1, 0.5, 2]", pushed, {0.498171, 0.752669, 0.781156}},
        System{"SemiDynamicClamped", "[0, 0, 2]", "clamped", {0.037042, 0.177573, 0.155679}},
        System{"SemiDynamicFree", "[0, 0, 2]", pushed, {0.424200, 0.765973, 1.049105}},
        System{"QuasistaticClamped", "0", "clamped", {-0.040038, 0.061953, -0.153535}},
        System{"QuasistaticDriven", "0", driven, {-0.026230, 0.082665, -0.069623}},
        System{"QuasistaticFree", "0", pushed, {-0.267930, -0.279884, -0.698307}}),
    [](const ::testing::TestParamInfo<System>& system) { return system.param.name; });

// Under a pull P, spring j from the end carries P - j alpha, as far as that is positive.
TEST(Chain, ALongOneIsPulledOutOfRestSiteBySiteAndMayStartUnderLoad) {
  constexpr const char* pulled = R"json({
    "model": {
      "type": "chain", "parameters": {"P": 1, "rate": 0}, "project_initial": true,
      "stiffness": 2.5, "thresholds": "0.7 for i in 1..64", "masses": 0,
      "end": {"force": "-P*min(1, 1 + rate*(t - 1))"}},
    "time": {"end": 1, "steps": 50, "outputs": 1},
    "sweep": {"P": [0.5, 10, 60], "rate": [0, 1]},
    "observe": {"x49": "x49", "x64": "x64", "wall": "left_reaction", "first": "at(x64, 0)"}})json";
  const Result result = run_study(pulled);
  std::size_t point = 0;
  for (const double pull : {0.5, 10.0, 60.0}) {
    double last = 0;
    for (int j = 1; j <= 64; ++j) last += std::fmax(pull - 0.7 * j, 0) / 2.5;
    for (const bool is_sudden : {true, false}) {
      EXPECT_NEAR(observed(result, "x64/mean", point), last, 1e-10);
      EXPECT_NEAR(observed(result, "first/mean", point), is_sudden ? last : 0, 1e-10);
      EXPECT_NEAR(observed(result, "wall/mean", point), -std::fmax(pull - 0.7 * 64, 0), 1e-10);
      EXPECT_EQ(observed(result, "x49/mean", point++) == 0, pull < 0.7 * 16);
    }
  }
}

// With no friction x = K^-1 s W. The load of site 2 alone gives x = s W (k1, k0 + k1) / det K.
TEST(Chain, ABrownianLoadMovesFrictionlessSitesByTheirCompliance) {
  const Result result = run_study(R"json({
    "model": {"type": "chain", "parameters": {"k": "uniform(1, 3)"},
              "stiffness": ["k", "2*k", "3*k"], "thresholds": 0, "masses": 0, "noise": [0, 0.7]},
    "time": {"end": 3, "steps": 5}, "paths": 20000})json");
  const double load = 0.7 * 0.7 * 3 / 3;  // the mean of 1/k^2 is 1/3
  EXPECT_NEAR(observed(result, "x1/variance") / load, 4.0 / 121, 0.06 * 4 / 121);
  EXPECT_NEAR(observed(result, "x2/variance") / observed(result, "x1/variance"), 9.0 / 4, 1e-12);
  EXPECT_FALSE(mentions(result.json(), {"brownian_load"}));
}

}  // namespace
}  // namespace stiction::test
