// What "temperature" measures, against stationary laws in closed form.
#include <array>
#include <cmath>
#include <string>

#include "host/commands/temperature/analysis.hpp"
#include "support/program.hpp"
#include "support/studies.hpp"

namespace stiction::test {
namespace {

Result temperatures(std::string_view json, const Settings& settings = {}) {
  return temperature(make_study(json, settings), test_options());
}

Verdict reads(const Result& result, const std::string& which, double expected,
              std::size_t point = 0) {
  return within_errors(figure(result, "temperature/" + which + "/mean", point), expected,
                       figure(result, "temperature/" + which + "/stderr", point));
}

std::string verdict(const Result& result, std::size_t point = 0) {
  return json_at(result.json(), "/results/" + std::to_string(point) + "/temperature/verdict");
}

constexpr const char* oscillator = R"({
  "model": {"type": "mechanical", "parameters": {"m": 2, "k": 4.5, "c": 1.6, "T": 0.7},
            "coordinates": ["q"], "mass": "m", "potential": "k*q^2/2", "damping": "c", "temperature": "T"},
  "time": {"end": 125, "step": 0.125, "burn_in": 25}, "paths": 4000, "scheme": "baoab"})";

TEST(Temperature, EachSchemeHasItsClosedFormOnTheOscillator) {
  const Result result = temperatures(
      oscillator,
      {{"sweep", R"({"scheme": ["variational-euler", "euler", "implicit-euler", "baoab"]})"}});
  const double a = 0.125 * 1.6 / 2;
  const double b = 0.125 * 0.125 * 4.5 / 2;
  const double heating = (a - b) * (4 - 2 * a + b);
  const double cooling = (a + b) * (4 + 2 * a + b);
  const std::array kinetic{4 / (4 - 2 * a - b), 4 * a / heating, 4 * a / cooling, 1 - b / 4};
  const std::array configurational{(4 - 2 * a) / (4 - 2 * a - b), 2 * a * (2 - a + b) / heating,
                                   2 * a * (2 + a + b) / cooling, 1.0};
  const std::array verdicts{R"("hot")", R"("hot")", R"("cold")", R"("holds")"};
  for (std::size_t i = 0; i < 4; ++i) {
    EXPECT_EQ(figure(result, "temperature/target", i), 0.7);
    EXPECT_TRUE(reads(result, "kinetic", 0.7 * kinetic.at(i), i));
    EXPECT_TRUE(reads(result, "configurational", 0.7 * configurational.at(i), i));
    EXPECT_TRUE(within_errors(figure(result, "temperature/drift/value", i), 0,
                              figure(result, "temperature/drift/stderr", i)));
    EXPECT_EQ(verdict(result, i), verdicts.at(i));
  }
  EXPECT_TRUE(result.warnings().empty());
}

// BAOAB's kinetic temperature is T (1 - h^2 k / 4m): 10% low for q1, and 1.25% over all eight.
TEST(Temperature, WarnsOfOneCoordinateThatTheVerdictHides) {
  const Result result = temperatures(oscillator, {{"model.coordinates", R"(["q[1..8]"])"},
                                                  {"model.potential", "k*q1^2/2"},
                                                  {"k", "51.2"},
                                                  {"paths", "500"}});
  EXPECT_EQ(verdict(result), R"("holds")");
  EXPECT_TRUE(mentions(result.warnings().at(0), {"\"q1\"", "by_coordinate"}));
}

TEST(Temperature, BaoabAtALargeStepShowsBothTemperatures) {
  const Result result = temperatures(oscillator, {{"k", "2"}, {"time.step", "1"}});
  EXPECT_TRUE(reads(result, "kinetic", 0.75 * 0.7));
  EXPECT_TRUE(reads(result, "configurational", 0.7));
  EXPECT_TRUE(mentions(result.text(), {"kinetic", "configurational", "cold"}));
}

// The time average of v^2 over a span L has the variance 2 T^2 / (gamma L) for a free mass, which
// is many times what independent samples would give.
TEST(Temperature, ErrorBarsAllowForCorrelationInTime) {
  const Result result = temperatures(oscillator, {{"k", "0"}, {"time.step", "0.05"}});
  const double expected = 0.7 * std::sqrt(2 / (0.8 * 100) / 4000);
  EXPECT_NEAR(figure(result, "temperature/kinetic/stderr"), expected, 0.06 * expected);
  EXPECT_TRUE(std::isnan(figure(result, "temperature/configurational/mean")));
}

TEST(Temperature, TheConfigurationalErrorBarMatchesTheSpreadOverSeeds) {
  constexpr int seeds = 100;
  double squares = 0;
  for (int seed = 0; seed < seeds; ++seed) {
    const Result result = temperatures(oscillator, {{"model.potential", "k*(q^2 - 1)^2/4"},
                                                    {"time.step", "0.1"},
                                                    {"time.end", "45"},
                                                    {"paths", "256"},
                                                    {"seed", std::to_string(seed)}});
    squares += std::pow((figure(result, "temperature/configurational/mean") - 0.7) /
                            figure(result, "temperature/configurational/stderr"),
                        2);
  }
  EXPECT_TRUE(within_errors(squares / seeds, 1, std::sqrt(2.0 / seeds)));
}

