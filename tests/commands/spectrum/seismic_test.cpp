// Spectra between samples, at constant ductility, over directions and of floors; and measures.
#include <cmath>
#include <numbers>

#include "support/program.hpp"
#include "support/strong_motion.hpp"
#include "support/studies.hpp"

namespace stiction::test {
namespace {

using std::numbers::pi;

TimeSeries sampled(double step, int steps, const std::function<double(double)>& motion) {
  TimeSeries series;
  for (int i = 0; i <= steps; ++i) {
    series.times.push_back(i * step);
    series.values.push_back(motion(i * step));
  }
  return series;
}

TEST(BetweenSamples, AConstantLoadPeaksAtTwiceItself) {
  const TimeSeries load = sampled(0.3, 1, [](double) { return 1.5; });
  SpectrumSettings settings{.periods = {0.35}, .damping = 0};
  EXPECT_LT(figure(response_spectrum(load, settings), "pseudo_acceleration/0"), 1);
  settings.between_samples = true;
  EXPECT_NEAR(figure(response_spectrum(load, settings), "pseudo_acceleration/0"), 3, 3e-3);
}

// Under a sudden constant load p, the work gives mu = 1 / (2 (1 - p / Y)).
TEST(ConstantDuctility, MatchesTheStrengthUnderASuddenLoad) {
  const TimeSeries load = sampled(0.01, 800, [](double) { return 1.5; });
  const Result result = response_spectrum(
      load, {.periods = {0.4, 1.3}, .damping = 0, .scale = 2, .ductility = {1, 2.5, 6}});
  std::size_t entry = 0;
  for (const double ductility : {1.0, 2.5, 6.0}) {
    const double strength = 3 / (1 - 0.5 / ductility);
    EXPECT_NEAR(figure(result, "yield_acceleration/0", entry), strength, 1e-3 * strength);
    EXPECT_NEAR(figure(result, "inelastic_displacement/1", entry),
                ductility * strength * std::pow(1.3 / (2 * pi), 2), 2e-3);
    EXPECT_EQ(figure(result, "point/ductility", entry++), ductility);
  }
  EXPECT_EQ(Result::from_json(result.json()).json(), result.json());
  EXPECT_TRUE(mentions(result.csv(), {"ductility,period", "yield_acceleration"}));
  EXPECT_TRUE(mentions(figure_data(result), {"yield-acceleration"}));
  EXPECT_TRUE(refuses([&] { response_spectrum(load, {.ductility = {0.5}}); }, {"ductility"}));
}

// Along a line, the peak in a direction is the whole one times a cosine.
TEST(RotD, OfALineIsItsSpectrumTimesACosine) {
  const auto motion = [](double t) { return t < 2 ? std::sin(7 * t) * t * (2 - t) : 0; };
  const TimeSeries whole = sampled(0.01, 300, motion);
  const TimeSeries first = sampled(0.01, 300, [&](double t) { return 0.5 * motion(t); });
  const TimeSeries second =
      sampled(0.01, 200, [&](double t) { return std::sqrt(0.75) * motion(t); });
  const double peak = figure(response_spectrum(whole, {.periods = {0.8}}), "pseudo_acceleration/0");
  const Result result =
      rotd_response_spectrum(first, second, {.periods = {0.8}, .rotd = {0, 50, 100}});
  EXPECT_NEAR(figure(result, "pseudo_acceleration/0", 0), 0, 1e-12);
  EXPECT_NEAR(figure(result, "pseudo_acceleration/0", 1), peak * std::sqrt(0.5), 1e-12);
  EXPECT_NEAR(figure(result, "pseudo_acceleration/0", 2), peak, 1e-12);
  EXPECT_TRUE(
      refuses([&] { rotd_response_spectrum(first, sampled(0.02, 99, motion), {.rotd = {50}}); },
              {"spacings", "0.01", "0.02"}));
  EXPECT_TRUE(refuses([&] { response_spectrum(first, {.rotd = {50}}); }, {"two horizontal"}));
}

TEST(IntensityMeasures, OfASineAreItsIntegrals) {
  const Result result =
      response_spectrum(sampled(0.001, 10'000, [](double t) { return std::sin(4 * pi * t); }),
                        {.periods = {1}, .scale = -3});
  EXPECT_NEAR(figure(result, "measures/peak_velocity"), 6 / (4 * pi), 1e-4);
  EXPECT_NEAR(figure(result, "measures/cav"), 60 / pi, 1e-3);
  EXPECT_NEAR(figure(result, "measures/arias"), pi / (2 * 9.80665) * 45, 1e-6);
  EXPECT_NEAR(figure(result, "measures/duration_5_95"), 9, 0.01);
}

TEST(RecordOptions, ReachTheSpectrumAndThePlot) {
  const Folder folder;
  folder.write("a.V2", motion_files()[3].text);
  folder.write("b.txt", "1\n-2.5\n0.5\n");
  const Outcome rotated =
      run_cli(folder, {"spectrum", "a.V2", "--channel", "1,2", "--rotd", "100", "--json"});
  EXPECT_NEAR(std::stod(json_at(rotated.out, "/results/0/peak_ground")), 12345.5 * std::sqrt(2),
              1e-8);
  EXPECT_TRUE(mentions(run_cli(folder, {"spectrum", "a.V2"}).err, {"--channel", "180 Deg"}));
  EXPECT_TRUE(mentions(run_cli(folder, {"spectrum", "b.txt"}).err, {"--dt"}));
  EXPECT_EQ(run_cli(folder, {"plot", "b.txt", "--dt", "0.1", "-o", "b.svg"}).status, 0);
  EXPECT_EQ(run_cli(folder, {"plot", "a.V2", "--channel", "2", "-o", "a.svg"}).status, 0);
  EXPECT_TRUE(mentions(folder.read("a.svg"), {"acceleration", "velocity"}));
}

constexpr std::string_view floor_study = R"json({
  "model": {
    "type": "mechanical", "coordinates": ["x"], "mass": 2, "stiffness": 80, "damping": 1.1,
    "parameters": {"size": "uniform(1, 3)"},
    "define": {"ground": "size*sin(5*t)*exp(-t)"}, "forces": "-2*ground"
  },
  "time": {"end": 4, "steps": 4000},
  "paths": 200,
  "observe": {"size": "size", "floor": {"response_spectrum": "x_ddot + ground", "periods": [0.2, 1], "damping": 0.03}}
})json";

TEST(FloorSpectrum, IsTheMeanSpectrumOfTheFloorsMotion) {
  const Result result = run_study(floor_study);
  Study one = make_study(
      floor_study,
      {{"size", "1"}, {"time.outputs", "4000"}, {"observe", R"({"a": "-(80*x + 1.1*x_dot)/2"})"}});
  const Array path = sample_paths(one, 1, test_options()).array;
  TimeSeries floor;
  for (std::size_t row = 0; row < path.values.size(); row += path.shape.back()) {
    floor.times.push_back(path.values[row]);
    floor.values.push_back(path.values[row + path.shape.back() - 1]);
  }
  const Result spectrum = response_spectrum(floor, {.periods = {0.2, 1}, .damping = 0.03});
  for (const std::string period : {"0", "1"}) {
    const double unit = figure(spectrum, "pseudo_acceleration/" + period);
    EXPECT_NEAR(observed(result, "floor/curve/mean/" + period),
                unit * observed(result, "size/mean"), 1e-9);
    EXPECT_NEAR(observed(result, "floor/curve/stderr/" + period),
                unit * observed(result, "size/stderr"), 1e-9);
  }
}

TEST(Acceleration, OfASlidingBlockIsItsFriction) {
  constexpr std::string_view block = R"json({
    "model": {"type": "mechanical", "coordinates": ["x"], "mass": 2, "forces": "-2*6*sin(3*t)",
              "laws": [{"law": "friction", "on": "x_dot", "threshold": 3}]},
    "time": {"end": 1, "steps": 10000},
    "sweep": {"scheme": ["variational-euler", "moreau"]},
    "observe": {"top": {"max": "abs(x_ddot + 6*sin(3*t))"}}
  })json";
  const Result result = run_study(block);
  for (const std::size_t point : {0, 1})
    EXPECT_NEAR(observed(result, "top/mean", point), 1.5, 3e-3);
}

}  // namespace
}  // namespace stiction::test
