// The schemes of mechanical models: their structure, their orders and their limit.
#include <array>
#include <cmath>
#include <string>

#include "support/studies.hpp"

namespace stiction::test {
namespace {

constexpr const char* all_schemes =
    R"({"scheme": ["variational-euler", "euler", "implicit-euler", "baoab"]})";

// The potential and the noise are invariant under rotation.
constexpr const char* central = R"({
  "model": {"type": "mechanical", "parameters": {"c": 0.5, "x0": 1, "y0": 0, "u0": 0.2, "v0": 0.7},
            "coordinates": ["x", "y"], "mass": 2, "potential": "(x^2 + y^2)^2/4", "damping": "c",
            "stochastic_potentials": ["cos(x^2 + y^2)/2"],
            "initial": {"x": "x0", "y": "y0", "x_dot": "u0", "y_dot": "v0"}},
  "time": {"end": 2.5, "steps": 50}, "paths": 1, "seed": 3,
  "observe": {"x": "x", "y": "y", "x_dot": "x_dot", "y_dot": "y_dot", "spin": "x*y_dot - y*x_dot"}})";

// J' Omega J, by central differences at fixed noise, must be a multiple of Omega.
void expect_conformally_symplectic(const char* scheme, const char* damping, double factor) {
  const std::array starts{"x0", "y0", "u0", "v0"};
  const std::array values{1.0, 0.0, 0.2, 0.7};
  const std::array ends{"x/mean", "y/mean", "x_dot/mean", "y_dot/mean"};
  std::array<std::array<double, 4>, 4> columns{};
  for (std::size_t j = 0; j < 4; ++j) {
    const std::string pair =
        '[' + std::to_string(values.at(j) - 1e-5) + ',' + std::to_string(values.at(j) + 1e-5) + ']';
    const Result result = run_study(
        central,
        {{"scheme", scheme}, {"c", damping}, {std::string("sweep.") + starts.at(j), pair}});
    for (std::size_t i = 0; i < 4; ++i) {
      columns.at(j).at(i) =
          (observed(result, ends.at(i), 1) - observed(result, ends.at(i), 0)) / 2e-5;
    }
  }
  for (std::size_t j = 0; j < 4; ++j) {
    for (std::size_t k = j + 1; k < 4; ++k) {
      const auto& a = columns.at(j);
      const auto& b = columns.at(k);
      EXPECT_NEAR(a[0] * b[2] + a[1] * b[3] - a[2] * b[0] - a[3] * b[1], k == j + 2 ? factor : 0,
                  1e-8)
          << scheme << " " << j << k;
    }
  }
}

TEST(MechanicalSchemes, AreSymplecticAtFixedNoise) {
  expect_conformally_symplectic("variational-euler", "0", 1);
  expect_conformally_symplectic("variational-euler", "0.5", std::pow(1 - 0.05 * 0.5 / 2, 50));
  expect_conformally_symplectic("baoab", "0.5", std::exp(-2.5 * 0.5 / 2));
}

TEST(MechanicalSchemes, AngularMomentumFollowsTheDampingAloneOnEveryPath) {
  const Result result = run_study(
      central, {{"paths", "500"},
                {"sweep", R"({"c": [0, 0.5], "scheme": ["variational-euler", "baoab"]})"}});
  const std::array factors{1.0, 1.0, std::pow(1 - 0.05 * 0.5 / 2, 50), std::exp(-2.5 * 0.5 / 2)};
  for (std::size_t i = 0; i < 4; ++i) {
    EXPECT_NEAR(observed(result, "spin/min", i), 0.7 * factors.at(i), 1e-13);
    EXPECT_NEAR(observed(result, "spin/max", i), 0.7 * factors.at(i), 1e-13);
    EXPECT_GT(observed(result, "x/variance", i), 1e-3);
  }
}

constexpr const char* coupled = R"json({
  "model": {
    "type": "mechanical", "coordinates": ["a", "b"], "mass": [[2, 0.5], [0.5, 1.5]],
    "potential": "2 - 2*cos(a) + (a - b)^2/2 + b^4/8", "forces": {"b": "0.4*sin(3*t)"},
    "damping": [[0.6, 0.3], [0.3, 0.15]], "temperature": 0.4,
    "stochastic_potentials": ["0.3*sin(b)"], "initial": {"a": 0.8, "b_dot": -0.5}},
  "time": {"end": 1, "steps": 16}, "paths": 1000})json";

