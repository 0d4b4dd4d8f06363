// Parameters and starts that are drawn once for each path.
#include "support/samples.hpp"
#include "support/studies.hpp"

namespace stiction::test {
namespace {

constexpr std::string_view drawn = R"json({
  "model": {
    "parameters": {"n": "normal(2, 0.5)", "u": "uniform(-1, 3)", "l": "lognormal(0.3, 0.4)",
                   "twin": "normal(2, 0.5)", "twice": "2*n", "gap": "normal(0, 3) - normal(0, 4)"},
    "equations": ["dw = dW", "dx = n*dt", "dy = 0"],
    "initial": {"x": "uniform(n, n + 6)", "y": "3*x"}
  },
  "time": {"end": 2, "steps": 2},
  "paths": 20000,
  "observe": {"N": "n", "U": "u", "L": "l", "Twin": "twin", "Twice": "twice", "Gap": "gap^2",
              "N2": "(n - 2)^2", "N4": "(n - 2)^4", "U2": "(u - 1)^2", "L2": "l^2", "X": "x"}
})json";

TEST(RandomValues, HaveTheirDistributions) {
  const Result result = run_study(drawn);
  EXPECT_TRUE(has_mean(result, "N", 2));
  EXPECT_TRUE(has_mean(result, "N2", 0.25));
  EXPECT_TRUE(has_mean(result, "N4", 3 * 0.25 * 0.25));
  EXPECT_TRUE(has_mean(result, "U", 1));
  EXPECT_TRUE(has_mean(result, "U2", 16.0 / 12));
  EXPECT_GT(observed(result, "U/min"), -1);
  EXPECT_LT(observed(result, "U/max"), 3);
  EXPECT_TRUE(has_mean(result, "L", std::exp(0.3 + 0.16 / 2)));
  EXPECT_TRUE(has_mean(result, "L2", std::exp(2 * 0.3 + 2 * 0.16)));
  EXPECT_TRUE(has_mean(result, "Gap", 25));
  EXPECT_TRUE(has_mean(result, "X", 2 + 3 + 2 * 2));
}

TEST(RandomValues, AreExponentialGammaOrChosen) {
  const Result result = run_study(R"json({
    "model": {
      "parameters": {"k": 1, "e": "exponential(2.5)", "g": "gamma(k, 3)", "c": "choice(-1, 2, 8)"},
      "equations": ["dx = 0"]
    },
    "time": {"end": 1, "steps": 1}, "paths": 100000, "sweep": {"k": [0.5, 2, 1e6]},
    "observe": {"E": "e", "far": "e > 5", "G": "g", "spread": "(g - 3*k)^2", "low": "g < 3",
                "C": "c", "middle": "c == 2"}
  })json");
  EXPECT_TRUE(has_mean(result, "E", 2.5));
  EXPECT_TRUE(has_mean(result, "far", std::exp(-2)));
  EXPECT_TRUE(has_mean(result, "C", 3));
  EXPECT_TRUE(has_mean(result, "middle", 1.0 / 3));
  const Values shapes{0.5, 2, 1e6};
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    EXPECT_TRUE(has_mean(result, "G", 3 * shapes[i], i));
    EXPECT_TRUE(has_mean(result, "spread", 9 * shapes[i], i));
  }
  EXPECT_TRUE(has_mean(result, "low", std::erf(1), 0));
  EXPECT_TRUE(has_mean(result, "low", 1 - 2 / std::exp(1), 1));
  for (const char* bad : {"exponential(-1)", "gamma(0, 1)", "gamma(1, -1)"}) {
    EXPECT_TRUE(refuses([&] { check(make_study(drawn, {{"u", bad}})); }, {"parameters.u", "Give"}));
  }
}

TEST(RandomValues, AreDrawnOnceAndSharedByAllThatUseThem) {
  const Csv saved = saved_paths(drawn, 50);
  const std::vector<Values> n = saved.by_path("N");
  const std::vector<Values> x = saved.by_path("x");
  const Values twice = last_of_each(saved.by_path("Twice"));
  const Values y = last_of_each(saved.by_path("y"));
  ASSERT_EQ(n.size(), 50U);
  for (std::size_t path = 0; path < n.size(); ++path) {
    EXPECT_EQ(n[path], Values(3, twice[path] / 2));
    EXPECT_NEAR(x[path][2] - x[path][0], twice[path], 1e-14);
    EXPECT_EQ(y[path], 3 * x[path][0]);
  }
}

TEST(RandomValues, AreIndependentOfEachOtherOfTheNoiseAndOfTheNextSeed) {
  const Csv saved = saved_paths(drawn, 3000);
  std::vector<Values> all{last_of_each(saved_paths(drawn, 3000, {{"seed", "1"}}).by_path("N"))};
  for (const char* name : {"N", "U", "L", "Twin", "Gap", "w"}) {
    all.push_back(last_of_each(saved.by_path(name)));
  }
  for (std::size_t i = 0; i < all.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) EXPECT_TRUE(uncorrelated(all[i], all[j])) << i << ' ' << j;
  }
}

TEST(RandomValues, AreNotShiftedByAddingAnother) {
  std::string larger(drawn);
  larger.insert(larger.find(R"("n":)"), R"json("a": "normal(0, 2)", )json");
  const Csv before = saved_paths(drawn, 50);
  const Csv after = saved_paths(larger, 50, {{"model.initial.y", "a + uniform(0, 2)"}});
  EXPECT_NE(after.numbers("y"), before.numbers("y"));
  for (const char* name : {"N", "U", "L", "Twin", "Gap", "w", "x"}) {
    EXPECT_EQ(after.numbers(name), before.numbers(name)) << name;
  }
}

// Published results rest on these bits. If this fails, the change is wrong and not the test.
TEST(RandomValues, NeverChangeForASeed) {
  const Csv saved = saved_paths(drawn, 1, {{"seed", "42"}});
  EXPECT_EQ(saved.numbers("N")[0], 0x1.8b22ba8p+0);
  EXPECT_EQ(saved.numbers("U")[0], 0x1.079c4b5ep+0);
  EXPECT_EQ(saved.numbers("x")[0], 0x1.01bf651dcp+2);
}

}  // namespace
}  // namespace stiction::test
