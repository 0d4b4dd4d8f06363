// "increments": "matched": their law, their place in the stream, and where they are refused.
#include "kernels/noise/matched.hpp"

#include <array>
#include <cmath>

#include "kernels/noise/philox.hpp"
#include "support/samples.hpp"
#include "support/studies.hpp"

namespace stiction::test {
namespace {

using kernel::u32;

constexpr std::string_view walk = R"json({
  "model": {"equations": ["dx = 2*dW1", "dy = 2*dW2"]},
  "time": {"end": 10, "steps": 40, "outputs": 40},
  "paths": 70, "seed": 7, "increments": "matched"})json";

double by_formula(u32 byte) {
  const double u = (byte - 127.5) / 128;
  return u * (2.79678067 - 6.70456644 * u * u + 6.73654793 * u * u * u * u);
}

std::array<float, 4> increments_of(u32 word) {
  std::array<float, 4> four{};
  kernel::matched_increments<float>(word, four.data());
  return four;
}

TEST(MatchedIncrements, HaveTheGaussiansMomentsToOrderSeven) {
  constexpr std::array<double, 7> moments{0, 1, 0, 3, 0, 15, 0};
  std::array<double, 7> sums{};
  for (u32 byte = 0; byte < 256; ++byte) {
    const std::array<float, 4> four = increments_of(byte * 0x01010101U);
    for (const float value : four) ASSERT_EQ(value, four[0]) << byte;
    ASSERT_EQ(four[0], -increments_of(255 - byte)[0]) << byte;
    ASSERT_LT(std::abs(four[0]), 2.77);
    for (std::size_t i = 0; i < sums.size(); ++i) sums.at(i) += std::pow(four[0], i + 1) / 256;
  }
  for (std::size_t i = 0; i < sums.size(); ++i) {
    EXPECT_NEAR(sums.at(i), moments.at(i), 1e-6 * (1 + moments.at(i))) << i + 1;
  }
}

// Published results rest on these bits. If this fails, the change is wrong and not the test.
TEST(MatchedIncrements, NeverChange) {
  EXPECT_EQ(increments_of(0xFFA97F13), (std::array<float, 4>{-0x1.3c3c1ap+0F, -0x1.65f98ep-7F,
                                                             0x1.67a166p-1F, 0x1.61fd90p+1F}));
}

TEST(MatchedIncrements, TakeOneByteOfTheDocumentedStreamAStep) {
  // XXH64 of "matched" with the seed 7, from the reference implementation.
  const kernel::Philox<u32> philox(0x40BF7E421C0EF2BF);
  const Csv saved = saved_paths(walk, 70);
  for (const u32 component : {0U, 1U}) {
    const Values values = saved.numbers(component == 0 ? "x" : "y");
    ASSERT_EQ(values.size(), 70U * 41);
    for (u32 path = 0; path < 70; ++path) {
      for (u32 step = 0; step < 40; ++step) {
        std::array<u32, 4> words{step / 16, component, path, 0};
        philox(words.data());
        const u32 byte = words.at(step % 16 / 4) >> (8 * (step % 4)) & 0xFFU;
        ASSERT_NEAR(values[41 * path + step + 1] - values[41 * path + step], by_formula(byte), 2e-6)
            << path << ' ' << step;
      }
    }
  }
}

TEST(MatchedIncrements, KeepAFiltersVarianceAndTheRandomParameters) {
  constexpr std::string_view study = R"json({
    "model": {
      "parameters": {"k": "normal(2, 0.5)"},
      "inputs": {"g": {"filter": "kanai-tajimi", "S0": 0.3, "omega": 4, "zeta": 0.6}},
      "equations": ["dx = g*dt + dW"]},
    "time": {"end": 5, "steps": 50}, "paths": 40000,
    "observe": {"square": "g^2", "k": "k", "both": "(g - at(g, 4.9))*(x - at(x, 4.9) - 0.1*at(g, 4.9))"}})json";
  const Result matched = run_study(study, {{"increments", "matched"}});
  EXPECT_TRUE(has_mean(matched, "square", std::numbers::pi * 0.3 * 4 * (1 + 4 * 0.36) / 1.2));
  EXPECT_TRUE(has_mean(matched, "both", 0));
  EXPECT_EQ(observed(matched, "k/mean"), observed(run_study(study), "k/mean"));
}

