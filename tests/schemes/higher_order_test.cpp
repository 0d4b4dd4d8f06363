// The orders and the limits of srk, weak2, tamed-euler, exponential and project-heun.
#include "support/refusals.hpp"
#include "support/samples.hpp"

namespace stiction::test {
namespace {

TEST(Srk, HasStrongOrderOneAndAHalfAndTheLimitOfEuler) {
  constexpr std::string_view forced = R"json({
    "model": {"equations": ["dx = (sin(2*x) - y + cos(3*t))*dt + (0.8 + 0.3*t)*dW1", "dy = x*dt + 0.4*dW2"]},
    "time": {"end": 1.5, "steps": 32}, "paths": 1000, "scheme": "srk", "converge": {"levels": 4}
  })json";
  EXPECT_NEAR(figure(converge_study(forced), "fits/final/order/value"), 1.6, 0.15);
  const Result referred = converge_study(
      forced, {{"converge", R"({"levels": 1, "reference": {"steps": 4096, "scheme": "euler"}})"}});
  EXPECT_LT(figure(referred, "levels/0/final/mean"), 1e-4);
  EXPECT_TRUE(
      refused({{"scheme", "srk"}, {"model.equations.1", "dv = x*dW"}}, {"srk", "additive"}));
}

// The variance of y is 1.44 t^2 / 2 only if the Levy areas have theirs.
TEST(Weak2, HasOrderTwoAndTheAreasOfNoisesThatDoNotCommute) {
  constexpr std::string_view twisted = R"json({
    "model": {"equations": ["dx = (1 + t)*x*dt + 0.3*x*dW1", "du = 1.2*dW1", "dy = u*dW2"], "initial": {"x": 2}},
    "time": {"end": 1, "steps": 2}, "paths": 200000, "scheme": "weak2", "observe": {"x": "x", "yy": "y^2"},
    "converge": {"levels": 3}
  })json";
  EXPECT_TRUE(has_mean(run_study(twisted), "yy", 0.72));
  EXPECT_TRUE(has_mean(run_study(twisted, {{"steps", "64"}}), "x", 2 * std::exp(1.5)));
  const Result result = converge_study(twisted, {{"steps", "8"}, {"paths", "20000"}});
  EXPECT_NEAR(figure(result, "fits/weak/x/order/value"), 1.95, 0.1);
  EXPECT_TRUE(within_errors(figure(result, "levels/0/weak/yy/mean"), 0,
                            figure(result, "levels/0/weak/yy/stderr")));
}

// By Ito's formula for log x, the stationary mean of x^2 is 2 - 0.6^2 / 2.
TEST(TamedEuler, ComesDownFromAStartAtWhichEulerOverflows) {
  constexpr std::string_view cubic = R"json({
    "model": {"equations": ["dx = (2*x - x^3)*dt + 0.6*x*dW"], "initial": {"x": 100}},
    "time": {"end": 6, "steps": 3000}, "paths": 4000, "scheme": "tamed-euler", "observe": {"xx": "x^2"}
  })json";
  EXPECT_TRUE(has_mean(run_study(cubic), "xx", 1.82));
  EXPECT_EQ(figure(run_study(cubic, {{"scheme", "euler"}}), "failed"), 4000);
  const Result result = converge_study(cubic, {{"model.initial.x", "1.5"},
                                               {"time", R"({"end": 1, "steps": 128})"},
                                               {"converge.levels", "3"}});
  EXPECT_NEAR(figure(result, "fits/final/order/value"), 0.52, 0.07);
}

TEST(Exponential, IsExactForAStiffDecayAndKeepsTheThresholdOfFriction) {
  const Result result = run_study(R"json({
    "model": {"equations": ["dx = -500*(x - 3)*dt + 20*dW", "dv = (90 - 200*v)*dt", "dw = (40 - 200*w)*dt"],
              "initial": {"w": 1}, "laws": [{"law": "friction", "on": "v", "threshold": 50},
                                            {"law": "friction", "name": "grip", "on": "w", "threshold": 50}]},
    "time": {"end": 1, "steps": 20}, "paths": 20000, "scheme": "exponential",
    "observe": {"spread": "(x - 3)^2", "v": "v", "w": "w", "held": "reaction(grip, w)"}
  })json");
  EXPECT_TRUE(has_mean(result, "spread", 0.4));
  EXPECT_NEAR(observed(result, "v/mean"), 0.2, 1e-12);
  EXPECT_EQ(observed(result, "w/mean"), 0);
  EXPECT_NEAR(observed(result, "held/mean"), -40, 1e-9);
}

// Under isotropic noise on a sphere of radius 2, the mean height decays at the rate sigma^2 / 4.
TEST(ProjectHeun, KeepsTheLatitudeOfAPrecessionAndHasTheProjectedLimit) {
  constexpr std::string_view spinning = R"json({
    "model": {"parameters": {"sigma": 0.9, "flat": 0.9},
              "equations": ["dx = -5*y*dt + sigma*dW1", "dy = 5*x*dt + sigma*dW2", "dz = flat*dW3"],
              "constraints": [{"name": "shell", "sphere": ["x", "y", "z"], "radius": 2}], "initial": {"x": 1.2, "z": 1.6}},
    "time": {"end": 2, "steps": 200}, "paths": 10000, "scheme": "project-heun",
    "observe": {"z": "z", "held": "impulse(shell, z)"}
  })json";
  const Result result = run_study(spinning);
  EXPECT_TRUE(has_mean(result, "z", 1.6 * std::exp(-0.81 / 2)));
  EXPECT_TRUE(has_mean(result, "held", 1.6 * std::expm1(-0.81 / 2)));
  EXPECT_NEAR(observed(run_study(spinning, {{"sigma", "0"}, {"flat", "0"}}), "z/mean"), 1.6, 3e-4);
  const Result referred = converge_study(
      spinning,
      {{"flat", "0.2"},
       {"paths", "500"},
       {"time", R"({"end": 0.5, "steps": 16})"},
       {"converge",
        R"({"levels": 3, "reference": {"steps": 4096, "scheme": "project-old-normal"}})"}});
  EXPECT_GT(figure(referred, "fits/final/order/value"), 0.42);
}

}  // namespace
}  // namespace stiction::test