// A common reference shows that they have the same limit, and see the same Brownian paths.
TEST(MechanicalSchemes, HaveStrongOrderOneAgainstACommonReference) {
  const Result result = converge_study(
      coupled, {{"sweep", all_schemes},
                {"converge",
                 R"({"levels": 3, "reference": {"steps": 4096, "scheme": "variational-euler"}})"}});
  for (std::size_t i = 0; i < 4; ++i) {
    EXPECT_NEAR(figure(result, "fits/final/order/value", i), 1,
                0.02 + 4 * figure(result, "fits/final/order/stderr", i))
        << i;
    EXPECT_LT(figure(result, "levels/2/final/error", i), 2.0 / 64);
  }
}

TEST(MechanicalSchemes, EulerIsTheSdeWrittenOutByHand) {
  const Result mechanical = run_study(R"({
    "model": {"type": "mechanical", "coordinates": ["q"], "mass": 2.5, "potential": "1.5*q^4/4 - q*t",
              "forces": {"q": "-0.2*q_dot^3"}, "damping": 0.8, "temperature": 0.3, "initial": {"q": 1}},
    "time": {"end": 2, "steps": 40}, "paths": 300, "scheme": "euler"})");
  const Result by_hand = run_study(R"({
    "model": {"equations": ["dq = v*dt", "dv = ((t - 1.5*q^3 - 0.2*v^3 - 0.8*v)*dt + sqrt(0.48)*dW)/2.5"], "initial": {"q": 1}},
    "time": {"end": 2, "steps": 40}, "paths": 300})");
  EXPECT_NEAR(observed(mechanical, "q/mean"), observed(by_hand, "q/mean"), 1e-13);
  EXPECT_NEAR(observed(mechanical, "q_dot/max"), observed(by_hand, "v/max"), 1e-13);
}

// One stiff step of a lattice, whose Jacobian is a band.
TEST(MechanicalSchemes, ImplicitEulerSolvesItsEquations) {
  const Result result = run_study(R"json({
  "model": {
    "type": "mechanical", "coordinates": ["q[1..6]"], "mass": "i/2 for i in 1..6", "damping": 0.3,
    "potential": "sum(i, 1, 5, 20*(q[i+1] - q[i])^4/4)",
    "initial": {"q[i] for i in 1..6": "sin(i)", "q[i]_dot for i in 1..6": "cos(i)"}},
  "time": {"end": 0.7, "steps": 1}, "scheme": "implicit-euler"})json");
  const auto q = [&](int i) { return observed(result, 'q' + std::to_string(i) + "/mean"); };
  const auto tension = [&](int i) {
    return i < 1 || i > 5 ? 0 : 20 * std::pow(q(i + 1) - q(i), 3);
  };
  for (int i = 1; i <= 6; ++i) {
    const double v = observed(result, 'q' + std::to_string(i) + "_dot/mean");
    EXPECT_NEAR(q(i), std::sin(i) + 0.7 * v, 1e-14);
    EXPECT_NEAR(i / 2.0 * (v - std::cos(i)), 0.7 * (tension(i) - tension(i - 1) - 0.3 * v), 1e-12);
  }
}

// 0.5 of push against 2 of friction stops a mass of 3 from the speed 1 at t = 2, after a distance
// of 1.
TEST(MechanicalSchemes, FrictionIsAForceAndSticksExactly) {
  const Result result = run_study(R"json({
  "model": {
    "type": "mechanical", "coordinates": ["x"], "mass": 3, "forces": {"x": 0.5},
    "initial": {"x_dot": 1},
    "laws": [{"law": "friction", "on": "x_dot", "threshold": 2, "name": "grip"}]},
  "time": {"end": 4, "steps": 4000},
  "observe": {
    "x": "x", "v": "x_dot", "creep": "x - at(x, 3)", "halt": {"first_time": "x_dot == 0"},
    "impulse": "impulse(grip, x_dot)", "holding": "reaction(grip, x_dot)"}})json",
                                  {{"sweep", all_schemes}});
  for (std::size_t i = 0; i < 4; ++i) {
    EXPECT_EQ(observed(result, "v/mean", i), 0);
    EXPECT_EQ(observed(result, "creep/mean", i), 0);
    EXPECT_NEAR(observed(result, "x/mean", i), 1, 1e-3);
    EXPECT_NEAR(observed(result, "halt/mean", i), 2, 1.5e-3);
    EXPECT_NEAR(observed(result, "impulse/mean", i), -1 - 4 * 0.5 / 3, 1e-11);
    EXPECT_NEAR(observed(result, "holding/mean", i), -0.5 / 3, 1e-11);
  }
}

