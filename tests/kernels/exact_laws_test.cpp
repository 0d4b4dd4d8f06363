// Whole ensembles against the laws that are known in closed form, with no parameter equal to 1.
#include <algorithm>

#include "support/samples.hpp"
#include "support/studies.hpp"

namespace stiction::test {
namespace {

using std::numbers::pi;

// Time is counted in the model's own unit, (sigma/alpha)^2.
constexpr std::string_view dry_friction = R"json({
  "model": {
    "parameters": {"alpha": 1.7, "sigma": 0.8, "gamma": 0, "y": 0.15, "unit": "(sigma/alpha)^2"},
    "equations": ["dv = -gamma*v*dt + sigma*dW"],
    "laws": [{"law": "friction", "on": "v", "threshold": "alpha"}]
  },
  "time": {"end": "40*unit", "step": "unit/1000", "burn_in": "15*unit", "outputs": 1},
  "paths": 2048,
  "observe": {"speed": {"average": "abs(v)"}, "square": {"average": "v^2"},
              "stuck": {"average": "v == 0"}, "last_speed": "abs(v)", "last_square": "v^2",
              "slow": "abs(v) <= y"}
})json";
constexpr double alpha = 1.7;
constexpr double sigma = 0.8;

// The scheme's own values at this step come from quadrature of its transition kernel.
TEST(DryFriction, SettlesToTheLaplaceLawWithAnAtomAtRest) {
  const Result result = run_study(dry_friction);
  const double unit_speed = sigma * sigma / alpha;
  EXPECT_TRUE(has_mean(result, "speed", 0.49950 * unit_speed));
  EXPECT_TRUE(has_mean(result, "square", 0.49950 * unit_speed * unit_speed));
  EXPECT_TRUE(has_mean(result, "stuck", 0.00193));
}

TEST(DryFriction, SettlesToTheSameLawInSinglePrecision) {
  const Result result = run_study(dry_friction, {{"precision", "single"}, {"time.end", "30*unit"}});
  EXPECT_TRUE(has_mean(result, "speed", 0.49950 * sigma * sigma / alpha));
  EXPECT_TRUE(has_mean(result, "stuck", 0.00193));
}

TEST(DryFriction, SpreadsFromRestAsTheTransientLawSays) {
  const Result result =
      run_study(dry_friction, {{"time.end", "unit"}, {"time.burn_in", "0"}, {"paths", "40000"}});
  const double unit_speed = sigma * sigma / alpha;
  const double t = unit_speed / alpha;
  const double y = 0.15;
  const double spread = sigma * std::sqrt(t);
  EXPECT_TRUE(has_mean(result, "last_speed", 0.424660 * unit_speed));
  EXPECT_TRUE(has_mean(result, "last_square", 0.333369 * unit_speed * unit_speed));
  EXPECT_TRUE(has_mean(result, "slow",
                       normal_below((alpha * t + y) / spread) -
                           std::exp(-2 * y / unit_speed) * normal_below((alpha * t - y) / spread)));
}

TEST(DryFriction, WithDragSettlesToTheTailOfAGaussian) {
  const Result result = run_study(dry_friction, {{"gamma", "2.5"}});
  const double rho = sigma / std::sqrt(2 * 2.5);
  const double mu = alpha / 2.5;
  const double speed = rho * normal_density(mu / rho) / normal_below(-mu / rho) - mu;
  EXPECT_TRUE(has_mean(result, "speed", speed));
  EXPECT_TRUE(has_mean(result, "square", rho * rho - mu * speed));
}

constexpr std::string_view reflected = R"json({
  "model": {
    "parameters": {"sigma": 0.8, "gamma": 0, "l": 0, "u": 1000},
    "equations": ["dx = -gamma*x*dt + sigma*dW"],
    "laws": [{"law": "box", "on": "x", "lower": "l", "upper": "u"}]
  },
  "time": {"end": 2.5, "steps": 32, "outputs": 1},
  "paths": 1e5,
  "observe": {"x": "x", "square": "x^2", "least": {"min": "x"}, "most": {"max": "x"}}
})json";

TEST(ReflectedMotion, HasSpitzersMeanAndNeverCrossesItsWall) {
  const Result result = run_study(reflected);
  double sum = 0;
  for (int j = 1; j <= 32; ++j) sum += 1 / std::sqrt(j);
  EXPECT_TRUE(has_mean(result, "x", sigma * std::sqrt(2.5 / 32 / (2 * pi)) * sum));
  EXPECT_EQ(observed(result, "x/min"), 0);
  EXPECT_EQ(observed(result, "least/min"), 0);
}

TEST(ReflectedMotion, TendsToTheModulusOfBrownianMotion) {
  const Result result = run_study(reflected, {{"time.steps", "16384"}, {"paths", "4096"}});
  EXPECT_TRUE(has_mean(result, "x", sigma * std::sqrt(2 * 2.5 / pi)));
  EXPECT_TRUE(has_mean(result, "square", sigma * sigma * 2.5));
}

