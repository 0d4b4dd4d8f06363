// Grids and output times, read through a variable that counts the time.
#include "support/samples.hpp"
#include "support/studies.hpp"

namespace stiction::test {
namespace {

constexpr std::string_view clock = R"json({
  "model": {"parameters": {"T": 3}, "equations": ["dx = dt", "dy = t*dt"]},
  "time": {"end": "T", "steps": 12}
})json";

Values output_times(const std::string& time) {
  return saved_paths(clock, 1, {{"time", time}}).numbers("t");
}

TEST(Timing, TheLastStepEndsAtTheEndAndIsNoSliver) {
  struct Case {
    const char* end;
    const char* step;
    std::size_t steps;
  };
  for (const auto& [precision, rounding] :
       {std::pair("double", 1e-14), std::pair("single", 1e-5)}) {
    for (const auto& [end, step, steps] :
         {Case{"2.3", "0.01", 230}, Case{"1", "0.03", 34}, Case{"0.01", "0.1", 1},
          Case{"0.3", "0.1", 3}, Case{"0.07", "0.01", 7}}) {
      const Csv saved = saved_paths(clock, 1,
                                    {{"time.end", end},
                                     {"time.step", step},
                                     {"time.outputs", "1000"},
                                     {"precision", precision}});
      EXPECT_EQ(saved.rows(), steps + 1) << end;
      EXPECT_EQ(saved.numbers("t").back(), std::stod(end));
      EXPECT_NEAR(saved.numbers("x").back(), std::stod(end), rounding) << precision;
    }
  }
}

TEST(Timing, OnlyTheLastStepIsShortened) {
  EXPECT_EQ(output_times(R"({"start": -1, "end": 0.75, "step": 0.5})"),
            (Values{-1, -0.5, 0, 0.5, 0.75}));
}

TEST(Timing, TheDriftIsTakenAtTheStartOfEachUnevenStep) {
  const Csv saved = saved_paths(clock, 1, {{"time", R"({"grid": [2, 2.5, "T", 5]})"}});
  EXPECT_EQ(saved.numbers("x"), (Values{0, 0.5, 1, 3}));
  EXPECT_EQ(saved.numbers("y"), (Values{0, 1, 2.25, 8.25}));
}

TEST(Timing, OutputsAreTheNearestGridPoints) {
  EXPECT_EQ(output_times(R"({"end": 10, "steps": 10, "outputs": 3})"), (Values{0, 3, 7, 10}));
  EXPECT_EQ(output_times(R"({"end": 10, "steps": 10, "outputs": 2, "outputs_from": 5.5})"),
            (Values{6, 8, 10}));
  EXPECT_EQ(output_times(R"({"end": 10, "steps": 7})").size(), 8U);
  EXPECT_EQ(output_times(R"({"end": 10, "steps": 1000})").size(), 101U);
}

TEST(Timing, NoOutputsLeaveTheEndAndNoSeries) {
  const Result result = run_study(clock, {{"time.outputs", "0"}});
  EXPECT_EQ(observed(result, "x/mean"), 3);
  EXPECT_FALSE(mentions(result.json(), {"series"}));
}

TEST(Timing, TimeDoesNotDriftOverAMillionSteps) {
  const Result result = run_study(clock, {{"time.steps", "1e6"}});
  EXPECT_EQ(observed(result, "x/series/t/50"), 1.5);
  EXPECT_NEAR(observed(result, "y/mean"), 4.5 * (1 - 1e-6), 1e-11);
}

TEST(Timing, ManyStepsInSinglePrecisionDrawAWarning) {
  const Result result = run_study(clock, {{"time.steps", "1e5"}, {"precision", "single"}});
  EXPECT_TRUE(mentions(result.warnings().at(0), {"single precision", "double"}));
}

TEST(Timing, GridTimesAreTheDecimalsThatAUserWouldWrite) {
  const Values times = output_times(R"({"end": 2.3, "step": 0.1})");
  ASSERT_EQ(times.size(), 24U);
  for (int i = 0; i < 24; ++i) EXPECT_EQ(times[i], i / 10.0);
  EXPECT_EQ(output_times(R"({"start": 0.1, "end": 0.45, "step": 0.1})"),
            (Values{0.1, 0.2, 0.3, 0.4, 0.45}));
}

}  // namespace
}  // namespace stiction::test