TEST(Temperature, NoiseWithoutDampingDriftsAtItsKnownRate) {
  const Result result = temperatures(R"({
    "model": {"type": "mechanical", "coordinates": ["q"], "mass": 2.5, "stochastic_potentials": ["0.6*q"]},
    "time": {"grid": [0, 0.5, 1, 1.2, 3, 4.5, 8], "burn_in": 0.7}, "paths": 20000})");
  EXPECT_TRUE(within_errors(figure(result, "temperature/drift/value"), 0.36 / 2.5,
                            figure(result, "temperature/drift/stderr")));
  EXPECT_TRUE(reads(result, "kinetic", 0.36 / 2.5 * (1 + 8) / 2));
  EXPECT_EQ(verdict(result), R"("drifting")");
  EXPECT_TRUE(std::isnan(figure(result, "temperature/target")));
}

// BAOAB samples the coordinates of any linear system exactly, and its velocities up to h^2.
TEST(Temperature, EquipartitionHoldsWithAMassMatrixAndSingularDamping) {
  const Result result = temperatures(R"({
    "model": {"type": "mechanical", "coordinates": ["a", "b"], "mass": [[3, 1], [1, 0.8]],
              "potential": "a^2/2 + b^2 + a*b/2", "damping": [[2, -1], [-1, 0.5]], "temperature": 1.3},
    "time": {"end": 200, "step": 0.05, "burn_in": 100}, "paths": 2000, "scheme": "baoab",
    "observe": {"ab": {"average": "a*b"}, "vw": {"average": "a_dot*b_dot"}}})");
  EXPECT_TRUE(reads(result, "kinetic/by_coordinate/a", 1.3));
  EXPECT_TRUE(reads(result, "kinetic/by_coordinate/b", 1.3));
  EXPECT_TRUE(reads(result, "configurational", 1.3));
  EXPECT_TRUE(has_mean(result, "ab", 1.3 * -0.5 / 1.75));
  EXPECT_TRUE(has_mean(result, "vw", 1.3 * -1 / 1.4));
}

TEST(Temperature, CoupledDampingHoldsFreeMassesEachAtItsOwnBath) {
  const Result result = temperatures(R"({
    "model": {"type": "mechanical", "coordinates": ["a", "b"], "mass": [2, 3],
              "damping": [[1, 0.3], [0.3, 2]], "temperature": [0.5, 1.5]},
    "time": {"end": 60, "step": 0.02, "burn_in": 20}, "paths": 2000, "scheme": "baoab"})");
  EXPECT_TRUE(reads(result, "kinetic/by_coordinate/a", 0.5));
  EXPECT_TRUE(reads(result, "kinetic/by_coordinate/b", 1.5));
}

TEST(Temperature, BetweenTwoBathsTheBalanceOfPowerIsJudged) {
  const Result result = temperatures(R"({
    "model": {"type": "mechanical", "coordinates": ["q[1..3]"],
              "potential": "(q1^2 + (q2 - q1)^2 + (q3 - q2)^2 + q3^2)/2",
              "damping": [1.5, 0, 0.5], "temperature": [2, 0, 0.4]},
    "time": {"end": 150, "step": 0.04, "burn_in": 50}, "paths": 1000, "scheme": "baoab"})");
  const double target = (1.5 * 2 + 0.5 * 0.4) / 2;
  EXPECT_NEAR(figure(result, "temperature/target"), target, 1e-14);
  EXPECT_TRUE(reads(result, "kinetic/at_baths", target));
  EXPECT_GT(figure(result, "temperature/kinetic/by_coordinate/q1/mean"),
            figure(result, "temperature/kinetic/by_coordinate/q3/mean") + 0.5);
  EXPECT_EQ(verdict(result), R"("holds")");
}

