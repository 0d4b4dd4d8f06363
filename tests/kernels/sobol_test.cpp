// Scrambled Sobol points, the paths that are built from them, and their error bars.
#include "kernels/noise/sobol.hpp"

#include <algorithm>

#include "support/refusals.hpp"
#include "support/samples.hpp"

namespace stiction::test {
namespace {

TEST(Sobol, QuantilesInvertTheGaussianInBothTails) {
  for (std::uint64_t word = 1000; word < (std::uint64_t{1} << 31U); word += word / 16) {
    const double z = kernel::gaussian_quantile<float>(static_cast<kernel::u32>(word));
    const double miss = normal_below(z) - static_cast<double>(word) * 0x1p-32;
    EXPECT_LT(std::abs(miss), 4e-6 * normal_density(z) + 0x1p-32) << word;
    EXPECT_EQ(kernel::gaussian_quantile<float>(~static_cast<kernel::u32>(word)), -z);
  }
}

// The first two dimensions are a (0, m, 2)-net, and every dimension is stratified.
TEST(Sobol, EachReplicateHasOnePointInEachBox) {
  const Result result = run_study(R"json({
    "model": {"parameters": {"u[i] for i in 1..9": "uniform(0, 1)"}, "equations": ["dx = 0"]},
    "time": {"end": 1, "steps": 1}, "sampling": "sobol", "replicates": 3, "paths": 768,
    "observe": {"box": {"value": "32*floor(8*u1) + floor(32*u2) + 0.5", "histogram": {"range": [0, 256], "bins": 256}},
                "late": {"value": "u9", "histogram": {"range": [0, 1], "bins": 256}}}
  })json");
  for (int bin = 0; bin < 256; ++bin) {
    for (const std::string name : {"box", "late"})
      ASSERT_EQ(observed(result, name + "/histogram/counts/" + std::to_string(bin)), 3) << name;
  }
}

TEST(Sobol, ARejectionMethodKeepsItsDistribution) {
  const Result result = run_study(R"json({
    "model": {"parameters": {"g": "gamma(2.5, 1.5)"}, "equations": ["dx = 0"]},
    "time": {"end": 1, "steps": 1}, "sampling": "sobol", "observe": {"g": "g", "square": "g^2"}
  })json");
  EXPECT_TRUE(has_mean(result, "g", 3.75));
  EXPECT_TRUE(has_mean(result, "square", 2.5 * 3.5 * 2.25));
}

constexpr std::string_view two_motions = R"json({
  "model": {"parameters": {"s": "uniform(0.5, 1.5)", "trial": 0}, "equations": ["dx = s*dW1", "dy = 0.7*dW2"]},
  "time": {"end": 2, "steps": 100, "outputs": 2}, "sampling": "sobol", "paths": 8192,
  "observe": {"xx": "x^2", "area": {"integral": "y^2"}, "cross": "x*y", "high": "y > 0.4",
              "step": "(at(y, 0.72) - at(y, 0.7))^2", "apart": "at(y, 0.7)*(y - at(y, 0.72))"}
})json";

TEST(Sobol, BuildsBrownianPathsOnEvenAndUnevenGrids) {
  const Settings uneven{{"time", R"({"grid": [0, 0.01, 0.3, 0.7, 0.72, 1.5, 2], "outputs": 2})"}};
  for (const Settings& settings : {Settings{}, uneven}) {
    const Result result = run_study(two_motions, settings);
    EXPECT_TRUE(has_mean(result, "xx", 2 * 13.0 / 12));
    EXPECT_TRUE(has_mean(result, "area", 0.98));
    EXPECT_TRUE(has_mean(result, "cross", 0));
    EXPECT_TRUE(has_mean(result, "step", 0.49 * 0.02));
    EXPECT_TRUE(has_mean(result, "apart", 0));
    EXPECT_NEAR(observed(result, "area/series/mean/2"), observed(result, "area/mean"), 0);
    EXPECT_LT(observed(result, "area/series/stderr/2"),
              std::sqrt(observed(result, "area/variance") / 8192) / 2);
  }
}

TEST(Sobol, ErrorBarsCoverTheMeanOverManyScramblings) {
  constexpr std::size_t trials = 400;
  const Result result =
      run_study(two_motions, {{"paths", "2048"},
                              {"noise", "independent"},

                              {"sweep.trial", R"({"from": 1, "to": 400, "count": 400})"}});
  const double high = normal_below(-0.4 / (0.7 * std::sqrt(2.0)));
  double covered = 0;
  double in_interval = 0;
  for (std::size_t point = 0; point < trials; ++point) {
    covered += std::abs(observed(result, "area/mean", point) - 0.98) <=
                       2.13 * observed(result, "area/stderr", point)
                   ? 1
                   : 0;
    in_interval += observed(result, "high/interval/lower", point) <= high &&
                           high <= observed(result, "high/interval/upper", point)
                       ? 1
                       : 0;
  }
  EXPECT_TRUE(is_binomial(covered, trials, 0.95));
  EXPECT_GT(in_interval, 0.91 * trials);
}

TEST(Sobol, IsRefusedWhereItCannotServe) {
  EXPECT_TRUE(refused({{"sampling", "sobol"}, {"increments", "matched"}}, {"sampling", "matched"}));
  EXPECT_TRUE(refused({{"sampling", "sobol"}, {"replicates", "1"}}, {"replicates"}));
  EXPECT_TRUE(refuses([] { converge_study(two_motions); }, {"sampling", "run"}));
}

}  // namespace
}  // namespace stiction::test
