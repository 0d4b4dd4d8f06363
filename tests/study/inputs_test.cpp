// Inputs: records, lists of them, pools, and filtered noise.
#include <fmt/core.h>

#include <cmath>
#include <complex>
#include <numbers>

#include "support/program.hpp"
#include "support/refusals.hpp"

namespace stiction::test {
namespace {

constexpr std::string_view driven = R"json({
  "model": {
    "parameters": {"s": 2, "sigma": 0},
    "inputs": {"ag": {"file": "a.csv", "scale": "s"}},
    "equations": ["dx = sigma*dW"]
  },
  "time": {"end": 2, "steps": 16},
  "paths": 1,
  "observe": {"area": {"integral": "ag"}, "last": "ag", "big": "area > 4",
              "x": {"value": "x", "quantiles": [0.5], "histogram": {"range": [-9, 9], "bins": 2}}}
})json";

class Records : public ::testing::Test {
 protected:
  void SetUp() override {
    folder_.write("a.csv", "t,a\n0,0\n0.5,1.5\n1,3\n");
    folder_.write("b.csv", "t,a\n0,1\n0.25,5\n1,-1\n1.5,2\n");
    folder_.write("study.json", driven);
  }

  [[nodiscard]] Study study(const Settings& settings = {}) const {
    Study made = Study::from_file(folder_ / "study.json");
    for (const auto& [key, value] : settings) made.set(key, value);
    return made;
  }

  [[nodiscard]] Result ran(const Settings& settings) const {
    return run(study(settings), test_options());
  }
  [[nodiscard]] const Folder& folder() const { return folder_; }

 private:
  Folder folder_;
};

const std::pair<std::string, std::string> both_files{"model.inputs.ag.file",
                                                     R"(["a.csv", "b.csv"])"};
const std::pair<std::string, std::string> to_its_end{"time.end", "duration(ag)"};

TEST_F(Records, AreLinearBetweenSamplesAndZeroAfterTheLast) {
  const Result whole = ran({to_its_end});
  EXPECT_DOUBLE_EQ(observed(whole, "area/mean"), 3);
  EXPECT_EQ(observed(whole, "last/mean"), 6);

  const Result longer = ran({});
  EXPECT_EQ(observed(longer, "last/series/mean/3"), 2 * 3 * 0.375);
  EXPECT_EQ(observed(longer, "last/series/mean/9"), 0);
  EXPECT_TRUE(longer.warnings().empty());
}

TEST_F(Records, InAListAreSweepPointsWithTheirOwnScales) {
  const Result result = ran({both_files,
                             {"model.inputs.ag.scale", R"([3, "s"])"},
                             {"time", R"json({"end": "duration(ag)", "step": 0.125})json"}});
  EXPECT_EQ(json_at(result.json(), "/results/1/point"), R"({"ag":"b.csv"})");
  EXPECT_DOUBLE_EQ(observed(result, "area/mean", 0), 3 * 1.5);
  EXPECT_DOUBLE_EQ(observed(result, "area/mean", 1), 2 * (0.75 + 1.5 + 0.25));
}

TEST_F(Records, ThatAreListedTwiceAreToldApartByTheirScales) {
  const Result result =
      ran({{"model.inputs.ag", R"({"file": ["a.csv", "a.csv"], "scale": [3, 0.5]})"}});
  EXPECT_EQ(Csv(result.csv()).numbers("ag.scale").back(), 0.5);
}

TEST_F(Records, InAPoolMakeOneSampleForEachOtherPoint) {
  const Result result = ran({both_files,
                             {"pool", R"(["ag"])"},
                             {"sweep.s", "[2, 0.5]"},
                             {"time", R"json({"end": "duration(ag)", "step": 0.125})json"}});
  EXPECT_EQ(json_at(result.json(), "/results/1/point"), R"({"s":0.5})");
  EXPECT_EQ(figure(result, "paths"), 2);
  EXPECT_DOUBLE_EQ(observed(result, "area/mean"), 4);
  EXPECT_DOUBLE_EQ(observed(result, "area/variance"), 2);
  EXPECT_EQ(observed(result, "big/mean"), 0.5);
  // Wilson's interval for 0 of 2 reaches z^2 / (2 + z^2).
  EXPECT_NEAR(observed(result, "big/interval/upper", 1), 0.657620, 1e-6);
  EXPECT_NEAR(observed(result, "big/interval/lower", 1), 0, 1e-15);
}