// The values at t = 200 are those of an independent simulation, with its standard errors.
TEST(Temperature, OnThePendulumTheVariationalSchemeHoldsAndItsFoilsDoNot) {
  Settings settings{{"time", R"({"end": 200, "steps": 2000, "burn_in": 140})"},
                    {"paths", "6000"},
                    {"sweep", R"({"scheme": ["variational-euler", "euler", "implicit-euler"]})"}};
  const Result with_a_bath = temperatures(example("pendulum-bath"), settings);
  // The same noise as a stochastic potential, from which the target is worked out.
  settings.insert(settings.end(), {{"scheme", "baoab"}, {"model", R"json({
    "type": "mechanical", "coordinates": ["a", "b"], "potential": "1 - cos(a)",
    "damping": [[0.1, 0.1], [0.1, 0.1]], "stochastic_potentials": ["sqrt(0.1)*(a + b)"]})json"}});
  const Result with_a_potential = temperatures(example("pendulum-bath"), settings);
  const std::array last{0.502, 1.036, 0.381, 0.499};
  const std::array errors{0.002, 0.004, 0.001, 0.002};
  const std::array verdicts{R"("holds")", R"("drifting")", R"("cold")", R"("holds")"};
  for (std::size_t i = 0; i < 4; ++i) {
    const Result& result = i < 3 ? with_a_bath : with_a_potential;
    const std::size_t point = i % 3;
    EXPECT_NEAR(figure(result, "temperature/target", point), 0.5, 1e-14);
    EXPECT_TRUE(within_errors(
        figure(result, "temperature/kinetic/series/mean/100", point), last.at(i),
        std::hypot(errors.at(i), figure(result, "temperature/kinetic/series/stderr/100", point))));
    EXPECT_EQ(verdict(result, point), verdicts.at(i));
  }
}

TEST(Temperature, ItsTablesHoldTheResultsFigures) {
  const Result result =
      temperatures(oscillator, {{"paths", "300"}, {"sweep", R"({"T": [0.25, 3]})"}});
  const Csv summary(result.csv());
  EXPECT_EQ(summary.cells("observable").at(5), "configurational");
  EXPECT_EQ(summary.numbers("mean").at(5), figure(result, "temperature/configurational/mean", 1));
  EXPECT_EQ(summary.numbers("target").at(5), 3);
  EXPECT_EQ(Csv(result.csv(Table::Series)).numbers("mean").back(),
            figure(result, "temperature/kinetic/series/mean/100", 1));
  // The points share their noise, and the model is linear.
  EXPECT_NEAR(
      figure(result, "temperature/kinetic/mean", 1) / figure(result, "temperature/kinetic/mean", 0),
      12, 1e-11);
}

TEST(Temperature, TheCommandsResultRunsAgainToTheSameBits) {
  const Folder folder;
  folder.write("study.json", oscillator);
  ASSERT_EQ(
      run_cli(folder, {"temperature", "study.json", "--paths", "300", "-o", "first.json"}).status,
      0);
  const Outcome again = run_cli(folder, {"temperature", "first.json", "--json"});
  EXPECT_EQ(json_at(again.out, "/results"), json_at(folder.read("first.json"), "/results"));
}

TEST(Temperature, SaysWhenItsFiguresCannotBeTrusted) {
  EXPECT_TRUE(
      mentions(temperatures(oscillator, {{"paths", "16"}, {"time.end", "28"}}).warnings().at(0),
               {"holds", "error bar"}));
  const Settings one_idle{
      {"model.coordinates", R"(["q", "r"])"}, {"model.damping", R"({"q": 1})"}, {"paths", "256"}};
  EXPECT_TRUE(mentions(temperatures(oscillator, one_idle).warnings().at(0), {"no bath", " r,"}));
  const Result one_path = temperatures(oscillator, {{"paths", "1"}});
  EXPECT_EQ(verdict(one_path), "null");
  EXPECT_TRUE(mentions(one_path.warnings().at(0), {"more paths"}));
  EXPECT_TRUE(
      mentions(temperatures(oscillator, {{"time", R"({"end": 1, "steps": 10})"}}).warnings().at(0),
               {"burn_in"}));
  EXPECT_TRUE(mentions(
      temperatures(oscillator, {{"model.potential", "sqrt(q^2) + q^2"}, {"paths", "64"}}).json(),
      {"piecewise"}));
}

TEST(Temperature, DoesNotHoldByAnErrorBarAlone) {
  commands::Temperatures diverged;
  diverged.target = 1.6;
  diverged.kinetic = {5.6e28, 4.9e28};
  diverged.drift = {1e26, 1e26};
  EXPECT_EQ(commands::verdict_of(diverged, 200), "hot");

  // The mean over all sites is far sharper than that over the two in the baths.
  const Result rough = temperatures(R"json({
    "model": {"type": "mechanical", "coordinates": ["q[1..8]"], "potential": "sum(i, 1, 8, q[i]^2)",
              "damping": {"q1": 1.5, "q8": 0.5}, "temperature": {"q1": 2, "q8": 0.4}},
    "time": {"end": 20, "step": 0.04, "burn_in": 10}, "paths": 32, "scheme": "baoab"})json");
  EXPECT_LT(3 * figure(rough, "temperature/kinetic/stderr"),
            0.1 * figure(rough, "temperature/target"));
  EXPECT_TRUE(mentions(rough.json(), {"hide a miss"}));
}

TEST(Temperature, RefusesWhatHasNone) {
  EXPECT_TRUE(refuses(
      [] {
        temperatures(R"({"model": {"equations": ["dx = dW"]}, "time": {"end": 1, "steps": 2}})");
      },
      {"sde", "mechanical"}));
  EXPECT_TRUE(refuses([] { temperatures(oscillator, {{"stop", "q > 1"}}); }, {"stop"}));
  EXPECT_TRUE(refuses(
      [] {
        temperatures(oscillator, {{"time.burn_in", "125"}});
      },
      {"time.burn_in"}));
}

}  // namespace
}  // namespace stiction::test