// To leading order, clamping moves each wall out by 0.5826 sigma sqrt(step).
TEST(ReflectedMotion, WithDragSettlesToATruncatedGaussian) {
  const Result result = run_study(
      reflected,
      {{"gamma", "1.5"}, {"l", "-0.2"}, {"u", "0.9"}, {"time.steps", "2500"}, {"paths", "40000"}});
  const double rho = sigma / std::sqrt(2 * 1.5);
  const double widening = 0.5826 * sigma * std::sqrt(1e-3);
  const double a = (-0.2 - widening) / rho;
  const double b = (0.9 + widening) / rho;
  const double mass = normal_below(b) - normal_below(a);
  EXPECT_TRUE(has_mean(result, "x", rho * (normal_density(a) - normal_density(b)) / mass));
  EXPECT_TRUE(has_mean(result, "square",
                       rho * rho * (1 + (a * normal_density(a) - b * normal_density(b)) / mass)));
  EXPECT_EQ(observed(result, "least/min"), -0.2);
  EXPECT_EQ(observed(result, "most/max"), 0.9);
}

constexpr std::string_view bessel = R"json({
  "model": {
    "parameters": {"kappa": 0.64, "sigma": 0.8, "x0": 1.2},
    "equations": ["dx = sigma*dW"],
    "laws": [{"law": "barrier", "on": "x", "strength": "kappa"}],
    "initial": {"x": "x0"}
  },
  "time": {"end": 2.25, "steps": 128, "outputs": 1},
  "paths": 2e5,
  "observe": {"x": "x", "square": "x^2", "least": {"min": "x"}}
})json";

// These parameters are the unit problem with lengths multiplied by 1.2.
TEST(Barrier, GivesTheSchemesOwnMomentsAndStaysPositive) {
  const Result result = run_study(bessel);
  EXPECT_TRUE(has_mean(result, "x", 1.847371 * 1.2));
  EXPECT_TRUE(has_mean(result, "square", 3.992219 * 1.2 * 1.2));
  EXPECT_GT(observed(result, "least/min"), 0);
}

TEST(Barrier, TendsToABesselProcess) {
  const Result result = run_study(
      bessel, {{"kappa", "1.9"}, {"x0", "0.4"}, {"time.steps", "2048"}, {"paths", "1e4"}});
  EXPECT_TRUE(has_mean(result, "square", 0.4 * 0.4 + (2 * 1.9 + sigma * sigma) * 2.25));
}

// Brownian motion fills a region evenly. The walls move out as those of a box do.
TEST(Walls, AreFilledEvenlyByBrownianMotion) {
  const Result result = run_study(R"json({
    "model": {
      "equations": ["dx = 0.8*dW1", "dy = 0.8*dW2", "dp = 0.8*dW1", "dq = 0.8*dW2"],
      "laws": [{"law": "ball", "on": ["x", "y"], "radius": 0.6, "center": [2, -3]},
               {"law": "polyhedron", "on": ["p", "q"], "normals": [[-5, 0], [0, -0.1], [3, 4]],
                "offsets": [0, 0, 4.8]}],
      "initial": {"x": 2, "y": -3, "p": 0.5, "q": 0.4}
    },
    "time": {"end": 3, "steps": 3000, "outputs": 1},
    "paths": 4096,
    "observe": {"p": "p", "q": "q", "square": "(x - 2)^2 + (y + 3)^2", "reach": {"max": "square"},
                "excess": {"max": "max(-p, -q, 3*p + 4*q - 4.8)"}}
  })json");
  const double widening = 0.5826 * sigma * std::sqrt(1e-3);
  EXPECT_TRUE(has_mean(result, "square", std::pow(0.6 + widening, 2) / 2));
  EXPECT_NEAR(observed(result, "reach/max"), 0.36, 1e-14);
  // The triangle grows about its incentre (0.4, 0.4), and its mean is its centroid.
  EXPECT_TRUE(has_mean(result, "p", 0.4 + (1.6 / 3 - 0.4) * (1 + widening / 0.4)));
  EXPECT_TRUE(has_mean(result, "q", 0.4));
  EXPECT_NEAR(observed(result, "excess/max"), 0, 1e-13);
}

// The density is exp(-2 U / sigma^2), where U' is the law.
TEST(SmoothAndBrokenLaws, SettleToTheirGibbsDensities) {
  const Result result = run_study(R"json({
    "model": {
      "equations": ["dx = 0.8*dW", "dy = 0.8*dW"],
      "laws": [{"law": "monotone", "on": "x", "function": "6*x^3"},
               {"law": "graph", "on": "y", "points": [[-1, -9], [0, 0], [1, 2.25]]}]
    },
    "time": {"end": 3, "steps": 3000, "outputs": 1},
    "paths": 4096,
    "observe": {"fourth": "x^4", "y": "y", "right": "y > 0"}
  })json");
  EXPECT_TRUE(has_mean(result, "fourth", sigma * sigma / (2 * 6)));
  const double left = sigma / std::sqrt(2 * 9);
  const double right = sigma / std::sqrt(2 * 2.25);
  EXPECT_TRUE(has_mean(result, "right", right / (left + right)));
  EXPECT_TRUE(has_mean(result, "y", std::sqrt(2 / pi) * (right - left)));
}

TEST(Oscillator, SharesItsEnergyEquallyWhateverItsMassAndDamping) {
  const Result result = run_study(R"json({
    "model": {
      "parameters": {"m": 2.5, "k": 4, "c": 3, "T": 0.7},
      "equations": ["dx = v*dt", "dv = -(k*x + c*v)/m*dt + sqrt(2*c*T)/m*dW"]
    },
    "time": {"end": 10, "step": 0.002, "outputs": 1},
    "observe": {"kinetic": "m*v^2", "potential": "k*x^2"}
  })json");
  EXPECT_TRUE(has_mean(result, "kinetic", 0.7));
  EXPECT_TRUE(has_mean(result, "potential", 0.7));
}

}  // namespace
}  // namespace stiction::test