TEST_F(Records, InAPoolWarnOfPathsThatAreCopies) {
  const Study copies =
      study({both_files, {"pool", "ag"}, {"paths", "9"}, {"model.equations.0", "dx = ag*dt"}});
  EXPECT_TRUE(mentions(check(copies).json, {"far too small"}));
}

TEST_F(Records, InAPoolHaveTheirOwnNoise) {
  const Settings twice{
      {"model.inputs.ag.file", R"(["a.csv", "a.csv"])"}, {"pool", "ag"}, {"sigma", "0.7"}};
  EXPECT_GT(observed(ran(twice), "x/variance"), 0);

  Settings many = twice;
  many.emplace_back("paths", "3000");
  const Result result = ran(many);
  EXPECT_EQ(observed(result, "x/histogram/counts/0") + observed(result, "x/histogram/counts/1"),
            6000);
  EXPECT_TRUE(within_errors(observed(result, "x/variance"), 0.98, 0.98 * std::sqrt(2 / 6000.0)));
  EXPECT_TRUE(within_errors(observed(result, "x/quantiles/0/value"), 0, 1.25 / std::sqrt(6000.0)));
}

TEST_F(Records, ThatEndWithinTheRunKeepTheDerivativeForTheStart) {
  const Result result = ran({{"model.inputs.ag.file", "b.csv"},
                             {"observe", R"({"area": {"integral": "ag"}})"},
                             {"time", R"({"start": 0.1, "end": 2, "steps": 4000})"},
                             {"sensitivities", "start"}});
  EXPECT_NEAR(observed(result, "area/sensitivities/start/mean"), -2 * 2.6, 0.02);
}

TEST_F(Records, WarnOfAStepThatSkipsSamples) {
  EXPECT_TRUE(mentions(ran({{"time.steps", "3"}}).warnings().at(0), {"too coarse", "0.5"}));
}

TEST_F(Records, InGWarnWithoutAScale) {
  folder().write("c.AT2",
                 "A\nB\nACCELERATION TIME SERIES IN UNITS OF G\nNPTS= 3, DT= .5 SEC\n .1 .2 .3\n");
  EXPECT_TRUE(mentions(check(study({{"model.inputs.ag", R"({"file": "c.AT2"})"}})).json, {"9.81"}));
  EXPECT_FALSE(mentions(check(study({{"model.inputs.ag.file", "c.AT2"}})).json, {"9.81"}));
  folder().write("c.csv", "time (s),acc (g)\n0,0.1\n0.5,0.2\n");
  EXPECT_TRUE(mentions(check(study({{"model.inputs.ag", R"({"file": "c.csv"})"}})).json, {"9.81"}));
  EXPECT_TRUE(
      mentions(record_spectrum(folder() / "c.csv", {{4}}).text(), {"g s²", "below a period of 5"}));
  EXPECT_FALSE(mentions(record_spectrum(folder() / "c.csv", {{6}, 0.05, 9.81}).text(), {"g s²"}));
}

TEST_F(Records, AreInGOnlyWhereThatIsTheirUnit) {
  const auto is_in_g = [&](const std::string& name, const std::string& text) -> bool {
    folder().write(name, text);
    return mentions(record_spectrum(folder() / name, {{6}}).text(), {"g s²"});
  };
  EXPECT_TRUE(is_in_g("c.AT2",
                      "A\nB\nACCELERATION IN UNITS OF G. FILTER POINTS: HP=0.2 Hz\n"
                      "NPTS= 3, DT= .5 SEC\n .1 .2 .3\n"));
  for (const std::string heading : {"acc [g]", "a_g (g)", "Acc (G) north", "g"}) {
    EXPECT_TRUE(is_in_g("c.csv", "t," + heading + "\n0,0.1\n0.5,0.2\n")) << heading;
  }
  for (const std::string heading : {"a_g", "acc_g (m/s2)", "station G north"}) {
    EXPECT_FALSE(is_in_g("c.csv", "t," + heading + "\n0,0.1\n0.5,0.2\n")) << heading;
  }
}

