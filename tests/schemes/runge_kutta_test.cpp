// Runge-Kutta methods: their orders and their limit, typed tableaux, and what they refuse.
#include <array>
#include <cmath>
#include <complex>
#include <string>
#include <vector>

#include "support/refusals.hpp"

namespace stiction::test {
namespace {

// A damped pendulum, forced so that it follows a known swing.
constexpr const char* forced = R"json({
  "model": {"parameters": {"g": 1.7},
            "define": {"push": "g*sin(1.3*cos(2*t)) - 5.2*cos(2*t) - 1.04*sin(2*t)"},
            "equations": ["da = w*dt", "dw = (push - g*sin(a) - 0.4*w)*dt"],
            "initial": {"a": "1.3*cos(1)", "w": "-2.6*sin(1)"}},
  "time": {"start": 0.5, "end": 2.5, "steps": 64},
  "converge": {"levels": 2, "exact": {"a": "1.3*cos(2*t)", "w": "-2.6*sin(2*t)"}}})json";

struct Method {
  const char* name;
  int order;
};

class NamedMethod : public ::testing::TestWithParam<Method> {};

TEST_P(NamedMethod, ReachesTheExactSolutionAtItsOrder) {
  const Result result = converge_study(forced, {{"scheme", GetParam().name}});
  EXPECT_NEAR(figure(result, "fits/nodes/order/value"), GetParam().order, 0.1);
  EXPECT_LT(figure(result, "levels/1/nodes/error"), 8 * std::pow(1 / 64.0, GetParam().order));
}

INSTANTIATE_TEST_SUITE_P(RungeKutta, NamedMethod,
                         ::testing::Values(Method{"runge", 2}, Method{"heun", 2},
                                           Method{"heun3", 3}, Method{"rk4", 4}, Method{"rk38", 4},
                                           Method{"implicit-euler", 1},
                                           Method{"implicit-midpoint", 2}, Method{"trapezoid", 2},
                                           Method{"gauss4", 4}),
                         [](const auto& row) { return "Method" + std::to_string(row.index); });

TEST(RungeKutta, KeepsItsOrderOnAnUnevenGrid) {
  const Result result = converge_study(
      forced, {{"scheme", "rk4"}, {"time", R"({"grid": [0.5, 0.53, 0.54, 0.6, 0.62, 0.67]})"}});
  EXPECT_NEAR(figure(result, "fits/nodes/order/value"), 4, 0.1);
}

TEST(RungeKutta, ATypedTableauInAnyLayoutIsTheNamedMethod) {
  const auto results_of = [](const std::string& scheme) {
    return json_at(converge_study(forced, {{"scheme", scheme}}).json(), "/results");
  };
  for (const std::string a : {R"([[0, 0, 0], ["1/3", 0, 0], [0, "2/3", 0]])",
                              R"([[], ["1/3"], [0, "2/3"]])", R"([["1/3"], [0, "2/3"]])"}) {
    EXPECT_EQ(results_of(R"({"name": "runge-kutta", "b": [0.25, 0, 0.75], "a": )" + a + "}"),
              results_of("heun3"));
  }
}

// One step multiplies a linear mode by the method's stability function, which for Radau's two
// stages is (1 + z/3) / (1 - 2z/3 + z^2/6). The first pivot, 1 - 5 h r / 12, is 0 for r = 4.8.
TEST(RungeKutta, ATypedImplicitMethodSolvesStiffAndIndefiniteSystems) {
  const std::array growths{-1e9, -3.0, 4.8};
  const std::array turns{0.0, 2.0, 1e7};
  const Result result = run_study(R"json({
    "model": {"parameters": {"r": 0, "w": 0}, "initial": {"x": 1.5},
              "equations": ["dx = (r*x - w*y)*dt", "dy = (w*x + r*y)*dt"]},
    "time": {"end": 0.5, "steps": 1}, "sweep": {"r": [-1e9, -3, 4.8], "w": [0, 2, 1e7]},
    "scheme": {"name": "runge-kutta", "a": [["5/12", "-1/12"], [0.75, 0.25]], "b": [0.75, 0.25], "c": ["1/3", 1]}})json");
  for (std::size_t i = 0; i < 9; ++i) {
    const std::complex z(0.5 * growths.at(i / 3), 0.5 * turns.at(i % 3));
    const std::complex expected = 1.5 * (1.0 + z / 3.0) / (1.0 - z / 1.5 + z * z / 6.0);
    EXPECT_NEAR(observed(result, "x/mean", i), expected.real(), 1e-13) << i;
    EXPECT_NEAR(observed(result, "y/mean", i), expected.imag(), 1e-13) << i;
  }
}

