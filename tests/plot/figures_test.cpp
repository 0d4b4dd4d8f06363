// Each figure holds the right numbers, before gnuplot sees it.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "host/plot/adjustments.hpp"
#include "host/plot/path_figures.hpp"
#include "plot/samples.hpp"
#include "stiction/stiction.hpp"
#include "support/checks.hpp"

namespace stiction::test {
namespace {

using namespace plotting;

Figure first_figure(const result::Json& result, const PlotAxes& axes = {}) {
  return result_figures(result, axes).front();
}

Panel first_panel(const std::string& command, const PlotAxes& axes = {}) {
  return first_figure(sample_result(command), axes).panels.at(0);
}

TEST(Figures, ErrorsAreRootsAndTheFittedLineMeetsThem) {
  const Panel panel = first_panel("converge");
  EXPECT_TRUE(panel.x.is_log && panel.y.is_log);
  const Trace& line = panel.traces.at(0);
  const Trace& marks = panel.traces.at(1);
  ASSERT_EQ(marks.samples.size(), 2U);
  for (std::size_t i = 0; i < 2; ++i) {
    EXPECT_NEAR(marks.samples[i].y, 3 * std::pow(marks.samples[i].x, 0.75), 1e-12);
    EXPECT_NEAR(line.samples.at(i).y, marks.samples[i].y, 1e-12);
  }
  // Two standard errors of the root of the mean square.
  EXPECT_NEAR(marks.samples[0].margin, 0.01 / std::sqrt(1.125), 1e-12);
  EXPECT_EQ(marks.label, "sup: order 0.750 ± 0.010");
  EXPECT_EQ(panel.traces.at(3).label, "nodes: no order (rounding)");
  EXPECT_DOUBLE_EQ(first_panel("converge", {"steps", "x"}).traces.at(1).samples.at(1).y, 0.125);
}

TEST(Figures, SchemesAreComparedAtTheNodes) {
  result::Json result = sample_result("converge");
  result["results"].push_back(result::Json(result["results"][0]));
  result["results"][0]["point"]["scheme"] = "euler";
  result["results"][1]["point"]["scheme"] = "heun";
  EXPECT_TRUE(mentions(first_figure(result).panels.at(0).y.label, {"nodes"}));
  EXPECT_TRUE(
      mentions(first_panel("converge", {"step", "final, x"}).traces.at(3).label, {"weak.x"}));
}

TEST(Figures, TakeALabelOnlyWhereItFitsEveryPanel) {
  Figure spectra = first_figure(sample_result("spectrum"));
  adjust(spectra, {.x_label = "T (s)"}, nullptr);
  EXPECT_EQ(spectra.panels.at(2).x.label, "T (s)");
  EXPECT_EQ(spectra.panels.at(2).y.label, "displacement");
  EXPECT_TRUE(
      refuses([&] { adjust(spectra, {.y_label = "m"}, nullptr); }, {"`y_label`", "one panel"}));
}

TEST(Figures, BernardinsFunctionIsTheSlopeOfTheDividedErrors) {
  const Panel panel = first_panel("converge", {"a"});
  for (const Sample& sample : panel.traces.at(1).samples) {
    const auto divided = [&](double h) {
      return std::log(9 * std::pow(h, 1.5) / std::pow(-std::log(h), sample.x));
    };
    EXPECT_NEAR(sample.y, (divided(0.25) - divided(0.0625)) / std::log(4.0), 1e-12);
  }
  EXPECT_EQ(panel.traces.at(2).samples.at(0).x, 3);
  EXPECT_EQ(panel.traces.at(2).samples.at(0).y, 3);
}

TEST(Figures, AHistogramIsADensityOverAllPaths) {
  const Panel panel = first_panel("run");
  EXPECT_DOUBLE_EQ(panel.traces.at(0).samples.at(1).y, 0.4);
  EXPECT_DOUBLE_EQ(panel.traces.at(0).samples.at(3).y, 1.2);
  EXPECT_TRUE(mentions(panel.title, {"20%", "outside"}));
}

TEST(Figures, AMeanHasItsSpreadAndItsError) {
  const Panel panel = first_panel("run", {"t"});
  EXPECT_EQ(panel.traces.at(0).samples.at(1).margin, 2);
  EXPECT_EQ(panel.traces.at(1).samples.at(1).margin, 0.5);
  EXPECT_EQ(panel.traces.at(1).samples.at(1).y, 3);
  EXPECT_EQ(first_panel("run", {"t", "x.variance"}).traces.at(0).samples.at(1).y, 4);
  EXPECT_EQ(first_panel("run", {"", "x.q0.95"}).traces.at(0).samples.at(0).y, 7);
  EXPECT_EQ(first_panel("run", {"", "x.sensitivities.k"}).traces.at(0).samples.at(0).y, -2);
}

TEST(Figures, TemperatureRunsBesideItsTarget) {
  const Panel panel = first_panel("temperature");
  EXPECT_EQ(panel.traces.at(0).samples.at(1).y, 0.75);
  EXPECT_EQ(panel.traces.at(1).label, "target");
  EXPECT_EQ(panel.traces.at(1).samples.at(1).y, 0.5);
  EXPECT_EQ(first_panel("temperature", {"coordinate"}).x.categories, (Words{"p", "q"}));
}

TEST(Figures, ASweepIsCurvesAlongItsLongestKey) {
  const Panel panel = first_figure(sample_sweep(4, 2)).panels.at(0);
  EXPECT_EQ(panel.x.label, "c");
  EXPECT_TRUE(panel.x.is_log);
  EXPECT_EQ(panel.traces.at(1).label, "k = 2");
  EXPECT_EQ(panel.traces.at(1).samples.at(2).y, 102);
  const Panel other = first_figure(sample_sweep(4, 3), {"k", "x"}).panels.at(0);
  EXPECT_FALSE(other.x.is_log);
  EXPECT_EQ(other.traces.at(3).samples.at(2).y, 1004);
}

TEST(Figures, AProbabilityOfZeroKeepsItsInterval) {
  result::Json result = sample_sweep(2, 1);
  result["results"][0]["observables"]["x"].update(
      {{"mean", 0}, {"stderr", 0}, {"interval", {{"lower", 0}, {"upper", 0.25}}}});
  const Figure figure = first_figure(result);
  const Sample sample = figure.panels.at(0).traces.at(0).samples.at(0);
  EXPECT_EQ(sample.y + sample.lean - sample.margin, 0);
  EXPECT_EQ(sample.y + sample.lean + sample.margin, 0.25);
  EXPECT_TRUE(mentions(figure.note, {"Wilson"}));
}

TEST(Figures, AHeatMapPutsEachPointInItsCell) {
  for (const PlotAxes& axes : {PlotAxes{}, PlotAxes{"c", "k"}}) {
    const HeatMap map = first_figure(sample_sweep(6, 7), axes).panels.at(0).map.value_or(HeatMap());
    ASSERT_EQ(map.values.size(), 42U);
    EXPECT_EQ(map.x.size(), axes.x.empty() ? 7U : 6U);
    for (std::size_t cell = 0; cell < 42; ++cell) {
      EXPECT_EQ(map.values[cell], map.x[cell % map.x.size()] + map.y[cell / map.x.size()]);
    }
  }
}

TEST(Figures, WhatDoesNotFitIsReported) {
  const Figure figure = first_figure(sample_sweep(3, 25), {"c"});
  EXPECT_EQ(figure.panels.at(0).traces.size(), most_curves);
  EXPECT_EQ(figure.panels.at(0).traces.back().label, "k = 48");
  EXPECT_TRUE(mentions(figure.omissions.at(0).text, {"10 of the 25"}));
}

TEST(Figures, LevelsSpectraAndLoops) {
  const Figure levels = first_figure(sample_result("estimate"));
  EXPECT_EQ(levels.panels.at(0).traces.at(0).samples.back().y, 0.5);
  EXPECT_EQ(levels.panels.at(1).traces.at(0).samples.back().y, 0.25);
  EXPECT_EQ(levels.panels.at(2).traces.at(0).samples.back().y, 30);

  const Sample shortest = first_panel("spectrum", {"", "displacement"}).traces.at(0).samples.at(0);
  EXPECT_EQ((std::vector{shortest.x, shortest.y, shortest.margin}), (std::vector{0.5, 1.0, 0.5}));
  EXPECT_EQ(first_panel("spectrum", {"displacement"}).traces.at(0).samples.at(1).y, 79);

  const Panel loop = first_panel("identify");
  EXPECT_EQ(loop.traces.at(0).samples.at(1).y, 2.1);
  EXPECT_EQ(loop.traces.at(1).samples.at(1).y, 2);
}

TEST(Figures, ALongCurveKeepsItsPeaks) {
  Trace trace;
  for (int i = 0; i < 100'000; ++i) trace.samples.push_back({0.1 * i, i == 54'321 ? 9.0 : 0.0});
  Figure figure;
  thin(trace, figure);
  EXPECT_LE(trace.samples.size(), 16'000U);
  EXPECT_TRUE(std::any_of(trace.samples.begin(), trace.samples.end(),
                          [](const Sample& sample) { return sample.y == 9; }));
  EXPECT_EQ(figure.omissions.size(), 1U);
}

TEST(Figures, WrongAxesGetAdvice) {
  const auto refused = [](const result::Json& result, const PlotAxes& axes, const Words& words) {
    return refuses([&] { result_figures(result, axes); }, words);
  };
  const result::Json sweep = sample_sweep(2, 2);
  EXPECT_TRUE(refused(sweep, {"mass"}, {"`x`", "mass", "c", "k"}));
  EXPECT_TRUE(refused(sweep, {"t"}, {"time.outputs"}));
  EXPECT_TRUE(refused(sweep, {"x"}, {"histogram"}));
  EXPECT_TRUE(refused(sweep, {"", "k"}, {"heat map"}));
  EXPECT_TRUE(refused(sweep, {"k", "k"}, {"two swept keys"}));
  EXPECT_TRUE(refused(sample_result("run"), {"", "x.varience"}, {"`y`", "\"x.variance\"?"}));
  EXPECT_TRUE(refused(sample_result("run"), {"x", "x"}, {"`save_paths"}));
  EXPECT_TRUE(refused(sample_result("converge"), {"a", "nodes"}, {"strong error with an order"}));
  EXPECT_TRUE(refused(sample_result("spectrum"), {"", "force"}, {"pseudo_velocity"}));
}

TEST(Figures, SavedPathsReadTheSameInBothFormats) {
  const Study study = Study::from_json(R"json({
    "model": {"parameters": {"k": 2}, "equations": ["dx = v*dt", "dv = -k*x*dt + 0.5*dW"]},
    "time": {"end": 2, "steps": 8}, "paths": 4, "sweep": {"k": [2, 3]},
    "observe": {"restoring": "k*x", "a, \"b\"": {"first_time": "t > 9"}}})json");
  const Folder folder;
  save_paths(study, 3, folder / "p.csv");
  save_paths(study, 3, folder / "p.npy");
  const PathTable table = parse_csv_paths(folder.read("p.csv"), "p.csv").value_or(PathTable());
  EXPECT_TRUE(mentions(table.columns.at(5) + table.columns.at(6), {"a, \"b\"", "restoring"}));
  const auto force = std::find(table.columns.begin(), table.columns.end(), "restoring");
  const Panel named = path_figures(table, {"x", "restoring"}).at(0).panels.at(0);
  const Panel numbered = path_figures(read_npy_paths(folder / "p.npy"),
                                      {"2", std::to_string(force - table.columns.begin() - 1)})
                             .at(0)
                             .panels.at(0);
  ASSERT_EQ(named.traces.size(), 6U);
  for (std::size_t path = 0; path < 6; ++path) {
    const Sample end = named.traces[path].samples.at(8);
    EXPECT_NE(end.x, 0);
    EXPECT_DOUBLE_EQ(end.y, (path < 3 ? 2 : 3) * end.x);
    EXPECT_EQ(numbered.traces.at(path).samples.at(8).y, end.y);
  }
  EXPECT_EQ(path_figures(table, {}).at(1).panels.size(), 2U);  // the portrait and the loop