TEST_F(Records, CanBeScaledToAPeak) {
  folder().write("b.csv", "t,a\n0,1\n0.25,-5\n1,2\n");
  const Result result = ran({both_files,
                             {"model.inputs.ag.scale", "s/peak(ag)"},
                             {"observe", R"json({"peak": {"max": "abs(ag)"}})json"}});
  EXPECT_DOUBLE_EQ(observed(result, "peak/mean", 0), 2);
  EXPECT_DOUBLE_EQ(observed(result, "peak/mean", 1), 2);
}

TEST_F(Records, InAPoolSaveTheirPathsUnderThePointOfTheResults) {
  save_paths(study({both_files,
                    {"pool", "ag"},
                    {"sweep.s", "[2, 0.5]"},
                    {"time.end", "1"},
                    {"time.outputs", "0"}}),
             1, folder() / "paths.csv", test_options());
  const Csv saved(folder().read("paths.csv"));
  EXPECT_EQ(saved.numbers("point"), (std::vector<double>{0, 0, 1, 1}));
  EXPECT_EQ(saved.numbers("path"), (std::vector<double>{0, 1, 0, 1}));
  EXPECT_EQ(saved.numbers("last"), (std::vector<double>{6, -2, 1.5, -0.5}));
}

TEST_F(Records, OfVelocitiesHaveNoSpectrumButMayStandBesideOne) {
  folder().write("v.VT2",
                 "A\nB\nVELOCITY TIME SERIES IN UNITS OF CM/S\nNPTS= 2, DT= .5 SEC\n .1 .2\n");
  const auto of = [&](const std::string& input) {
    return spectrum(study({{"model.inputs.vg", R"({"file": "v.VT2"})"},
                           {"spectrum.input", input},
                           {"spectrum.periods", "[1]"}}),
                    test_options());
  };
  EXPECT_TRUE(refuses([&] { of("vg"); }, {"v.VT2", "line 3", "velocity"}));
  EXPECT_EQ(figure(of("ag"), "peak_ground"), 6);
}

TEST_F(Records, AreFoundAgainFromAResultUnlessTheyHaveChanged) {
  const Folder elsewhere;
  const Result first = ran({});
  first.save(elsewhere / "result.json");
  const auto again = [&] {
    return run(Study::from_file(elsewhere / "result.json"), test_options());
  };
  EXPECT_EQ(json_at(again().json(), "/results"), json_at(first.json(), "/results"));

  folder().write("a.csv", "t,a\n0,0\n0.5,1.6\n1,3\n");
  EXPECT_TRUE(refuses(again, {"a.csv", "has changed"}));
}

TEST_F(Records, AreNeverSavedOver) {
  EXPECT_TRUE(refuses([&] { require_savable(study(), Command::Run, folder() / "a.csv"); },
                      {"a.csv", "lost"}));
}

TEST_F(Records, RefuseWhatMakesNoSense) {
  const auto is_refused = [&](const Settings& settings, const Words& words) {
    return refuses([&] { check(study(settings)); }, words);
  };
  EXPECT_TRUE(is_refused({{"model.inputs.ag.file", "c.csv"}}, {"model.inputs.ag.file", "c.csv"}));
  EXPECT_TRUE(
      is_refused({both_files, {"model.inputs.ag.scale", "[1, 2, 3]"}}, {"3 scales for 2 files"}));
  EXPECT_TRUE(is_refused({{"pool", "ag"}}, {"pool", "list of files"}));
  EXPECT_TRUE(is_refused({{"time.end", "duration(s)"}}, {"time.end", "has a duration"}));
  EXPECT_TRUE(is_refused({{"model.inputs.s", R"({"file": "a.csv"})"}}, {"already", "parameter"}));
}

