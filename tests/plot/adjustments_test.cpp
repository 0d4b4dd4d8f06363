// Scales, ranges, sizes and formulas, as the user asks for them.
#include "host/plot/adjustments.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "plot/samples.hpp"
#include "stiction/stiction.hpp"
#include "support/checks.hpp"

namespace stiction::test {
namespace {

// Along c = 1, 10, 100, for k = 0, 2.
plotting::Panel adjusted(PlotAxes axes) {
  axes.x = "c";
  plotting::Figure figure = result_figures(sample_sweep(3, 2), axes).front();
  plotting::adjust(figure, axes, nullptr);
  return figure.panels.front();
}

TEST(Adjustments, SetScalesAndRanges) {
  const plotting::Panel panel =
      adjusted({.x_scale = "linear", .y_scale = "log", .y_range = {0.5, 300}});
  EXPECT_FALSE(panel.x.is_log);
  EXPECT_TRUE(panel.y.is_log);
  EXPECT_EQ(panel.y.range, (std::vector<double>{0.5, 300}));
  EXPECT_FALSE(adjusted({.x_range = {0, 50}}).x.is_log);
}

TEST(Adjustments, AFormulaSpansTheDataOrTheRange) {
  for (const bool has_range : {false, true}) {
    PlotAxes axes{.formulas = {"3*sqrt(c) + x/7"}};
    if (has_range) axes.x_range = {2, 400};
    const plotting::Trace trace = adjusted(axes).traces.back();
    EXPECT_NEAR(trace.samples.front().x, has_range ? 2 : 1, 1e-12);
    EXPECT_NEAR(trace.samples.back().x, has_range ? 400 : 100, 1e-12);
    for (const plotting::Sample& sample : trace.samples)
      EXPECT_NEAR(sample.y, 3 * std::sqrt(sample.x) + sample.x / 7, 1e-12);
  }
}

TEST(Adjustments, RefuseWhatCannotBeDrawn) {
  EXPECT_TRUE(refuses([] { adjusted({.x_scale = "ln"}); }, {"`x_scale`", "\"log\""}));
  EXPECT_TRUE(refuses([] { adjusted({.y_range = {3, 2}}); }, {"`y_range`", "rising"}));
  EXPECT_TRUE(refuses([] { adjusted({.x_scale = "log", .x_range = {0, 2}}); }, {"above 0"}));
  EXPECT_TRUE(refuses([] { adjusted({.size = {800, 600}}); }, {"`size`", "inches"}));
  EXPECT_TRUE(refuses([] { adjusted({.formulas = {"system(x)"}}); }, {"`formula`", "system"}));
}

}  // namespace
}  // namespace stiction::test