// Its coordinates stand before its velocities, so only another order gives a band within the limit.
// Gauss's method keeps a quadratic energy at any step, and turns each mode by a known angle.
TEST(RungeKutta, GaussKeepsTheEnergyOfAStiffMechanicalLattice) {
  const Result result = run_study(R"json({
    "model": {"type": "mechanical", "coordinates": ["q[1..20]"], "mass": 2,
              "potential": "450*(q1^2 + q20^2 + sum(i, 1, 19, (q[i+1] - q[i])^2))",
              "initial": {"q[i] for i in 1..20": "sin(7*pi*i/21)"}},
    "time": {"end": 5, "steps": 10}, "scheme": "gauss4",
    "observe": {"q4": "q4", "kept": "energy/at(energy, 0)"}})json");
  const double turn = 0.5 * std::sqrt(450.0);
  const double angle = 2 * std::atan2(turn / 2, 1 - turn * turn / 12);
  EXPECT_NEAR(observed(result, "kept/mean"), 1, 1e-12);
  EXPECT_NEAR(observed(result, "q4/mean"), -std::sqrt(0.75) * std::cos(10 * angle), 1e-12);
}

TEST(RungeKutta, RefusesWhatWouldCostItsOrder) {
  EXPECT_TRUE(refused("scheme", "rk4", {"scheme", "rk4", "without noise", "dW", "heun"}));
  const Settings quiet{{"model.equations.1", "dv = -k*x*dt"}, {"scheme", "gauss4"}};
  EXPECT_TRUE(refused(quiet, {"gauss4", "without laws", "friction on v", "implicit-euler"}));
  EXPECT_TRUE(refused(
      {{"model", R"({"type": "mechanical", "coordinates": ["q"], "damping": 1, "temperature": 2})"},
       {"scheme", "heun"}},
      {"heun", "noise", "baoab"}));
  EXPECT_TRUE(refused({quiet[0],
                       quiet[1],
                       {"model.laws", "[]"},
                       {"model.initial.x", "1"},
                       {"model.constraints", R"([{"sphere": ["x", "v"], "radius": 1}])"}},
                      {"gauss4", "leave the surface", "project-old-normal"}));
}

TEST(RungeKutta, WarnsOfWhatMayCostItsOrder) {
  const auto warnings_of = [](const Settings& settings) {
    std::string all;
    check(make_study(sound_study, settings),
          {.on_warning = [&](const std::string& warning) { all += warning; }});
    return all;
  };
  EXPECT_TRUE(mentions(
      warnings_of(
          {{"model.equations.1", "dv = (t < 1)*dt"}, {"model.laws", "[]"}, {"scheme", "rk4"}}),
      {"jump", "rk4", "order 1"}));
  EXPECT_TRUE(mentions(warnings_of({{"model.equations.1", "dv = -x*dt"}, {"scheme", "heun"}}),
                       {"laws", "from 2 to 1"}));
  EXPECT_TRUE(mentions(
      warnings_of({{"model.equations.1", "dv = -sign(v)*dt"}, {"scheme", "implicit-euler"}}),
      {"no solution", "friction"}));
  EXPECT_EQ(warnings_of({{"scheme", "heun"}}), "");
}

TEST(RungeKutta, ChecksATypedTableau) {
  const auto is_refused = [](const std::string& options, const Words& words) {
    return refuses(
        [&] {
          check(make_study(forced, {{"scheme", R"({"name": "runge-kutta", )" + options + "}"}}));
        },
        words);
  };
  EXPECT_TRUE(is_refused(R"("a": [[0, 0], [1, 0]], "b": [0.5, 0.49])", {"scheme.b", "0.99"}));
  EXPECT_TRUE(is_refused(R"("a": [[0, 0], [1]], "b": [0.5, 0.5])", {"scheme.a[1]", "Give 2"}));
  EXPECT_TRUE(is_refused(R"("a": [[0, 0]], "b": [0.5, 0.5])", {"scheme.a", "1 rows"}));
  EXPECT_TRUE(is_refused(R"("a": [["1/0"]], "b": [1])", {"scheme.a[0][0]", "finite"}));
  EXPECT_TRUE(is_refused(R"("a": [["w"]], "b": [1])", {"scheme.a[0][0]", "column 1"}));
  EXPECT_TRUE(is_refused(R"("a": [[0.5]], "b": [1], "c": [0])", {"scheme.c[0]", "0.5"}));
  EXPECT_TRUE(is_refused(R"("b": [1])", {"\"a\"", "missing"}));
  std::string weights = "1";
  for (int i = 0; i < 32; ++i) weights += ", 0";
  EXPECT_TRUE(is_refused(R"("a": [], "b": [)" + weights + "]", {"33 stages", "limit of 32"}));
  EXPECT_TRUE(refuses([] { check(make_study(forced, {{"scheme", "runge-kutta"}})); }, {"tableau"}));
}

}  // namespace
}  // namespace stiction::test
