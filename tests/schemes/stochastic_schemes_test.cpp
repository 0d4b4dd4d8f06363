// Milstein's, Heun's and the implicit Euler scheme with noise: orders, limits and laws.
#include <array>
#include <cmath>
#include <string>

#include "support/refusals.hpp"

namespace stiction::test {
namespace {

constexpr const char* stochastic_schemes = R"({"scheme": ["milstein", "heun", "implicit-euler"]})";

// A scaling and a rotation, which commute. In Ito's calculus the drift is another.
constexpr const char* spiral = R"json({
  "model": {"calculus": "stratonovich", "parameters": {"r": 0.3}, "initial": {"x": 2},
            "equations": ["dx = r*x*dt + 0.5*x*dW1 - 0.8*y*dW2", "dy = r*y*dt + 0.5*y*dW1 + 0.8*x*dW2"]},
  "time": {"end": 1, "steps": 64}, "paths": 2000,
  "converge": {"levels": 3, "exact": {"x": "2*exp(0.3*t + 0.5*W1)*cos(0.8*W2)", "y": "2*exp(0.3*t + 0.5*W1)*sin(0.8*W2)"}}})json";

void expect_the_spiral(Settings settings) {
  settings.emplace_back("sweep", stochastic_schemes);
  const Result result = converge_study(spiral, settings);
  const std::array orders{1.0, 1.0, 0.5};
  for (std::size_t i = 0; i < 3; ++i) {
    EXPECT_NEAR(figure(result, "fits/final/order/value", i), orders.at(i),
                0.02 + 4 * figure(result, "fits/final/order/stderr", i))
        << i;
    EXPECT_LT(figure(result, "levels/2/final/error", i), 3 * std::pow(256, -orders.at(i))) << i;
  }
}

TEST(StochasticSchemes, ReachAStratonovichSolutionAtTheirOrders) { expect_the_spiral({}); }

TEST(StochasticSchemes, ReachAnItoSolutionAtTheirOrders) {
  expect_the_spiral({{"model.calculus", "ito"}, {"r", "0.105"}});
}

// E x solves the drift's own equation. With s = 2 the Stratonovich drift is 0 at the start, where
// plain trapezoids would leave the path for ever. The two noises add up to one of the size s.
constexpr const char* root = R"json({
  "model": {"parameters": {"s": 1.2},
            "equations": ["dx = (1 - 1.5*x)*dt + 0.6*s*sqrt(x)*dW1 + 0.4*s*sqrt(4*x)*dW2"],
            "laws": [{"law": "box", "on": "x", "lower": 0}]},
  "time": {"end": 1, "steps": 1000}, "paths": 4000})json";

TEST(StochasticSchemes, LeaveTheZeroOfARootAsTheEquationDoes) {
  const Result result =
      run_study(root, {{"sweep", R"({"s": [1.2, 2], "scheme": ["milstein", "heun"]})"}});
  EXPECT_EQ(result.failed_paths(), 0);
  for (std::size_t i = 0; i < 4; ++i) {
    EXPECT_TRUE(has_mean(result, "x", (1 - std::exp(-1.5)) / 1.5, i)) << i;
    EXPECT_GE(observed(result, "x/min", i), 0);
  }
}

// 0.5 of push against 2 of friction stops the mass from the speed 3 at t = 2, after a distance of
// 3. And z runs into a wall, beyond which its neighbour's equation does not exist.
// The mean obeys the linear drift, however often the paths reach 0.
TEST(StochasticSchemes, ReturnFromBelowATruncatedRoot) {
  const Result result = run_study(R"json({
    "model": {"equations": ["dr = 0.1*(0.1 - r)*dt + 0.5*sqrt(max(r, 0))*dW"], "initial": {"r": 0.05}},
    "time": {"end": 10, "steps": 120}, "paths": 10000,
    "sweep": {"scheme": ["euler", "milstein", "heun"]}
  })json");
  for (std::size_t point = 0; point < 3; ++point) {
    EXPECT_TRUE(has_mean(result, "r", 0.1 - 0.05 * std::exp(-1), point)) << point;
  }
}

