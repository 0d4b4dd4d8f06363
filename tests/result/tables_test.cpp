// The CSV tables and the saved paths hold the result's own numbers, in the documented layout.
#include <cstring>

#include "support/program.hpp"
#include "support/samples.hpp"
#include "support/studies.hpp"

namespace stiction::test {
namespace {

constexpr std::string_view swept = R"json({
  "model": {"parameters": {"k": 1}, "equations": ["dx = -k*x*dt + 0.7*dW"], "initial": {"x": -2}},
  "time": {"end": 1.5, "steps": 4, "outputs": 2},
  "paths": 200,
  "sweep": {"k": [0.5, 3]},
  "converge": {"levels": 2},
  "observe": {"x": {"value": "x", "histogram": {"range": [-1, 0], "bins": 2}, "quantiles": [0.25]},
              "never": {"first_time": "x > 50"}}
})json";

Words first_of(const Words& words, std::ptrdiff_t count) {
  return {words.begin(), words.begin() + count};
}

TEST(Tables, TheSummaryHasARowForEachPointAndObservable) {
  const Result result = run_study(swept);
  const Csv table(result.csv());
  EXPECT_EQ(first_of(table.header(), 4), (Words{"k", "observable", "mean", "stderr"}));
  EXPECT_EQ(table.numbers("k"), (Values{0.5, 0.5, 3, 3}));
  EXPECT_EQ(table.cells("observable"), (Words{"x", "never", "x", "never"}));
  for (const std::string name : {"mean", "stderr", "variance", "min", "max"}) {
    EXPECT_EQ(table.numbers(name)[2], observed(result, "x/" + name, 1)) << name;
    EXPECT_EQ(table.cells(name)[3], "") << name;
  }
  EXPECT_EQ(table.numbers("q0.25")[0], observed(result, "x/quantiles/0/value"));
  EXPECT_EQ(table.cells("probability"), (Words{"", "0", "", "0"}));
}

TEST(Tables, TheSeriesHasARowForEachOutput) {
  const Result result = run_study(swept);
  const Csv table(result.csv(Table::Series));
  ASSERT_EQ(table.rows(), 12U);
  EXPECT_EQ(table.numbers("t")[7], 0.75);
  for (const std::string name : {"mean", "stderr", "variance"}) {
    EXPECT_EQ(table.numbers(name)[7], observed(result, "x/series/" + name + "/1", 1)) << name;
  }
}

TEST(Tables, TheHistogramAccountsForEveryPath) {
  const Result result = run_study(swept);
  const Csv table(result.csv(Table::Histogram));
  EXPECT_EQ(first_of(table.cells("lower"), 4), (Words{"", "-1", "-0.5", "0"}));
  EXPECT_EQ(first_of(table.cells("upper"), 4), (Words{"-1", "-0.5", "0", ""}));
  const Values counts = table.numbers("count");
  ASSERT_EQ(counts.size(), 8U);
  EXPECT_EQ(counts[0] + counts[1] + counts[2] + counts[3], 200);
  EXPECT_EQ(counts[6], observed(result, "x/histogram/counts/1", 1));
  EXPECT_DOUBLE_EQ(table.numbers("density")[1], counts[1] / 200 / 0.5);
}

TEST(Tables, AConvergenceStudyGivesItsLevelsOrItsFits) {
  const Result result = converge_study(swept);
  const Csv levels(result.csv());
  ASSERT_EQ(levels.rows(), 20U);
  EXPECT_EQ(first_of(levels.cells("observable"), 5),
            (Words{"sup", "nodes", "final", "x", "never"}));
  EXPECT_EQ(levels.numbers("steps")[16], 8);
  EXPECT_EQ(levels.numbers("error")[16], figure(result, "levels/1/nodes/error", 1));
  EXPECT_EQ(levels.numbers("mean")[3], figure(result, "levels/0/weak/x/mean"));
  const Csv fits(result.csv(Table::Summary));
  ASSERT_EQ(fits.rows(), 10U);
  EXPECT_EQ(fits.numbers("order")[7], figure(result, "fits/final/order/value", 1));
  EXPECT_EQ(fits.numbers("order_stderr")[7], figure(result, "fits/final/order/stderr", 1));
}

TEST(Tables, KeepNamesFromBeingReadAsFormulasOrAsMoreCells) {
  const Settings odd_names{{"observe", R"({"=1+2": "x", "+a": "x", "-b": "x", "@c": "x",
                                           "d,\"e\"\nf": "x", "t": "2*t"})"}};
  const Words expected{"'+a", "'-b", "'=1+2", "'@c", "d,\"e\"\nf"};
  const Csv summary(run_study(swept, odd_names).csv());
  EXPECT_EQ(first_of(summary.cells("observable"), 5), expected);
  EXPECT_LT(summary.numbers("mean")[0], 0);
  const Csv saved = saved_paths(swept, 1, odd_names);
  for (const std::string& name : expected) EXPECT_EQ(saved.numbers(name), saved.numbers("x"));
  EXPECT_EQ(saved.numbers("observe.t").back(), 3);
}

TEST(SavedPaths, AreOrderedByPointPathAndTime) {
  const Csv saved = saved_paths(swept, 2);
  EXPECT_EQ(first_of(saved.header(), 4), (Words{"point", "path", "t", "x"}));
  EXPECT_EQ(saved.numbers("point"), (Values{0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1}));
  EXPECT_EQ(saved.numbers("path"), (Values{0, 0, 0, 1, 1, 1, 0, 0, 0, 1, 1, 1}));
  EXPECT_EQ(saved.by_path("t"), std::vector(4, Values{0, 0.75, 1.5}));
}

TEST(SavedPaths, AsNpyHoldTheNumbersOfTheCsv) {
  const Folder folder;
  save_paths(make_study(swept), 5, folder / "paths.npy", test_options());
  const std::string bytes = folder.read("paths.npy");
  const Csv saved = saved_paths(swept, 5);
  const std::size_t columns = saved.header().size() - 2;

  ASSERT_EQ(bytes.substr(0, 8), std::string("\x93NUMPY\x01\x00", 8));
  const std::size_t start =
      10 + static_cast<unsigned char>(bytes[8]) + 256 * static_cast<unsigned char>(bytes[9]);
  EXPECT_EQ(start % 64, 0U);
  EXPECT_EQ(bytes[start - 1], '\n');
  EXPECT_TRUE(mentions(bytes.substr(10, start - 10),
                       {"'descr': '<f8'", "'fortran_order': False",
                        "'shape': (2, 5, 3, " + std::to_string(columns) + ")"}));
  Values values(30 * columns);
  ASSERT_EQ(bytes.size(), start + values.size() * sizeof(double));
  std::memcpy(values.data(), &bytes[start], bytes.size() - start);
  for (std::size_t row = 0; row < 30; ++row) {
    EXPECT_EQ(values[row * columns], saved.numbers("t")[row]);
    EXPECT_EQ(values[row * columns + 1], saved.numbers("x")[row]);
    EXPECT_TRUE(std::isnan(values[row * columns + columns - 1]));
  }
}

}  // namespace
}  // namespace stiction::test