// A mass of 2 at the speed 1.5 loads a spring of stiffness 8 that yields at 0.25. Of its
// energy, 2.25, the spring takes 0.25, and sliding against a force of 2 takes the rest.
TEST(MechanicalSchemes, AnInternalVariableFollowsItsCoordinateUntilItYields) {
  const Result result = run_study(R"json({
  "model": {
    "type": "mechanical", "coordinates": ["x"], "mass": 2, "forces": {"x": "-8*u"},
    "initial": {"x_dot": 1.5}, "equations": ["du = x_dot*dt"],
    "laws": [{"law": "box", "on": "u", "lower": -0.25, "upper": 0.25}]},
  "time": {"end": 2, "steps": 2000},
  "observe": {"peak": {"max": "x"}, "lag": "at(x - u, 0.1)", "most": {"max": "u"}}})json",
                                  {{"sweep", all_schemes}});
  for (std::size_t i = 0; i < 4; ++i) {
    EXPECT_NEAR(observed(result, "peak/mean", i), 1.25, 3e-3);
    EXPECT_NEAR(observed(result, "lag/mean", i), 0, 1e-15);
    EXPECT_EQ(observed(result, "most/mean", i), 0.25);
  }
}

constexpr const char* spring = R"({
  "model": {"type": "mechanical", "parameters": {"k": 1, "c": 0}, "coordinates": ["q"], "mass": 2,
            "potential": "k*q^2/2", "damping": "c", "temperature": 0.1, "initial": {"q": 1}},
  "time": {"end": 50, "steps": 100}, "paths": 100})";

// These grow too slowly to overflow in 100 steps. With h = 1/2 and m = 2, a = c/4 and b = k/8.
TEST(MechanicalSchemes, AnUnstableStepFailsItsPathsEvenWhileTheyAreFinite) {
  const auto failed = [](const char* scheme, const char* k, const char* c) {
    const Result result = run_study(spring, {{"scheme", scheme}, {"k", k}, {"c", c}});
    EXPECT_TRUE(result.failed_paths() == 0
                    ? Verdict(result.warnings().empty())
                    : mentions(result.warnings().at(0), {"unstable", scheme}));
    return result.failed_paths();
  };
  EXPECT_EQ(failed("variational-euler", "27", "1"), 0);
  EXPECT_EQ(failed("variational-euler", "29", "1"), 100);
  EXPECT_EQ(failed("baoab", "31", "1"), 0);
  EXPECT_EQ(failed("baoab", "33", "1"), 100);
  EXPECT_EQ(failed("euler", "1", "1"), 0);
  EXPECT_EQ(failed("euler", "6", "1"), 100);
  EXPECT_EQ(failed("euler", "1", "9"), 100);
  EXPECT_EQ(failed("implicit-euler", "1e6", "1e3"), 0);
}

TEST(MechanicalSchemes, InstabilityIsSeenWhereverTheStiffnessComesFrom) {
  const auto failed = [](Settings settings, const char* step) {
    settings.insert(settings.end(), {{"k", "2"}, {"c", "0.01"}, {"time.step", step}});
    return run_study(spring, settings).failed_paths();
  };
  const Settings internal{{"model.potential", "0"},
                          {"model.forces", R"({"q": "-k*u"})"},
                          {"model.equations", R"(["du = q_dot*dt"])"}};
  const Settings on_a_line{{"model.coordinates", R"(["q", "r"])"},
                           {"model.potential", "k*(q^2 + r^2)/2"},
                           {"model.constraints", R"([{"level": "q - r"}])"},
                           {"model.initial.r", "1"}};
  // Neither step divides the span, so the last one is short.
  for (const Settings& settings : {Settings(), internal, on_a_line}) {
    EXPECT_EQ(failed(settings, "1.9"), 0);
    EXPECT_EQ(failed(settings, "2.1"), 100);
  }
}

// v = 2 + (2 + v)^2 has no real root.
TEST(MechanicalSchemes, AnImplicitStepWithoutASolutionFailsItsPath) {
  const Result result = run_study(R"({
    "model": {"type": "mechanical", "coordinates": ["q"], "potential": "-q^3/3", "initial": {"q": 2, "q_dot": 2}},
    "time": {"end": 1, "steps": 1}, "scheme": "implicit-euler"})");
  EXPECT_EQ(result.failed_paths(), 1);
  EXPECT_TRUE(mentions(result.warnings().at(0), {"solver", "t = 1"}));
}

}  // namespace
}  // namespace stiction::test