TEST(MatchedIncrements, AreRefusedWhereGridsShareAPath) {
  const Study study = make_study(walk, {{"estimate.tolerance", "0.1"}});
  const Words words{"study.json: increments", "do not sum", "\"gaussian\""};
  EXPECT_TRUE(refuses([&] { converge(study, test_options()); }, words));
  EXPECT_TRUE(refuses([&] { estimate(study, test_options()); }, words));
  EXPECT_TRUE(refuses([] { check(make_study(walk, {{"increments", "mached"}})); }, {"matched"}));
}

std::string warnings(const Settings& settings) {
  return json_at(check(make_study(walk, settings)).json, "/warnings");
}

TEST(MatchedIncrements, WarnOfProbabilities) {
  for (const char* observable :
       {R"("x > 9")", R"({"average": "x == 0"})", R"({"first_time": "x > 1"})",
        R"({"value": "x", "quantiles": [0.99]})"}) {
    EXPECT_TRUE(mentions(warnings({{"observe.seen", observable}}), {"increments", "seen", "tails"}))
        << observable;
  }
  EXPECT_TRUE(mentions(warnings({{"stop", "x > 1.3"}}), {"stop", "tails"}));
  EXPECT_TRUE(mentions(warnings({{"model.equations", R"json(["dx = dW", "dy = (x > 0)*dt"])json"}}),
                       {"the equations", "tails"}));
  EXPECT_TRUE(mentions(warnings({{"model.parameters", R"({"K": 0.3})"},
                                 {"observe.call", "max(x - K, 0)"},
                                 {"sensitivities", R"(["K"])"}}),
                       {"call", "tails"}));
  EXPECT_EQ(warnings({{"observe.seen", R"json({"average": "abs(x)"})json"}}), "[]");
}

TEST(MatchedIncrements, WarnWhereFewOfThemMakeUpAVariable) {
  const auto with_friction = [](const std::string& threshold) {
    return warnings(
        {{"model.laws", R"([{"law": "friction", "on": "x", "threshold": )" + threshold + "}]"}});
  };
  EXPECT_TRUE(mentions(with_friction("3"), {"increments", "so few", "56%"}));
  EXPECT_EQ(with_friction("1.2"), "[]");

  EXPECT_TRUE(mentions(with_friction(R"("0.3*t")"), {"so few", "at t = 4.25"}));
  EXPECT_TRUE(mentions(
      warnings(
          {{"model.laws",
            R"([{"law": "graph", "on": "x", "points": [[-1, -3], [0, -3], [0, 3], [1, 3]]}])"}}),
      {"so few", "56%"}));

  const std::pair<std::string, std::string> damped{"model.equations", R"(["dx = -2*x*dt + dW"])"};
  EXPECT_TRUE(mentions(warnings({damped, {"observe.peak", R"({"max": "x"})"}}), {"so few", "50%"}));
  EXPECT_TRUE(mentions(warnings({damped, {"observe.high", "x^8"}}), {"so few"}));
  EXPECT_TRUE(mentions(warnings({{"model.equations", R"(["dx = -3*(x + x^3)*dt + dW"])"}}),
                       {"so few", "below 50%"}));
  EXPECT_EQ(warnings({damped, {"observe.square", R"({"average": "x^2"})"}}), "[]");
  EXPECT_TRUE(
      mentions(warnings({{"time", R"({"end": 1, "steps": 4})"}, {"observe.size", "abs(x)"}}),
               {"so few", "25%"}));
}

}  // namespace
}  // namespace stiction::test
