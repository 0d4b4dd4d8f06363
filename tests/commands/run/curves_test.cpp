// Correlations, spectra and densities, on a process whose every step is known in closed form.
#include <fmt/core.h>

#include <array>
#include <cmath>
#include <complex>
#include <numbers>

#include "support/samples.hpp"
#include "support/studies.hpp"

namespace stiction::test {
namespace {

// Euler's steps of it are an autoregression with the factor 0.92, here begun stationary.
constexpr std::string_view relaxing = R"json({
  "model": {"parameters": {"centre": 0}, "equations": ["dx = -1.6*(x - centre)*dt + 1.2*dW"],
            "initial": {"x": "normal(centre, sqrt(0.46875))"}},
  "time": {"end": 60, "step": 0.05}, "paths": 4000,
  "observe": {"c": {"correlation": "x", "lags": [0, 0.12, 0.5]},
              "far": {"correlation": "x", "lags": [0.05, 1, 60]},
              "p": {"density": "x", "range": [-0.5, 1], "bins": 3},
              "s": {"psd": "x", "frequencies": [0, 2, 60]}}
})json";
constexpr double variance = 0.46875;

double spectrum_at(double omega) {
  return 0.05 * 0.072 / (1 + 0.92 * 0.92 - 2 * 0.92 * std::cos(0.05 * omega));
}

double density_in(int bin) {
  return 2 * (normal_below(0.5 * bin / std::sqrt(variance)) -
              normal_below(0.5 * (bin - 1) / std::sqrt(variance)));
}

// In standard errors.
double miss(const Result& result, const std::string& name, int place, double expected) {
  return (observed(result, fmt::format("{}/curve/mean/{}", name, place)) - expected) /
         observed(result, fmt::format("{}/curve/stderr/{}", name, place));
}

TEST(Curves, HaveTheirClosedForms) {
  const Result result = run_study(relaxing);
  EXPECT_EQ(observed(result, "c/curve/x/1"), 0.1);
  for (const auto& [name, place, steps] : {std::tuple("c", 0, 0),
                                           {"c", 1, 2},
                                           {"c", 2, 10},
                                           {"far", 0, 1},
                                           {"far", 1, 20},
                                           {"far", 2, 1200}})
    EXPECT_LT(std::abs(miss(result, name, place, variance * std::pow(0.92, steps))), 4) << steps;
  for (int bin = 0; bin < 3; ++bin) EXPECT_LT(std::abs(miss(result, "p", bin, density_in(bin))), 4);
  EXPECT_NEAR(observed(result, "p/curve/outside"),
              1 - (density_in(0) + density_in(1) + density_in(2)) / 2, 0.005);
  for (const char* centre : {"0", "1e6"}) {
    const Result own = run_study(relaxing, {{"centre", centre}});
    for (const auto& [place, omega] : {std::pair(0, 0.0), {1, 2.0}, {2, 60.0}})
      EXPECT_LT(std::abs(miss(own, "s", place, spectrum_at(omega))), 4) << omega;
  }
}

TEST(Curves, ErrorBarsCover) {
  constexpr int seeds = 200;
  for (const char* sampling : {"random", "sobol"}) {
    std::array<double, 3> squares{};
    for (int seed = 0; seed < seeds; ++seed) {
      const Result result = run_study(
          relaxing, {{"paths", "256"}, {"seed", std::to_string(seed)}, {"sampling", sampling}});
      squares[0] += std::pow(miss(result, "c", 2, variance * std::pow(0.92, 10)), 2) / seeds;
      squares[1] += std::pow(miss(result, "p", 1, density_in(1)), 2) / seeds;
      squares[2] += std::pow(miss(result, "s", 1, spectrum_at(2)), 2) / seeds;
    }
    for (const double square : squares) EXPECT_NEAR(square, 1.05, 0.45) << sampling;
  }
}

TEST(Curves, EqualSumsOverTheSavedPath) {
  const Settings one{{"paths", "1"}, {"time.outputs", "1200"}};
  const Result result = run_study(relaxing, one);
  const Paths saved = sample_paths(make_study(relaxing, one), 1, test_options());
  const auto x = [&](std::size_t n) { return saved.array.values.at(2 * n + 1); };
  double products = 0;
  double mean = 0;
  double within = 0;
  for (std::size_t n = 0; n <= 1200; ++n) {
    products += n >= 10 ? x(n) * x(n - 10) / 1191 : 0;
    mean += x(n) / 1201;
    within += x(n) >= 0 && x(n) < 0.5 ? 2.0 / 1201 : 0;
  }
  EXPECT_NEAR(observed(result, "c/curve/mean/2"), products, 1e-12);
  EXPECT_NEAR(observed(result, "p/curve/mean/1"), within, 1e-12);
  std::complex<double> sum;
  std::complex<double> window;
  for (std::size_t n = 0; n <= 1200; ++n) {
    const auto at = static_cast<double>(n);
    const auto own = std::polar(std::pow(std::sin(std::numbers::pi * at / 1200), 2), -0.1 * at);
    sum += own * (x(n) - mean);
    window += own;
  }
  EXPECT_NEAR(observed(result, "s/curve/mean/1"),
              0.05 * std::norm(sum) / (450 - std::norm(window) / 1201), 1e-10);
}

