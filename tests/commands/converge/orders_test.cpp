// The orders that convergence studies find, and when they say not to trust them.
#include "support/samples.hpp"
#include "support/studies.hpp"

namespace stiction::test {
namespace {

Verdict estimates(const Result& result, const std::string& at, const std::string& key,
                  double expected, double its_error = 0) {
  return within_errors(figure(result, at + "/" + key), expected,
                       std::hypot(figure(result, at + "/stderr"), its_error))
         << " for " << at;
}

std::string verdict(const Result& result, const std::string& fit) {
  const std::string quoted = json_at(result.json(), "/results/0/fits/" + fit + "/verdict");
  return quoted.substr(1, quoted.size() - 2);
}

constexpr std::string_view linear = R"json({
  "model": {"parameters": {"k": 0, "sigma": 1.5}, "equations": ["dx = -k*x*dt + sigma*dW"],
            "initial": {"x": 0.3}},
  "time": {"end": 0.5, "steps": 16},
  "paths": 8000,
  "converge": {"levels": 4}
})json";

// The mean of the largest of n squared Gaussians, by the midpoint rule.
double largest_square(double n) {
  double sum = 0;
  for (int i = 0; i < 8000; ++i) sum += 1 - std::pow(std::erf(std::sqrt((i + 0.5) / 200)), n);
  return sum / 100;
}

TEST(Orders, BrownianMotionHasOnlyTheErrorOfItsInterpolant) {
  const Result result = converge_study(linear);
  double slope = 0;
  double correction = 1;
  for (int level = 0; level < 4; ++level) {
    const double steps = 16 << level;
    const double exact = 1.5 * 1.5 * (0.5 / steps) / 4 * largest_square(steps);
    EXPECT_TRUE(estimates(result, "levels/" + std::to_string(level) + "/sup", "mean", exact));
    const double weight = (1.5 - level) / (5 * std::numbers::ln2);
    slope += weight * std::log(exact);
    correction += weight * std::log(-std::log(0.5 / steps));
  }
  EXPECT_TRUE(estimates(result, "fits/sup/slope", "value", slope));
  EXPECT_TRUE(estimates(result, "fits/sup/log_corrected", "value", slope / correction));
  EXPECT_EQ(verdict(result, "sup"), "sound");
}

TEST(Orders, AreNotFittedToRounding) {
  for (const char* precision : {"double", "single"}) {
    const Result result = converge_study(linear, {{"precision", precision}});
    for (const std::string fit : {"nodes", "final", "weak/x"}) {
      EXPECT_EQ(verdict(result, fit), "rounding") << precision << ' ' << fit;
      EXPECT_EQ(json_at(result.json(), "/results/0/fits/" + fit + "/order/value"), "null");
    }
    EXPECT_EQ(verdict(result, "sup"), "sound");
    EXPECT_TRUE(mentions(result.text(), {"exact to rounding"}));
  }
}

TEST(Orders, AreNotCalledExactBesideAnUnstableOrALuckyLevel) {
  EXPECT_EQ(
      verdict(converge_study(linear, {{"k", "400"}, {"converge.levels", "7"}, {"paths", "256"}}),
              "final"),
      "curved");
  // The first two grids both miss the pulse.
  const Result lucky =
      converge_study(linear, {{"model.equations.0", "dx = (t > 0.1 and t < 0.105)*dt"}});
  EXPECT_EQ(figure(lucky, "levels/0/final/mean"), 0);
  EXPECT_EQ(verdict(lucky, "final"), "curved");
}

TEST(Orders, AreOneForAdditiveNoise) {
  const Result result = converge_study(linear, {{"k", "0.8"}, {"time.steps", "128"}});
  EXPECT_TRUE(estimates(result, "fits/final/order", "value", 1));
  EXPECT_EQ(verdict(result, "final"), "sound");
  EXPECT_TRUE(estimates(result, "levels/0/weak/x", "mean",
                        0.3 * (std::pow(1 - 0.4 / 128, 128) - std::pow(1 - 0.4 / 256, 256))));
}

TEST(Orders, SayWhenTheyAreLostInSamplingNoise) {
  const Result result = converge_study(linear, {{"k", "0.8"}, {"sigma", "30"}, {"paths", "100"}});
  EXPECT_EQ(verdict(result, "weak/x"), "noise");
  EXPECT_TRUE(mentions(result.text(), {"lost in sampling noise", "more paths"}));
}

// The first level is unstable, and the others are not.
TEST(Orders, SayWhenTheErrorsAreNotOnALine) {
  const Result result = converge_study(linear, {{"k", "80"}});
  EXPECT_EQ(verdict(result, "nodes"), "curved");
  EXPECT_TRUE(mentions(result.text(), {"not on a line"}));
}

TEST(Orders, NeedTwoLevels) {
  const Result result = converge_study(linear, {{"converge.levels", "1"}});
  EXPECT_EQ(verdict(result, "sup"), "too-few-levels");
  EXPECT_TRUE(std::isnan(figure(result, "fits/sup/order/value")));
}

TEST(Orders, HaveNoLogarithmicCorrectionForStepsOfOneOrMore) {
  const Result result = converge_study(linear, {{"time.end", "16"}});
  EXPECT_TRUE(std::isnan(figure(result, "fits/sup/log_corrected/value")));
  EXPECT_GT(figure(result, "fits/sup/slope/value"), 0.5);
}

