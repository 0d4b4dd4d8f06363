// Each mean's bias and verdict, against closed forms.
#include <cmath>
#include <numbers>

#include "support/program.hpp"
#include "support/studies.hpp"

namespace stiction::test {
namespace {

constexpr std::string_view decay = R"json({
  "model": {"parameters": {"k": 1.5, "sigma": 0.7}, "equations": ["dx = -k*x*dt + sigma*dW"],
            "initial": {"x": 2}},
  "time": {"end": 1, "steps": 20, "outputs": 0}, "paths": 4000, "seed": 3,
  "observe": {"x": "x", "square": "x^2"}
})json";

constexpr std::string_view free_walk = R"json({
  "model": {"parameters": {"sigma": 0.8, "level": 0.9}, "equations": ["dx = sigma*dW"]},
  "time": {"end": 2, "steps": 64, "outputs": 0}, "paths": 20000,
  "observe": {"peak": {"max": "x"}, "tau": {"first_time": "x >= level"},
              "weight": "exp(x - sigma^2*t/2)", "far": "x > 4*level"}
})json";

std::string verdict_on(const Result& result, const std::string& name, std::size_t point = 0) {
  return result.array("observables/" + name + "/verdict").labels.at(point);
}

std::string warning_with_code(const Result& result, const std::string& code) {
  for (const Diagnostic& diagnostic : result.diagnostics()) {
    if (diagnostic.code == code) return diagnostic.message;
  }
  return "";
}

// Extrapolation from three grids leaves a term of the next order, which `share` allows for.
Verdict covers_bias(const Result& result, const std::string& name, double expected, double share) {
  return within_errors(
      observed(result, name + "/bias"), expected,
      observed(result, name + "/bias_stderr") + share * std::abs(expected) / allowed_errors);
}

double normal_tail(double z) { return std::erfc(z / std::numbers::sqrt2) / 2; }

// Spitzer's identity, for the walk's largest value.
double mean_peak(double sigma, double end, int steps) {
  double sum = 0;
  for (int k = 1; k <= steps; ++k) sum += 1 / std::sqrt(k);
  return sigma * std::sqrt(end / steps / (2 * std::numbers::pi)) * sum;
}

TEST(Audit, CoversABiasOfOrderOneHalf) {
  const double bias = mean_peak(0.8, 2, 64) - 0.8 * std::sqrt(4 / std::numbers::pi);
  int covered = 0;
  constexpr int seeds = 12;
  for (int seed = 0; seed < seeds; ++seed) {
    const Result result =
        audit_study(free_walk, {{"seed", std::to_string(seed)}, {"paths", "5000"}});
    EXPECT_EQ(verdict_on(result, "peak"), "biased");
    const double error = observed(result, "peak/bias_stderr");
    EXPECT_LT(error, 0.05 * std::abs(bias));
    // The ratio nears its limit as the root of the step.
    covered += std::abs(observed(result, "peak/bias") - bias) < 2 * error - 0.04 * bias ? 1 : 0;
  }
  EXPECT_GE(covered, seeds - 1);
}

TEST(Audit, CoversBiasesOfOrdersOneAndTwo) {
  const double z = 1.5 / 20;
  const double exact = 2 * std::exp(-1.5);
  EXPECT_TRUE(covers_bias(audit_study(decay), "x", 2 * std::pow(1 - z, 20) - exact, 0.01));
  const Result heun = audit_study(decay, {{"scheme", "heun"}});
  EXPECT_TRUE(covers_bias(heun, "x", 2 * std::pow(1 - z + z * z / 2, 20) - exact, 0.01));
  EXPECT_EQ(verdict_on(heun, "x"), "sound");
  EXPECT_TRUE(heun.is_sound());
  EXPECT_TRUE(heun.warnings().empty());
}

TEST(Audit, NamesStepsThatServeAndChangesNoMean) {
  const Settings many{{"paths", "100000"}};
  const Result coarse = audit_study(decay, many);
  EXPECT_EQ(observed(coarse, "x/mean"), observed(run_study(decay, many), "x/mean"));
  const std::string warning = warning_with_code(coarse, "biased");
  ASSERT_TRUE(mentions(warning, {"too low", "Take about ", "heun"}));
  const int steps = std::stoi(warning.substr(warning.find("Take about ") + 11));
  EXPECT_LT(steps, 400);
  EXPECT_TRUE(
      audit_study(decay, {{"paths", "100000"}, {"time.steps", std::to_string(steps)}}).is_sound());
}

TEST(Audit, JudgesTheVarianceToo) {
  const Result result = audit_study(decay, {{"model.initial.x", "0"}, {"time.end", "16"}});
  EXPECT_EQ(verdict_on(result, "x"), "biased");
  EXPECT_TRUE(mentions(result.json(), {R"(the variance of \"x\" is biased)"}));
}

