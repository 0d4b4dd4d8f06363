// The bias that "converge" extrapolates, against closed forms.
#include <cmath>
#include <numbers>

#include "support/studies.hpp"

namespace stiction::test {
namespace {

constexpr std::string_view growing = R"json({
  "model": {"parameters": {"mu": 0.7}, "equations": ["dx = mu*x*dt + 0.3*x*dW"], "initial": {"x": 2}},
  "time": {"end": 1.5, "steps": 16}, "paths": 20000, "converge": {"levels": 3}
})json";

Verdict covers(const Result& result, int level, double bias) {
  const std::string at = "levels/" + std::to_string(level) + "/weak/x/bias";
  EXPECT_LT(figure(result, at + "_stderr"), 0.15 * std::abs(bias));
  return within_errors(figure(result, at), bias, figure(result, at + "_stderr"));
}

TEST(WeakBias, IsEulersWhateverTheLevelsAreComparedWith) {
  for (const Settings& against :
       {Settings{}, Settings{{"converge.reference.steps", "512"}},
        Settings{{"converge.exact.x", "2*exp((mu - 0.045)*t + 0.3*W)"}}}) {
    const Result result = converge_study(growing, against);
    for (const int level : {0, 2}) {
      const double steps = 16 << level;
      EXPECT_TRUE(covers(result, level, 2 * (std::pow(1 + 1.05 / steps, steps) - std::exp(1.05))));
    }
    EXPECT_EQ(Csv(result.csv(Table::Levels)).numbers("bias")[3],
              figure(result, "levels/0/weak/x/bias"));
    EXPECT_TRUE(mentions(result.text(), {"bias of x"}));
  }
}

// By Spitzer's identity, the walk's mean is a sum of k^(-1/2).
TEST(WeakBias, IsAWallsAtOrderOneHalf) {
  const Result result = converge_study(
      growing,
      {{"model",
        R"({"equations": ["dx = 0.8*dW"], "laws": [{"law": "box", "on": "x", "lower": 0}]})"},
       {"time.steps", "64"}});
  double walk = 0;
  for (int k = 1; k <= 64; ++k) walk += std::sqrt(1.5 / 64 / k / (2 * std::numbers::pi));
  EXPECT_TRUE(covers(result, 0, 0.8 * (walk - std::sqrt(3 / std::numbers::pi))));
}

TEST(WeakBias, IsUnknownWhereGridsAgreeForTheWrongReason) {
  constexpr std::string_view stiff = R"json({
    "model": {"parameters": {"w": 3e4}, "equations": ["dx = v*dt", "dv = -w^2*x*dt"], "initial": {"x": 2}},
    "time": {"end": 1.5, "steps": 256}, "scheme": "implicit-euler",
    "observe": {"energy": "x^2 + (v/w)^2"}, "converge": {"levels": 3}
  })json";
  const Result damped = converge_study(stiff);
  EXPECT_EQ(json_at(damped.json(), "/results/0/fits/final/verdict"), "\"damped\"");
  EXPECT_EQ(json_at(damped.json(), "/results/0/fits/weak/energy/verdict"), "\"damped\"");
  EXPECT_TRUE(std::isnan(figure(damped, "levels/0/weak/energy/bias")));
  EXPECT_TRUE(mentions(damped.warnings().at(0), {"energy", "damped"}));
  EXPECT_TRUE(
      std::isnan(figure(converge_study(stiff, {{"w", "100"}}), "levels/0/weak/energy/bias")));

  const Result missed =
      converge_study(growing, {{"model.equations.0", "dx = (abs(t - 0.4) < 1e-4)*dt"}});
  EXPECT_TRUE(mentions(missed.warnings().at(0), {"pulse", "finest grid"}));
  EXPECT_TRUE(std::isnan(figure(missed, "levels/0/weak/x/bias")));
}

}  // namespace
}  // namespace stiction::test