TEST(Orders, NeedOnlyOnePathWithoutNoise) {
  const Result result = converge_study(R"json({
    "model": {"equations": ["dx = -0.8*x*dt"], "initial": {"x": 3}},
    "time": {"end": 2, "steps": 512},
    "converge": {"levels": 3, "exact": {"x": "3*exp(-0.8*t)"}}
  })json");
  EXPECT_EQ(figure(result, "paths"), 1);
  EXPECT_NEAR(figure(result, "levels/0/final/error"),
              3 * (std::exp(-1.6) - std::pow(1 - 1.6 / 512, 512)), 1e-13);
  EXPECT_NEAR(figure(result, "fits/final/order/value"), 1, 1e-3);
  EXPECT_EQ(verdict(result, "final"), "sound");
}

constexpr std::string_view geometric = R"json({
  "model": {"calculus": "stratonovich", "parameters": {"rate": -0.2},
            "equations": ["dx = -0.2*x*dt + 0.7*x*dW"], "initial": {"x": 2}},
  "time": {"end": 0.5, "steps": 64},
  "converge": {"levels": 4, "exact": {"x": "2*exp(rate*t + 0.7*W)"}},
  "observe": {"rare": "x > 4"}
})json";

TEST(Orders, SayWhenTheErrorDoesNotFall) {
  const Result result = converge_study(geometric, {{"rate", "-0.2 - 0.7^2/2"}});
  EXPECT_EQ(verdict(result, "final"), "not-converging");
  EXPECT_TRUE(mentions(result.text(), {"not converging", "exact solution"}));
}

TEST(Orders, DoNotTakeAnEventTooRareToSeeForAnExactScheme) {
  const Result result = converge_study(geometric, {{"time.steps", "4"}, {"paths", "60"}});
  ASSERT_GT(figure(result, "levels/0/weak/rare/stderr"), 0);
  ASSERT_EQ(figure(result, "levels/3/weak/rare/stderr"), 0);
  EXPECT_EQ(verdict(result, "weak/rare"), "noise");
}

// Against the exact solution, so that the limit is tested with the rate.
TEST(Orders, AreAHalfForMultiplicativeNoiseReadAsStratonovichs) {
  const Result result = converge_study(geometric);
  EXPECT_TRUE(estimates(result, "fits/final/order", "value", 0.5));
  // To leading order the error's mean square is E X^2 sigma^4 T step / 2.
  const double mean_square = 4 * std::exp(2 * (0.49 - 0.2) * 0.5);
  EXPECT_TRUE(
      estimates(result, "levels/3/final", "mean", mean_square * 0.49 * 0.49 * 0.5 / 1024 / 2));
}

Result coulomb_oscillator(const Settings& settings) {
  return converge_study(example("coulomb-oscillator"), settings);
}

// The table comes from a separate program, run on 100,000 paths.
TEST(Orders, OfTheCoulombOscillatorMatchTheReferenceTable) {
  const Result result = coulomb_oscillator({{"paths", "4096"}});
  EXPECT_TRUE(estimates(result, "levels/0/sup", "mean", 16.174e-3, 0.015e-3));
  EXPECT_TRUE(estimates(result, "levels/6/sup", "mean", 0.4854e-3, 0.0002e-3));
  EXPECT_TRUE(estimates(result, "levels/0/nodes", "mean", 255.4e-6, 0.7e-6));
  EXPECT_TRUE(estimates(result, "levels/6/nodes", "mean", 0.5810e-6, 0.0013e-6));
  EXPECT_TRUE(estimates(result, "fits/sup/slope", "value", 0.8440, 0.0002));
  EXPECT_TRUE(estimates(result, "fits/nodes/slope", "value", 1.4640, 0.0006));
  EXPECT_TRUE(estimates(result, "fits/sup/log_corrected", "value", 0.990, 0.0005));
}

// The levels share their paths, so an interval that took them as independent would be too wide.
TEST(Orders, HaveIntervalsThatCoverTheirMeanNineteenTimesInTwenty) {
  constexpr int seeds = 400;
  const Words fits{"sup", "nodes", "final"};
  std::vector<Values> orders(fits.size());
  std::vector<Values> errors(fits.size());
  for (int seed = 0; seed < seeds; ++seed) {
    const Result result = coulomb_oscillator({{"time.steps", "8"},
                                              {"converge.levels", "3"},
                                              {"paths", "1024"},
                                              {"seed", std::to_string(seed)}});
    for (std::size_t i = 0; i < fits.size(); ++i) {
      orders[i].push_back(figure(result, "fits/" + fits[i] + "/order/value"));
      errors[i].push_back(figure(result, "fits/" + fits[i] + "/order/stderr"));
    }
  }
  for (std::size_t i = 0; i < fits.size(); ++i) {
    const double mean = mean_of(orders[i]);
    double covered = 0;
    for (int seed = 0; seed < seeds; ++seed) {
      covered += std::abs(orders[i][seed] - mean) <= 1.96 * errors[i][seed] ? 1 : 0;
    }
    EXPECT_TRUE(is_binomial(covered, seeds, 0.95)) << fits[i];
    EXPECT_TRUE(within_errors(std::sqrt(variance_of(orders[i])) / mean_of(errors[i]), 1,
                              1 / std::sqrt(2 * seeds)))
        << fits[i];
  }
}

}  // namespace
}  // namespace stiction::test