TEST(Audit, CallsGrowingChangesUnconverged) {
  const Result result =
      audit_study(decay, {{"k", "3000"}, {"model.initial.x", "0"}, {"scheme", "implicit-euler"}});
  EXPECT_EQ(verdict_on(result, "square"), "unconverged");
  EXPECT_TRUE(std::isnan(observed(result, "square/bias")));
}

TEST(Audit, JudgesADecayByItsLateSizeUntilItHasDiedAway) {
  EXPECT_EQ(verdict_on(audit_study(decay, {{"sigma", "0"}, {"k", "6"}, {"time.steps", "40"}}), "x"),
            "biased");
  EXPECT_EQ(
      verdict_on(audit_study(decay, {{"sigma", "0"}, {"k", "20"}, {"time.steps", "400"}}), "x"),
      "sound");
}

TEST(Audit, KnowsThatEveryGridDampsAStiffVibrationAway) {
  constexpr std::string_view stiff = R"json({
    "model": {"parameters": {"v0": 2}, "equations": ["dx = v*dt", "dv = (sin(t) - 1e8*x)*dt"],
              "initial": {"v": "v0"}},
    "time": {"end": 1, "steps": 100}, "scheme": "implicit-euler", "observe": {"e": "v^2/2 + 5e7*x^2"},
    "sweep": {"v0": [2, 0]}
  })json";
  const Result result = audit_study(stiff);
  EXPECT_EQ(verdict_on(result, "e", 0), "unconverged");
  EXPECT_EQ(verdict_on(result, "e", 1), "sound");
  EXPECT_TRUE(mentions(warning_with_code(result, "numerical-damping"), {"v0 = 2"}));
}

// The records' spread is no noise, and excuses no bias.
TEST(Audit, IsExactOnPooledRecordsWithNoNoise) {
  const Folder folder;
  folder.write("a.csv", "0,1\n2,1\n");
  folder.write("b.csv", "0,9\n2,9\n");
  const std::string inputs =
      R"({"f": {"file": [")" + folder / "a.csv" + R"(", ")" + folder / "b.csv" + R"("]}})";
  const Result result = audit_study(R"json({
    "model": {"equations": ["dx = (f + 2*x)*dt"]}, "time": {"end": 1, "steps": 50}, "pool": ["f"]
  })json",
                                    {{"model.inputs", inputs}});
  EXPECT_EQ(verdict_on(result, "x"), "biased");
  EXPECT_NEAR(observed(result, "x/bias"), 2.5 * (std::pow(1.04, 50) - std::exp(2)), 0.02);
  EXPECT_FALSE(mentions(warning_with_code(result, "biased"), {"a.csv"}));
}

TEST(Audit, TellsAHeavyTailFromARareEvent) {
  const Result mild = audit_study(free_walk);
  EXPECT_EQ(verdict_on(mild, "weight"), "sound");
  EXPECT_EQ(verdict_on(mild, "far"), "sound");
  EXPECT_EQ(verdict_on(audit_study(free_walk, {{"sigma", "4"}}), "weight"), "heavy-tailed");
}

TEST(Audit, GivesACensoredFirstTimeItsRate) {
  const Result result = audit_study(free_walk, {{"time.steps", "1024"}});
  EXPECT_TRUE(mentions(warning_with_code(result, "censored"), {"tau", "rate"}));
  // The reflection principle, with the level as the grid sees it.
  const double level = 0.9 + 0.5826 * 0.8 * std::sqrt(2.0 / 1024);
  const auto arrived = [&](double t) { return 2 * normal_tail(level / (0.8 * std::sqrt(t))); };
  double at_risk = 0;
  for (int i = 0; i < 2000; ++i) at_risk += (1 - arrived((i + 0.5) / 1000)) / 1000;
  EXPECT_TRUE(within_errors(observed(result, "tau/rate"), arrived(2) / at_risk,
                            observed(result, "tau/rate_stderr")));
}

// A walk leaves (-b, a) at a with the probability b / (a + b), after the mean time a b / sigma^2.
TEST(Audit, CountsTheWaitsOfPathsThatStopElsewhere) {
  const Result result = audit_study(R"json({
    "model": {"equations": ["dx = 0.8*dW"]}, "time": {"end": 8, "steps": 2048, "outputs": 0},
    "stop": "x >= 0.9 or x <= -0.5", "observe": {"tau": {"first_time": "x >= 0.9"}}, "paths": 500
  })json");
  const double overshoot = 0.5826 * 0.8 / 16;
  const double a = 0.9 + overshoot;
  EXPECT_TRUE(within_errors(observed(result, "tau/rate"), 0.64 / (a * (1.4 + 2 * overshoot)),
                            observed(result, "tau/rate_stderr")));
}