constexpr std::string_view filtered = R"json({
  "model": {
    "parameters": {"w": 11, "z": 0.45, "w2": 2.5, "z2": 0.8},
    "inputs": {
      "kt": {"filter": "kanai-tajimi", "S0": 0.7, "omega": "w", "zeta": "z", "envelope": "1 + t"},
      "band": {"filter": "band-pass", "S0": 0.7, "omega": "w", "zeta": "z"},
      "high": {"filter": "clough-penzien", "S0": 0.7, "omega": "w", "zeta": "z", "omega2": "w2", "zeta2": "z2"},
      "low": {"filter": "clough-penzien", "S0": 0.7, "omega": "w", "zeta": "z", "omega2": "w2", "zeta2": "z2", "second_stage": "low-pass"}
    },
    "equations": ["dx = dW"]
  },
  "time": {"end": 0.2, "steps": 4, "outputs": 1},
  "paths": 20000,
  "observe": {
    "kt0": "(kt/(1 + t))^2", "band0": "band^2", "high0": "high^2", "low0": "low^2",
    "kt1": "kt/(1 + t)*at(kt, 0)", "band1": "band*at(band, 0)", "high1": "high*at(high, 0)", "low1": "low*at(low, 0)",
    "cross": "band*(x + high)"
  }
})json";

// The covariance at a lag, by quadrature of the spectrum after the change omega = w tan(angle).
double covariance_of(const std::string& input, double lag, double z) {
  constexpr int points = 200'000;
  constexpr double w = 11;
  const auto stage = [](double ratio, double zeta) {
    return std::norm(std::complex(1 - ratio * ratio, 2 * zeta * ratio));
  };
  double sum = 0;
  for (int i = 0; i < points; ++i) {
    const double r = std::tan((i + 0.5) / points * std::numbers::pi / 2);
    const double r2 = r * w / 2.5;
    double density = ((input == "band" ? 0 : 1) + 4 * z * z * r * r) / stage(r, z);
    if (input == "high") density *= std::pow(r2, 4) / stage(r2, 0.8);
    if (input == "low") density *= (1 + 4 * 0.64 * r2 * r2) / stage(r2, 0.8);
    sum += density * std::cos(r * w * lag) * w * (1 + r * r);
  }
  return 0.7 * sum * std::numbers::pi / points;
}

TEST(Filters, HaveTheirSpectraFromTheStartAtAnyStep) {
  for (const auto& [z, steps] : {std::pair(0.45, 1), std::pair(0.45, 40), std::pair(1.7, 3)}) {
    const Result result =
        run_study(filtered, {{"z", fmt::format("{}", z)}, {"time.steps", std::to_string(steps)}});
    for (const std::string input : {"kt", "band", "high", "low"}) {
      const double variance = covariance_of(input, 0, z);
      EXPECT_TRUE(has_mean(result, input + "0", variance)) << input << ", " << steps;
      EXPECT_TRUE(within_errors(observed(result, input + "0/series/mean/0"), variance,
                                observed(result, input + "0/series/stderr/0")))
          << input;
      EXPECT_TRUE(has_mean(result, input + "1", covariance_of(input, 0.2, z)))
          << input << ", " << steps;
    }
    EXPECT_TRUE(has_mean(result, "cross", 0));
  }
}

TEST(Filters, KeepTheirVarianceAtAnAbsurdStepAndWarn) {
  const Result result = run_study(filtered, {{"time.end", "1e4"}});
  EXPECT_TRUE(has_mean(result, "high0", covariance_of("high", 0, 0.45)));
  EXPECT_TRUE(mentions(result.warnings().at(0), {"too coarse"}));
}

constexpr std::string_view shaken = R"json({
  "model": {
    "parameters": {"w": "uniform(8, 12)"},
    "inputs": {"ag": {"filter": "kanai-tajimi", "S0": 0.3, "omega": "w", "zeta": 0.5}},
    "equations": ["dx = -1.5*x*dt + ag*dt + 0.2*dW"]
  },
  "time": {"end": 1.03, "step": 0.05},
  "paths": 2000,
  "converge": {"levels": 3, "on": ["x"]},
  "observe": {"ground": "ag^2 + at(ag, 0.5)", "square": "ag^2"}
})json";

TEST(Filters, AreTheSameGroundMotionOnEveryLevel) {
  for (const Settings& settings : {Settings{}, Settings{{"converge.reference.steps", "672"}}}) {
    const Result result = converge_study(shaken, settings);
    for (const std::string level : {"0", "1", "2"}) {
      EXPECT_EQ(figure(result, "levels/" + level + "/weak/ground/mean"), 0);
      EXPECT_EQ(figure(result, "levels/" + level + "/weak/ground/stderr"), 0);
    }
    EXPECT_NEAR(figure(result, "fits/final/order/value"), 1, 0.1);
  }
}

