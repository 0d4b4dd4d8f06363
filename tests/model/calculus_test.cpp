// Ito's and Stratonovich's readings of the same equations.
#include <cmath>

#include "support/studies.hpp"

namespace stiction::test {
namespace {

// g grows geometrically; (x, y) turns by a Brownian angle; z has two noises; r has a root.
constexpr std::string_view multiplicative = R"json({
  "model": {
    "parameters": {"s": 0.6, "r0": 30},
    "equations": ["dg = s*g*dW1", "dx = -s*y*dW1", "dy = s*x*dW1",
                  "dz = s*z*dW1 + 0.3*z*dW2", "dr = s*sqrt(r)*dW2"],
    "initial": {"g": 2, "x": 3, "z": 2, "r": "r0"}
  },
  "time": {"end": 1.5, "steps": 512, "outputs": 1},
  "paths": 20000,
  "observe": {"g": "g", "x": "x", "z": "z", "r": "r", "square": "x^2 + y^2"}
})json";
constexpr double s = 0.6;

TEST(Calculus, ItoIsTheDefaultAndKeepsTheMean) {
  const Result result = run_study(multiplicative);
  EXPECT_TRUE(has_mean(result, "g", 2));
  EXPECT_TRUE(has_mean(result, "x", 3));
  EXPECT_TRUE(has_mean(result, "z", 2));
  EXPECT_TRUE(has_mean(result, "r", 30));
  EXPECT_TRUE(has_mean(result, "square", 9 * std::pow(1 + s * s * 1.5 / 512, 512)));
}

TEST(Calculus, StratonovichFollowsTheChainRule) {
  const Result result = run_study(multiplicative, {{"model.calculus", "stratonovich"}});
  EXPECT_TRUE(has_mean(result, "g", 2 * std::exp(s * s * 1.5 / 2)));
  EXPECT_TRUE(has_mean(result, "x", 3 * std::exp(-s * s * 1.5 / 2)));
  EXPECT_TRUE(has_mean(result, "z", 2 * std::exp((s * s + 0.3 * 0.3) * 1.5 / 2)));
  EXPECT_TRUE(has_mean(result, "r", 30 + s * s * 1.5 / 4));
  EXPECT_TRUE(has_mean(result, "square", 9 * std::pow(1 + std::pow(s * s * 1.5 / 1024, 2), 512)));
}

TEST(Calculus, StratonovichsCorrectionForARootIsFiniteAtZero) {
  const Result result = run_study(
      multiplicative, {{"model.calculus", "stratonovich"}, {"r0", "0"}, {"time.steps", "1"}});
  EXPECT_EQ(result.failed_paths(), 0U);
  EXPECT_DOUBLE_EQ(observed(result, "r/min"), s * s * 1.5 / 4);
  EXPECT_DOUBLE_EQ(observed(result, "r/max"), s * s * 1.5 / 4);
}

}  // namespace
}  // namespace stiction::test
