// Real MPI ranks on this machine.
#include <csignal>
#include <filesystem>

#include "host/runtime/link.hpp"
#include "runtime/common.hpp"
#include "runtime/mpirun.hpp"

namespace stiction::test {
namespace {

namespace fs = std::filesystem;

class Mpi : public ClusterTest {
 protected:
  void SetUp() override {
    if (!has_open_mpi()) GTEST_SKIP() << "Open MPI's mpirun is not on PATH";
    if (!runtime::has_mpi()) GTEST_SKIP() << "the build has no MPI";
  }

  // Each rank first runs `script`, in which $rank is its number. Open MPI leaks, and unloads the
  // plugins by whose names a sanitizer could be told to overlook that.
  [[nodiscard]] Words launcher(int ranks, const std::string& script = ":") const {
    return with(with(as_ordinary_user(folder.path(), program_file()), mpirun(ranks)),
                {"sh", "-c",
                 "export LSAN_OPTIONS=detect_leaks=0; rank=$OMPI_COMM_WORLD_RANK; " + script +
                     "; exec ./stiction \"$@\"",
                 "sh"});
  }

  [[nodiscard]] Outcome on(int ranks, const Words& arguments,
                           const std::string& script = ":") const {
    return Program(folder, arguments, {}, launcher(ranks, script)).wait();
  }

  const std::string file = folder / "work";
  const Words saving = with(run_words, {"--checkpoint", "work", "--checkpoint-every", "20ms"});
};

TEST_F(Mpi, TwoAndThreeRanksCompileOnceAndWriteTheResultOfOneProcess) {
  folder.write("compiler",
               "#!/bin/sh\n[ \"$1\" = --version ] || echo once >>log\nexec c++ \"$@\"\n");
  fs::permissions(folder / "compiler", fs::perms::all);
  const std::string logged = "export STICTION_CXX=./compiler";
  // The quantiles' bins make a report of several megabytes, which MPI carries in pieces.
  const std::string sweep = R"({"from": 0.5, "to": 1.5, "count": 8})";
  const Words words =
      with(run_words, {"--json", "--paths", "15000", "--set", "sweep.sigma=" + sweep});
  const std::string expected =
      results_in(run_study(cluster_study, {{"paths", "15000"}, {"sweep.sigma", sweep}}));
  for (const int ranks : {3, 2}) {
    const Outcome outcome = on(ranks, words, logged);
    ASSERT_TRUE(ended(outcome, 0));
    EXPECT_TRUE(same_results(expected, results_in(outcome.out)));
    EXPECT_EQ(json_at(outcome.out, "/execution/ranks"), std::to_string(ranks));
  }
  EXPECT_EQ(folder.read("log"), "once\n");
}

TEST_F(Mpi, AKilledRankEndsTheJobAndItsCheckpointResumesOnOtherRanks) {
  const Settings settings{{"time.steps", "6000"}};
  const Words words = with(saving, {"--set", "time.steps=6000", "--json"});
  EXPECT_TRUE(ended(on(2, with(words, {"--max-time", "1ms"})), 75, {"resumes from work"}));

  // With so many paths it cannot end by itself. It works on a copy, which then has those paths.
  fs::copy_file(file, folder / "many");
  fs::permissions(folder / "many", fs::perms::all);
  const Words many = with(run_words, {"--set", "time.steps=6000", "--paths", "1e9", "--checkpoint",
                                      "many", "--checkpoint-every", "20ms", "--max-time"});
  Program job(folder, with(many, {"60s"}), {}, launcher(3, "echo $$ >pid$rank"));
  job.await_change(folder / "many", folder.read("work"));
  ::kill(std::stoi(folder.read("pid1")), SIGKILL);
  EXPECT_TRUE(ended(job.wait(), 128 + SIGKILL, {"rank 1"}));
  EXPECT_TRUE(ended(run_cli(folder, with(many, {"1ms"})), 75));

  const Outcome outcome = on(3, words);
  ASSERT_TRUE(ended(outcome, 0));
  EXPECT_GT(std::stod(json_at(outcome.out, "/execution/resumed")), 0);
  EXPECT_TRUE(
      same_results(results_in(run_study(cluster_study, settings)), results_in(outcome.out)));
}

TEST_F(Mpi, AnErrorOnAnyRankEndsTheJobWithOneMessage) {
  EXPECT_TRUE(ended(on(3, run_words, "[ $rank != 2 ] || export STICTION_SIMD=none"), 1,
                    {"stiction: rank 2 on ", "STICTION_SIMD"}));
  const Outcome outcome = on(3, with(run_words, {"--set", "time.steps=0"}));
  EXPECT_TRUE(ended(outcome, 2, {"time.steps"}));
  EXPECT_EQ(outcome.err.find("stiction: "), outcome.err.rfind("stiction: "));
}

TEST(WithoutLauncher, TheProgramDoesNotLoadMpi) {
  const Folder folder;
  folder.write("study.json", cluster_study);
  const Outcome outcome = run_cli(folder, {"run", "study.json"}, {"LD_DEBUG=files"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_TRUE(mentions(outcome.err, {"libc.so"}));
  EXPECT_FALSE(mentions(outcome.err, {"libmpi"}));
}

}  // namespace
}  // namespace stiction::test
