// The program's commands, options and exit statuses.
#include "support/program.hpp"
#include "support/refusals.hpp"

namespace stiction::test {
namespace {

class Commands : public ::testing::Test {
 protected:
  Commands() { folder_.write("study.json", sound_study); }

  [[nodiscard]] Outcome stiction(const Words& arguments) const {
    return run_cli(folder_, arguments);
  }

  // It exits with 2, and writes only to standard error.
  [[nodiscard]] Verdict rejects(const Words& arguments, const Words& words) const {
    const Outcome outcome = stiction(arguments);
    if (outcome.status == 2 && outcome.out.empty()) return mentions(outcome.err, words);
    return ::testing::AssertionFailure() << outcome.status << ": " << outcome.out << outcome.err;
  }

  static bool has_gpu() { return !mentions(devices().json, {"no_gpu"}); }

 private:
  Folder folder_;
};

TEST_F(Commands, RunPrintsATableWithErrorBarsAndSaysWhereItRan) {
  const Outcome outcome =
      stiction({"run", "study.json", "--backend", "cpu", "--threads", "3", "--set", "steps=64"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_TRUE(
      mentions(outcome.out, {"mean ± stderr", "\nx ", "\nv ", "10000 paths on cpu", "3 threads"}));
  EXPECT_EQ(outcome.err, "");
}

TEST_F(Commands, ConvergePrintsItsLevelsAndFits) {
  const Outcome outcome = stiction({"converge", "study.json", "--paths", "300"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_TRUE(mentions(outcome.out, {"sup", "nodes", "final", "\n512 ", "order", "weak x", "±"}));
}

TEST_F(Commands, OptionsChangeTheStudyAsTheLibraryDoes) {
  const Outcome outcome = stiction({"run", "--set", "k=2*pi", "study.json", "--set",
                                    "time.step=0.3", "--set", "model.parameters.mass=5", "--paths",
                                    "1e3", "--seed", "18446744073709551615", "--json"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const Result expected = run_study(sound_study, {{"k", "2*pi"},
                                                  {"time.step", "0.3"},
                                                  {"mass", "5"},
                                                  {"paths", "1000"},
                                                  {"seed", "18446744073709551615"}});
  EXPECT_EQ(json_at(outcome.out, "/results"), json_at(expected.json(), "/results"));
  EXPECT_EQ(json_at(outcome.out, "/study/seed"), "18446744073709551615");
  EXPECT_EQ(json_at(outcome.out, "/study/model/parameters"), R"({"k":"2*pi","mass":5})");
  EXPECT_EQ(observed(expected, "x/series/t/7"), 2);
}

TEST_F(Commands, FailedPathsGiveThreeUnlessAllowed) {
  Words arguments{"run", "study.json", "--set", "k=1e200", "--json", "--quiet"};
  const Outcome strict = stiction(arguments);
  EXPECT_EQ(strict.status, 3);
  EXPECT_NE(json_at(strict.out, "/results/0/failed"), "0");
  EXPECT_TRUE(mentions(strict.err, {"warning", "paths failed"}));
  arguments.emplace_back("--allow-failed");
  const Outcome lenient = stiction(arguments);
  EXPECT_EQ(lenient.status, 0);
  EXPECT_EQ(lenient.err, strict.err);
}

TEST_F(Commands, ABadStudyGivesTwo) {
  for (const char* command : {"run", "converge", "check"}) {
    EXPECT_TRUE(rejects({command, "study.json", "--set", "model.equations.0=dx = v*dt + mas*dW"},
                        {"study.json: model.equations[0], column 13", "Did you mean \"mass\"?"}));
  }
  EXPECT_TRUE(rejects({"run", "absent.json"}, {"absent.json", "No such file"}));
  EXPECT_TRUE(rejects({"run", "."}, {"directory"}));
}

TEST_F(Commands, BadArgumentsGiveTwo) {
  EXPECT_TRUE(rejects({}, {"no command", "converge"}));
  EXPECT_TRUE(rejects({"rnu", "study.json"}, {"no command \"rnu\"", "run, converge", "--help"}));
  EXPECT_TRUE(rejects({"run", "coulomb-oscillator"}, {"stiction example coulomb-oscillator >"}));
  EXPECT_TRUE(rejects({"run"}, {"STUDY", "stiction run --help"}));
  EXPECT_TRUE(rejects({"run", "study.json", "--fast"}, {"--fast", "--help"}));
  EXPECT_TRUE(rejects({"run", "study.json", "--set", "k"}, {"--set", "KEY=VALUE"}));
  EXPECT_TRUE(rejects({"run", "study.json", "--paths", "0"}, {"paths", "whole number"}));
  EXPECT_TRUE(rejects({"run", "study.json", "--threads", "0"}, {"--threads", "whole number"}));
  EXPECT_TRUE(rejects({"run", "study.json", "--backend", "gpu"}, {"--backend", "cuda"}));
  EXPECT_TRUE(
      rejects({"run", "study.json", "--save-paths", "few", "p.csv"}, {"--save-paths", "few"}));
  EXPECT_TRUE(rejects({"run", "study.json", "--table", "levels"}, {"--table", "converge"}));
  EXPECT_TRUE(rejects({"run", "study.json", "--table", "histogram"}, {"no histogram", "bins"}));
  EXPECT_TRUE(rejects({"run", "study.json", "--table", "series", "--json"}, {"--table", "--json"}));
  EXPECT_TRUE(rejects({"converge", "study.json", "--table", "series"}, {"--table", "levels"}));
}

TEST_F(Commands, CudaWithoutAGpuIsAClearErrorAndAutoUsesTheCpu) {
  if (has_gpu()) GTEST_SKIP() << "there is a GPU";
  const Outcome outcome = stiction({"run", "study.json", "--backend", "cuda"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_TRUE(mentions(outcome.err, {"needs a GPU", "--backend cpu"}));
  EXPECT_EQ(json_at(stiction({"run", "study.json", "--json"}).out, "/execution/backend"),
            R"("cpu")");
}

TEST_F(Commands, CheckPrintsTheModelAsUnderstoodAndRunsNothing) {
  const Outcome outcome = stiction({"check", "study.json", "--paths", "1e12"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_TRUE(mentions(outcome.out, {"x, v", "mass = 2", "dx = v*dt", "floor: friction on v",
                                     "8 steps of 0.25", "The study is valid."}));
  EXPECT_EQ(json_at(stiction({"check", "study.json", "--json"}).out, "/understood/noises"),
            R"(["dW"])");
}

TEST_F(Commands, DevicesListsTheCpuAndSaysWhyThereIsNoGpu) {
  const Outcome outcome = stiction({"devices"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_TRUE(mentions(outcome.out, {"\ncpu ", has_gpu() ? "\ncuda " : "No GPU: "}));
  EXPECT_EQ(json_at(stiction({"devices", "--json"}).out, "/devices/0/backend"), R"("cpu")");
}

TEST_F(Commands, ExampleSuggestsTheNearestName) {
  EXPECT_TRUE(rejects({"example", "coulomb-oscilator"}, {"Did you mean \"coulomb-oscillator\"?"}));
}

TEST_F(Commands, HelpAndVersionGoToStandardOutput) {
  const Outcome help = stiction({"run", "--help"});
  EXPECT_EQ(help.status, 0);
  EXPECT_TRUE(mentions(help.out, {"--save-paths", "--set", "--backend"}));
  EXPECT_EQ(stiction({"--version"}).out, "stiction " + std::string(version()) + "\n");
}

TEST_F(Commands, LikelyMistakesGetTheRightWords) {
  const Folder own;
  own.write("a.json", example("dry-friction"));
  EXPECT_TRUE(
      mentions(run_cli(own, {"run", "a.json", "--steps", "9"}).err, {"\"--steps\"", "time.steps"}));
  EXPECT_TRUE(mentions(run_cli(own, {"run", "a.json", "-o", "a.png"}).err, {"stiction plot"}));
  EXPECT_TRUE(mentions(run_cli(own, {"run", "a.AT2"}).err, {"stiction spectrum"}));
  EXPECT_TRUE(mentions(run_cli(own, {"help", "run"}).out, {"stiction run", "--save-paths"}));
}

TEST_F(Commands, ASeedMayBePaddedWithZeros) {
  EXPECT_EQ(
      json_at(stiction({"check", "study.json", "--seed", "010", "--json"}).out, "/study/seed"),
      "10");
}

}  // namespace
}  // namespace stiction::test