TEST(Filters, TakeARandomFrequencyAndAShortLastStep) {
  // pi S0 omega (1 + 4 zeta^2) / (2 zeta), which is linear in omega.
  EXPECT_TRUE(
      has_mean(run_study(shaken, {{"paths", "40000"}}), "square", std::numbers::pi * 0.3 * 10 * 2));
}

TEST(Filters, RefuseWhatHasNoStationaryState) {
  const auto with = [](const std::string& keys) {
    return R"({"a": {"filter": "kanai-tajimi", )" + keys + "}}";
  };
  EXPECT_TRUE(
      refused("model.inputs", with(R"("S0": 1, "omega": 3, "zeta": 0)"), {"a.zeta", "positive"}));
  EXPECT_TRUE(
      refused("model.inputs", with(R"("S0": -1, "omega": 3, "zeta": 1)"), {"a.S0", "negative"}));
  EXPECT_TRUE(refused("model.inputs", with(R"("S0": 1, "omega": 3)"), {"zeta", "missing"}));
  EXPECT_TRUE(
      refused("model.inputs", with(R"("S0": 1, "omega": 3, "zeta": 1, "omega2": 1)"), {"omega2"}));
  EXPECT_TRUE(refused("model.inputs", R"({"a": {"scale": 2}})", {"file", "filter"}));
}

// The spectrum of one path is that of the record that the path is.
TEST(SpectrumOfAStudy, IsTheMeanOfItsPathsOwnSpectra) {
  constexpr std::string_view ground = R"json({
    "model": {"inputs": {"ag": {"filter": "kanai-tajimi", "S0": 0.3, "omega": 14, "zeta": 0.5, "envelope": "t*exp(-t)"}},
              "equations": ["dx = 0"]},
    "time": {"end": 4, "steps": 200, "outputs": 200},
    "paths": 2,
    "observe": {"ground": "ag"},
    "spectrum": {"periods": [0.013, 0.4, 30], "damping": 0.03, "scale": 2.5}
  })json";
  const Folder folder;
  std::vector<Result> alone;
  for (const std::vector<double>& path : saved_paths(ground, 2).by_path("ground")) {
    std::string table;
    for (std::size_t i = 0; i < path.size(); ++i) {
      table += fmt::format("{} {}\n", static_cast<double>(i) / 50, path[i]);
    }
    folder.write("path.txt", table);
    alone.push_back(record_spectrum(folder / "path.txt", {{0.013, 0.4, 30}, 0.03, 2.5}));
  }
  const Result ensemble = spectrum(make_study(ground), test_options());
  for (const std::string name : {"displacement", "pseudo_acceleration"}) {
    for (const std::string period : {"/0", "/1", "/2"}) {
      const double first = figure(alone[0], name + period);
      const double second = figure(alone[1], name + period);
      EXPECT_NEAR(figure(ensemble, name + period), (first + second) / 2, 1e-9 * first);
      EXPECT_NEAR(figure(ensemble, name + "_stderr" + period), std::abs(first - second) / 2,
                  1e-9 * first);
    }
  }
  EXPECT_NEAR(2 * figure(ensemble, "peak_ground"),
              figure(alone[0], "peak_ground") + figure(alone[1], "peak_ground"), 1e-12);
  EXPECT_EQ(Csv(ensemble.csv()).rows(), 3U);
  EXPECT_TRUE(mentions(ensemble.json(), {"below a period of 0.2 "}));
  EXPECT_EQ(
      spectrum(make_study(ground, {{"spectrum.periods", "[0.2]"}}), test_options()).warnings(),
      Words());
  EXPECT_TRUE(refuses(
      [&] {
        spectrum(make_study(ground, {{"spectrum.damping", "5"}}));
      },
      {"damping", "0.05"}));
  EXPECT_TRUE(refuses([&] { spectrum(make_study(sound_study)); }, {"inputs"}));
  EXPECT_TRUE(refuses(
      [&] {
        spectrum(make_study(ground, {{"model.defin", "{}"}}));
      },
      {"defin", "define"}));
}

}  // namespace
}  // namespace stiction::test
