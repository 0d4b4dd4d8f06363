// Histograms and quantiles against the sorted ends of the saved paths.
#include <algorithm>

#include "support/samples.hpp"
#include "support/studies.hpp"

namespace stiction::test {
namespace {

constexpr std::string_view tallied = R"json({
  "model": {"parameters": {"x0": 0.4}, "equations": ["dx = 1.5*dW"], "initial": {"x": "x0"}},
  "time": {"end": 2, "steps": 2, "outputs": 1},
  "paths": 3000,
  "observe": {
    "end": {"value": "x", "histogram": {"range": [-2, 3], "bins": 10},
            "quantiles": [0, 0.01, 0.25, 0.5, 0.999, 1]},
    "whole": {"value": "floor(x)", "histogram": {"range": [-2, 2], "bins": 4},
              "quantiles": [0, 0.01, 0.25, 0.5, 0.999, 1]},
    "when": {"first_time": "x > x0 + 2", "histogram": {"range": [0.5, 2.5], "bins": 2},
             "quantiles": [0, 1]}
  }
})json";
const Values probabilities{0, 0.01, 0.25, 0.5, 0.999, 1};

Values sorted_ends(const Csv& saved, const std::string& name) {
  Values ends = last_of_each(saved.by_path(name));
  std::sort(ends.begin(), ends.end());
  return ends;
}

double count_below(const Values& sorted, double bound) {
  return static_cast<double>(std::lower_bound(sorted.begin(), sorted.end(), bound) -
                             sorted.begin());
}

double sample_quantile(const Values& sorted, double p) {
  const double position = p * static_cast<double>(sorted.size() - 1);
  return std::lerp(sorted[static_cast<std::size_t>(position)],
                   sorted[static_cast<std::size_t>(std::ceil(position))],
                   position - std::floor(position));
}

double quantile(const Result& result, const std::string& name, std::size_t index,
                const std::string& key = "value") {
  return observed(result, name + "/quantiles/" + std::to_string(index) + "/" + key);
}

TEST(Histogram, CountsEveryPathOnce) {
  const Result result = run_study(tallied);
  const Values ends = sorted_ends(saved_paths(tallied, 3000), "end");
  EXPECT_EQ(observed(result, "end/histogram/below"), count_below(ends, -2));
  EXPECT_EQ(observed(result, "end/histogram/above"), 3000 - count_below(ends, 3));
  for (int bin = 0; bin < 10; ++bin) {
    const double edge = -2 + 0.5 * bin;
    EXPECT_EQ(observed(result, "end/histogram/edges/" + std::to_string(bin)), edge);
    EXPECT_EQ(observed(result, "end/histogram/counts/" + std::to_string(bin)),
              count_below(ends, edge + 0.5) - count_below(ends, edge));
  }
}

// As in NumPy, only the last bin holds its upper edge.
TEST(Histogram, PutsAValueOnAnEdgeInTheBinAbove) {
  const Result result = run_study(tallied);
  const Values ends = sorted_ends(saved_paths(tallied, 3000), "end");
  EXPECT_EQ(observed(result, "whole/histogram/below"), count_below(ends, -2));
  EXPECT_EQ(observed(result, "whole/histogram/counts/1"),
            count_below(ends, 0) - count_below(ends, -1));
  EXPECT_EQ(observed(result, "whole/histogram/counts/3"),
            count_below(ends, 3) - count_below(ends, 1));
}

TEST(Histogram, OfAFirstTimeHoldsOnlyThePathsThatArrive) {
  const Result result = run_study(tallied);
  const double first = observed(result, "when/histogram/counts/0");
  EXPECT_TRUE(is_binomial(first, 3000, normal_below(-2 / 1.5)));
  EXPECT_DOUBLE_EQ(first + observed(result, "when/histogram/counts/1"),
                   3000 * observed(result, "when/probability"));
  EXPECT_EQ(observed(result, "when/histogram/above"), 0);
  EXPECT_EQ(quantile(result, "when", 0), 1);
  EXPECT_EQ(quantile(result, "when", 1), 2);
}

TEST(Quantiles, AreThoseOfASmallSample) {
  for (const std::size_t count : {1, 2, 300}) {
    const Result result = run_study(tallied, {{"paths", std::to_string(count)}});
    const Values ends = sorted_ends(saved_paths(tallied, count), "end");
    for (std::size_t i = 0; i < probabilities.size(); ++i) {
      EXPECT_EQ(quantile(result, "end", i, "p"), probabilities[i]);
      EXPECT_NEAR(quantile(result, "end", i), sample_quantile(ends, probabilities[i]), 1e-14);
    }
  }
}

TEST(Quantiles, OfALargeSampleAreWithinTheirResolutionWhereverItLies) {
  for (const std::string start : {"0.4", "-1e9"}) {
    const Settings settings{{"paths", "25000"}, {"x0", start}};
    const Result result = run_study(tallied, settings);
    const Csv saved = saved_paths(tallied, 25'000, settings);
    const Values ends = sorted_ends(saved, "end");
    Values wholes = ends;
    for (double& end : wholes) end = std::floor(end);
    for (std::size_t i = 0; i < probabilities.size(); ++i) {
      const double exact = sample_quantile(ends, probabilities[i]);
      const double resolution = quantile(result, "end", i, "resolution");
      EXPECT_NEAR(quantile(result, "end", i), exact, resolution + 1e-15 * std::abs(exact));
      EXPECT_LT(resolution, 0.01);
      EXPECT_DOUBLE_EQ(quantile(result, "whole", i), sample_quantile(wholes, probabilities[i]));
    }
    EXPECT_EQ(quantile(result, "end", 0), ends.front());
    EXPECT_EQ(quantile(result, "end", 5), ends.back());
  }
}

TEST(Histogram, HasTheEdgesThatAUserWouldWrite) {
  const Result result =
      run_study(tallied, {{"observe.end.histogram", R"({"range": [-0.3, 0.3], "bins": 6})"}});
  EXPECT_EQ(json_at(result.json(), "/results/0/observables/end/histogram/edges"),
            "[-0.3,-0.2,-0.1,0.0,0.1,0.2,0.3]");
}

}  // namespace
}  // namespace stiction::test