TEST(StochasticSchemes, StickExactlyAndStayWithinWalls) {
  const Result result = run_study(R"json({
    "model": {"equations": ["dx = v*dt", "dv = 0.5*dt", "dz = -1.5*dt + 0.1*z*dW", "dy = sqrt(z)*dt"],
              "initial": {"x": -3, "v": 3, "z": 0.7},
              "laws": [{"law": "friction", "on": "v", "threshold": 2, "name": "grip"},
                       {"law": "box", "on": "z", "lower": 0, "name": "floor"}]},
    "time": {"end": 4, "steps": 1000}, "paths": 16,
    "observe": {"x": "x", "v": "v", "creep": "abs(x - at(x, 3)) + abs(y - at(y, 3))",
                "impulse": "impulse(grip, v)", "holding": "reaction(grip, v)", "bearing": "reaction(floor, z)"}})json",
                                  {{"sweep.scheme", R"(["implicit-euler", "heun"])"}});
  EXPECT_EQ(result.failed_paths(), 0);
  for (std::size_t i = 0; i < 2; ++i) {
    EXPECT_EQ(observed(result, "v/mean", i), 0);
    EXPECT_EQ(observed(result, "creep/max", i), 0);
    EXPECT_NEAR(observed(result, "x/mean", i), 0, i == 1 ? 1e-9 : 0.0061);
    EXPECT_NEAR(observed(result, "impulse/mean", i), -3 - 4 * 0.5, 1e-11);
    EXPECT_NEAR(observed(result, "holding/mean", i), -0.5, 1e-11);
    EXPECT_NEAR(observed(result, "bearing/mean", i), 1.5, 1e-11);
  }
}

// An Ito integral has mean 0. Averaging the noise across its jump would add a drift.
TEST(Heun, AddsNoDriftWhereTheNoiseJumps) {
  const Result result = run_study(R"json({
    "model": {"equations": ["dx = if(x > 0, 2, 0.5)*dW"]},
    "time": {"end": 1, "steps": 200}, "scheme": "heun"})json");
  EXPECT_TRUE(has_mean(result, "x", 0));
}

Settings with_milstein(const char* equations) {
  return {{"scheme", "milstein"}, {"model.equations", equations}};
}

TEST(Milstein, RecognisesNoisesThatCommute) {
  for (
      const char* equations : {
          R"json(["dx = sin(v)*dW", "dv = x*v*dW"])json",
          R"json(["dx = exp(x)*dW1", "dv = sqrt(1 + v^2)*dW2"])json",
          R"json(["dx = v*dt", "dv = x*dW1 + cos(x*t)*dW2"])json",
          R"json(["dx = k*x*(0.3*dW1 + t*dW2)", "dv = v*(dW1 - dW2)/mass"])json",
          R"json(["dx = 0.3*x*log(1 + x^2 + v^2)*dW1 - k*v*dW2", "dv = 0.3*v*log(1 + x^2 + v^2)*dW1 + k*x*dW2"])json",
      }) {
    EXPECT_TRUE(accepted(with_milstein(equations))) << equations;
  }
}

TEST(Milstein, RefusesOtherNoiseWithTheReason) {
  for (const char* equations : {
           R"json(["dx = dW1", "dv = x*dW2"])json",
           R"json(["dx = sqrt(v)*x*dW1", "dv = 0.3*sqrt(v)*dW2"])json",
           R"json(["dx = v*dt", "dv = dW1 + 1e-8*v*dW2"])json",
           R"json(["dx = dW1", "dv = max(x - 5, 0)*dW2"])json",
           R"json(["dx = dW1", "dv = (t > 1)*x*dW2"])json",
       }) {
    EXPECT_TRUE(refused(with_milstein(equations), {"milstein", "commute", "dW1 and dW2", "euler"}))
        << equations;
  }
}

TEST(Milstein, JudgesEachSweepPoint) {
  Settings settings = with_milstein(R"json(["dx = dW1", "dv = (k - 3)*x*dW2"])json");
  EXPECT_TRUE(accepted(settings));
  settings.emplace_back("sweep.k", "[3, 4]");
  EXPECT_TRUE(refused(settings, {"commute", "k = 4"}));
}

}  // namespace
}  // namespace stiction::test
