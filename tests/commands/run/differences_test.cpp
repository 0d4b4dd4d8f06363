// Sensitivities by finite differences, against closed forms.
#include <cmath>
#include <numbers>

#include "support/studies.hpp"

namespace stiction::test {
namespace {

Verdict has_derivative(const Result& result, const std::string& name, const std::string& of,
                       double expected, const std::string& method, std::size_t point = 0) {
  const std::string place = name + "/sensitivities/" + of;
  const std::string found = result.array("observables/" + place + "/method").labels.at(point);
  if (found != method) return ::testing::AssertionFailure() << "the method is " << found;
  const double error = observed(result, place + "/stderr", point);
  if (!(error < 0.1 * std::abs(expected))) return ::testing::AssertionFailure() << "± " << error;
  return within_errors(observed(result, place + "/mean", point), expected, error + 1e-9);
}

double normal_density(double z) { return std::exp(-z * z / 2) / std::sqrt(2 * std::numbers::pi); }

constexpr std::string_view drifting = R"json({
  "model": {"parameters": {"a": 0.6}, "equations": ["dx = a*dt + 0.5*dW"]},
  "time": {"end": 2, "steps": 4, "outputs": 0}, "paths": 100000,
  "observe": {"above": "x > 1", "square": "x^2", "tau": {"first_time": "x > 0.1"},
              "pole": "atan(1/x) + atan(x)"},
  "sensitivities": ["a", "x", "start"], "sweep": {"a": [0.6, 0]}
})json";

TEST(Differences, ServeAProbabilityWithOrWithoutTheAudit) {
  const double spread = 0.5 * std::sqrt(2);
  for (const Result& result : {run_study(drifting), audit_study(drifting)}) {
    for (const auto& [point, a] : {std::pair(0U, 0.6), {1U, 0.0}}) {
      const double density = normal_density((2 * a - 1) / spread) / spread;
      EXPECT_TRUE(has_derivative(result, "above", "a", 2 * density, "difference", point));
      EXPECT_TRUE(has_derivative(result, "above", "x", density, "difference", point));
      EXPECT_TRUE(has_derivative(result, "above", "start", -density * (a - (2 * a - 1) / 4),
                                 "difference", point));
    }
    EXPECT_TRUE(has_derivative(result, "square", "a", 8 * 0.6, "pathwise"));
  }
}

// The observable is pi/2 times the sign of x, and has a pathwise derivative of 0.
TEST(Differences, ReplaceAPathwiseDerivativeThatMissesAJump) {
  const Result result = audit_study(drifting, {{"a", "0"}, {"sensitivities", "x"}});
  EXPECT_TRUE(has_derivative(result, "pole", "x",
                             std::numbers::pi * normal_density(0) / (0.5 * std::sqrt(2)),
                             "difference"));
  EXPECT_TRUE(mentions(result.json(), {"sensitivity-replaced"}));
}

TEST(Differences, FindTheirScaleWhateverTheValue) {
  constexpr std::string_view scaled = R"json({
    "model": {"parameters": {"a": 0, "size": 1, "far": 50}, "equations": ["dx = a*dt + size*dW"]},
    "time": {"end": 4, "steps": 2, "outputs": 0}, "paths": 50000,
    "observe": {"above": "x > size", "behind": "x + if(x > far*size, 1, 0)"},
    "sensitivities": ["a", "far"]
  })json";
  for (const auto& [a, size] : {std::pair("1e-9", "3"), {"0", "2e9"}, {"0", "4e-21"}}) {
    const Result result = run_study(scaled, {{"a", a}, {"size", size}});
    EXPECT_TRUE(has_derivative(result, "above", "a", 2 * normal_density(0.5) / std::stod(size),
                               "difference"))
        << size;
    EXPECT_EQ(observed(result, "above/sensitivities/far/mean"), 0);
    EXPECT_EQ(observed(result, "behind/sensitivities/far/mean"), 0);
    EXPECT_EQ(result.warnings(), Words());
  }
}

TEST(Differences, MoveASwitchByWholeSteps) {
  const Result result = run_study(R"json({
    "model": {"parameters": {"on": 0.1}, "equations": ["dx = if(t >= on, 3, 0)*dt + 0.2*dW"]},
    "time": {"end": 1, "steps": 64}, "paths": 100, "sensitivities": ["on"]
  })json");
  EXPECT_TRUE(has_derivative(result, "x", "on", -3, "difference"));
}

TEST(Differences, SayWhereThereIsNoDerivative) {
  const Result result = audit_study(R"json({
    "model": {"parameters": {"D": 0}, "equations": ["dx = sqrt(2*D)*dW"]},
    "time": {"end": 3, "steps": 2}, "observe": {"size": "abs(x)"}, "sensitivities": ["D"]
  })json");
  EXPECT_TRUE(mentions(result.json(), {"sensitivity-unsettled"}));
}

// By Wald's identity, the mean time is the level plus the overshoot, over the drift.
TEST(Differences, ServeAFirstTimeUnderStop) {
  const Result result = run_study(R"json({
    "model": {"parameters": {"a": 1.5}, "equations": ["dx = a*dt + 0.3*dW"]},
    "time": {"end": 4, "steps": 1600, "outputs": 0}, "paths": 4000, "stop": "x >= 1.2",
    "observe": {"tau": {"first_time": "x >= 1.2"}}, "sensitivities": ["a"]
  })json");
  EXPECT_TRUE(
      has_derivative(result, "tau", "a", -(1.2 + 0.5826 * 0.3 * 0.05) / 2.25, "difference"));
}

// A threshold may not be negative, and a mass that slides for the time t loses it times t.
TEST(Differences, AreOneSidedAtTheEdgeOfWhatAModelAllows) {
  const Result result = run_study(R"json({
    "model": {"parameters": {"alpha": 0, "k": 0.3}, "equations": ["dv = -k*sign(v)*dt"],
              "initial": {"v": 5}, "laws": [{"law": "friction", "on": "v", "threshold": "alpha"}]},
    "time": {"end": 2, "steps": 10}, "sensitivities": ["alpha", "k"]
  })json");
  EXPECT_TRUE(has_derivative(result, "v", "alpha", -2, "difference"));
  EXPECT_TRUE(has_derivative(result, "v", "k", -2, "difference"));
}

// Each half period takes 2 alpha / k from the amplitude, so three leave x = -(1 - 6 alpha / k).
TEST(Differences, MendFrictionThatReversesOnTime) {
  const Result result = audit_study(R"json({
    "model": {"parameters": {"alpha": 0.2}, "equations": ["dx = v*dt", "dv = -4*x*dt"],
              "initial": {"x": 1}, "laws": [{"law": "friction", "on": "v", "threshold": "alpha"}]},
    "time": {"end": "3*pi/2", "steps": 60000, "outputs": 0}, "observe": {"x": "x"},
    "sensitivities": ["alpha"]
  })json");
  EXPECT_NEAR(observed(result, "x/sensitivities/alpha/mean"), 1.5, 0.03);
}

}  // namespace
}  // namespace stiction::test