  const std::string whole = folder.read("p.npy");
  for (const std::size_t length : {std::size_t{0}, std::size_t{40}, whole.size() - 1}) {
    folder.write("cut.npy", whole.substr(0, length));
    EXPECT_TRUE(refuses([&] { read_npy_paths(folder / "cut.npy"); }, {"cut.npy", "`save_paths"}));
  }
}

TEST(Figures, PathsSurviveASpreadsheetOrAreRefused) {
  const auto read = [](const std::string& text) {
    return parse_csv_paths(text, "p.csv").value_or(PathTable());
  };
  EXPECT_EQ(read("\xEF\xBB\xBFpoint,path,t,\"x\"\r\n0,0,0,\"1.5E-3\"\r\n,,,\r\n").at(0, 3), 0.0015);
  for (const char* text :
       {"point;path;t;x\n0;0;0;1,5\n", "Run 7, May\n\nPoint\tPath\tT\tx\n0\t0\t0\t1.5\n"}) {
    EXPECT_EQ(read(text).at(0, 3), 1.5) << text;
  }
  EXPECT_EQ(read("point,path,t,\"a\nb # \"\"c\"\"\"\n0,0,0,1\n").columns.at(3), "a\nb # \"c\"");
  EXPECT_TRUE(refuses([&] { read("point,path,t,x\n0,0,0,1,5\n"); }, {"line 2", "decimal commas"}));
  EXPECT_TRUE(refuses([&] { read("point,path,t,x\n0,0,0,1\n0,0,1\n"); }, {"line 3", "3 cells"}));
  EXPECT_TRUE(refuses([&] { read("point,path,t,x\n0,0,0,1.5m\n"); }, {"line 2", "1.5m"}));
  EXPECT_TRUE(refuses([&] { read("point,path,t,x\n-1,0,0,1\n"); }, {"count from 0"}));
  EXPECT_TRUE(read("observable,mean\nx,1\n").paths.empty());
}

}  // namespace
}  // namespace stiction::test