TEST(Curves, TheAuditFindsTheirBias) {
  const Result result =
      audit_study(relaxing, {{"time.burn_in", "5"}, {"observe.far.lags", "[0, 1, 9]"}});
  EXPECT_NEAR(observed(result, "c/curve/bias/0"), variance - 0.45, 0.002);
  EXPECT_EQ(json_at(result.json(), "/results/0/observables/c/verdict"), R"("biased")");
  EXPECT_TRUE(mentions(result.json(), {"the curve \\\"c\\\" at lag = 0 is biased"}));
  EXPECT_FALSE(result.is_sound());
}

TEST(Curves, ADensityBeforeAStopIsGreensFunction) {
  const Result result = run_study(R"json({
    "model": {"equations": ["dx = 0.8*dW", "dy = 0"], "initial": {"y": 2}},
    "time": {"end": 30, "step": 0.002}, "paths": 4000, "bridge": true, "stop": "abs(x) >= 1",
    "observe": {"p": {"density": ["x", "y"], "range": [[-1, 1], [0, 2]], "bins": [4, 2]}}
  })json");
  for (const auto& [bin, expected] : {std::pair(0, 0.25), {1, 0.75}, {2, 0.75}, {3, 0.25}}) {
    EXPECT_EQ(observed(result, fmt::format("p/curve/mean/{}/0", bin)), 0);
    EXPECT_TRUE(within_errors(observed(result, fmt::format("p/curve/mean/{}/1", bin)), expected,
                              observed(result, fmt::format("p/curve/stderr/{}/1", bin))));
  }
  const Result reread = Result::from_json(result.json());
  EXPECT_EQ(reread.json(), result.json());
  EXPECT_EQ(reread.array("observables/p/curve/mean").shape, (std::vector<std::size_t>{4, 2}));
  EXPECT_TRUE(mentions(reread.csv(Table::Curve), {"observable,x,y,mean", "p,-0.75,0.5,0,0,"}));
  EXPECT_TRUE(mentions(figure_data(reread), {"x_edges"}));
}

TEST(Curves, SparseOriginsUnderAPeriodicForceAreWarnedOf) {
  const Settings driven{{"model.events", R"([{"every": 1, "set": {"x": "x + 1"}}])"}};
  EXPECT_TRUE(mentions(check(make_study(relaxing, driven)).json, {"sparse-origins", "far"}));
  EXPECT_FALSE(mentions(check(make_study(relaxing)).json, {"sparse-origins"}));
}

TEST(Curves, ConvergeSaysThatItGivesNone) {
  const Result result = converge_study(
      relaxing, {{"paths", "16"}, {"converge.levels", "2"}, {"derive", R"({"one": 1})"}});
  EXPECT_TRUE(mentions(result.json(), {"give curves", "give derived figures"}));
}

TEST(Curves, MistakesAreNamed) {
  const auto is_refused = [](const std::string& key, const std::string& value, const Words& words) {
    return refuses([&] { check(make_study(relaxing, {{key, value}})); }, words);
  };
  EXPECT_TRUE(is_refused("observe.c.lags", "[61]", {"c.lags", "longer", "later end"}));
  EXPECT_TRUE(is_refused("observe.c.lags", "[-1]", {"negative", "swap"}));
  EXPECT_TRUE(is_refused("observe.c.lags", R"({"from": 0, "to": 1, "count": 3000})", {"2000"}));
  EXPECT_TRUE(is_refused("observe.s.frequencies", "[63]", {"62.83", "smaller steps"}));
  EXPECT_TRUE(is_refused("observe.p.bins", "1e5", {"16384"}));
  EXPECT_TRUE(is_refused("observe.p.range", "[1, 0]", {"a < b"}));
  EXPECT_TRUE(is_refused("time.step", "0.07", {"even grid"}));
  EXPECT_TRUE(is_refused("stop", "x > 1", {"whole paths"}));
}

}  // namespace
}  // namespace stiction::test