TEST(Audit, MeasuresWhatSinglePrecisionLosesButNotRounding) {
  constexpr std::string_view creep = R"json({
    "model": {"equations": ["dx = 0.002*dt", "dy = 0.1*dt"], "initial": {"x": 700}},
    "time": {"end": 10, "steps": 1000, "outputs": 0},
    "observe": {"moved": "x - 700", "error": "y - 0.1*t"}
  })json";
  const Result single = audit_study(creep, {{"precision", "single"}});
  EXPECT_NEAR(observed(single, "moved/bias"), -0.02, 1e-6);
  EXPECT_TRUE(mentions(warning_with_code(single, "biased"), {"double"}));
  EXPECT_TRUE(audit_study(creep).is_sound());
}

TEST(Audit, ChecksEvenlySpacedPointsOfASweepThatIsTooLarge) {
  const Result result = audit_study(decay, {{"paths", "4"},
                                            {"time.steps", "500"},
                                            {"sweep.k", R"({"from": 1, "to": 2, "count": 9000})"}});
  std::vector<std::size_t> checked;
  const Array biases = result.array("observables/x/bias");
  for (std::size_t i = 0; i < biases.values.size(); ++i) {
    if (!std::isnan(biases.values[i])) checked.push_back(i);
  }
  ASSERT_EQ(checked.size(), 9000U / 4);
  EXPECT_EQ(checked.back() - checked.front(), 4 * (checked.size() - 1));
  EXPECT_EQ(verdict_on(result, "x", 0), "unchecked");
}

// BAOAB's kinetic temperature is low by the factor 1 - (h omega / 2)^2, and the other is exact.
TEST(Audit, GivesTemperaturesABias) {
  Options options = test_options();
  options.audit = true;
  const Result result = temperature(make_study(R"json({
    "model": {"type": "mechanical", "coordinates": ["q"], "mass": 2, "potential": "4*q^2",
              "damping": 3, "temperature": 0.7},
    "time": {"end": 40, "steps": 160, "burn_in": 8, "outputs": 0}, "scheme": "baoab", "paths": 500
  })json"),
                                    options);
  for (const auto& [name, bias] : {std::pair("kinetic", -0.7 / 16), {"configurational", 0.0}}) {
    const std::string place = std::string("temperature/") + name;
    EXPECT_TRUE(within_errors(figure(result, place + "/bias"), bias,
                              figure(result, place + "/bias_stderr")));
    EXPECT_LT(figure(result, place + "/bias_stderr"), 0.002);
  }
}

TEST(Audit, DecidesTheExitStatusUnderStrict) {
  const Folder folder;
  folder.write("study.json", decay);
  const auto status = [&](const Words& more) {
    Words words{"run",      "study.json", "--backend",  "cpu",
                "--strict", "-o",         "result.csv", with_audit};
    words.insert(words.end(), more.begin(), more.end());
    return run_cli(folder, words).status;
  };
  EXPECT_EQ(status({"--set", "time.steps=200"}), 0);
  EXPECT_EQ(status({"--set", "time.steps=3"}), 4);
  EXPECT_TRUE(mentions(folder.read("result.csv"), {"stopped,bias,bias_stderr,verdict", "biased"}));
  EXPECT_EQ(status({"--set", "time.steps=200", "--no-audit"}), 4);
  EXPECT_EQ(status({"--set", "time.steps=200", "--set", "audit=false"}), 4);
}

TEST(Audit, IsTheSameForAnyThreadsShardsAndResumesAndNeedsNoCompilerOnceCompiled) {
  const Folder folder;
  folder.write("study.json", free_walk);
  const Words cache{"STICTION_CACHE=" + folder / "cache"};
  const Words settings{"study.json", "--backend",        "cpu",   "--json",
                       "--set",      "precision=single", "--set", "sensitivities=sigma",
                       "--set",      "time.steps=8"};
  const auto outcome = [&](Words words, const Words& variables) {
    if (words[0] != "merge") words.insert(words.begin() + 1, settings.begin(), settings.end());
    words.push_back(with_audit);
    const Outcome ended = run_cli(folder, words, variables);
    EXPECT_EQ(ended.status, 0) << ended.err;
    return ended.out;
  };
  outcome({"compile", "--for", "run"}, cache);
  const auto results = [&](const Words& words) {
    const std::string all = outcome(words, {cache[0], "STICTION_CXX=no-such-compiler"});
    return json_at(all, "/results") + json_at(all, "/diagnostics");
  };
  const std::string whole = results({"run", "--threads", "1"});
  EXPECT_TRUE(mentions(whole, {"biased", "difference"}));
  EXPECT_EQ(results({"run", "--threads", "3"}), whole);
  results({"run", "--paths", "700", "--checkpoint", "work"});
  EXPECT_EQ(results({"run", "--checkpoint", "work"}), whole);
  EXPECT_EQ(results({"run", "--checkpoint", "work"}), whole);
  EXPECT_TRUE(mentions(results({"run", "--shard", "0/2", "-o", "0.json"}), {"unchecked"}));
  results({"run", "--shard", "1/2", "-o", "1.json"});
  EXPECT_EQ(results({"merge", "0.json", "1.json", "--json"}), whole);
}

}  // namespace
}  // namespace stiction::test
