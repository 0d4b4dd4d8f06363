// Runs that are stopped, killed or starved of disk, as a batch system would do it.
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <random>

#include "runtime/common.hpp"

namespace stiction::test {
namespace {

class Stopping : public ClusterTest {
 protected:
  const std::string file = folder / "work";
  const Words saving =
      with(run_words, {"--checkpoint", "work", "--checkpoint-every", "5ms", "-o", "out.json"});
  const Words endless = with(saving, {"--set", "time.steps=1e10", "--threads", "1"});
};

// On a machine so fast that the run ends first, the paths are raised.
TEST_F(Stopping, TwentySigkillsAtRandomMomentsLeaveTheSameBits) {
  std::mt19937 random(8);
  int paths = 3000;
  const auto words = [&](int threads) {
    return with(saving, {"--set", "time.steps=20000", "--paths", std::to_string(paths), "--threads",
                         std::to_string(threads)});
  };
  std::size_t paused = 0;
  for (int kills = 0; kills < 20;) {
    const std::string before = std::filesystem::exists(file) ? folder.read("work") : "";
    Program program(folder, words(1 + kills % 2));
    if (kills % 4 != 3) program.await_change(file, before);
    ::usleep(static_cast<useconds_t>(random() % 40'000));
    ::kill(program.id(), SIGKILL);
    const Outcome outcome = program.wait();
    ASSERT_TRUE(outcome.status == -SIGKILL || outcome.status == 0) << outcome.err;
    if (outcome.status == 0) paths += paths / 4;
    kills += outcome.status == 0 ? 0 : 1;
    paused += paused_leaves(file);
  }
  EXPECT_GT(paused, 0U);
  ASSERT_TRUE(ended(run_cli(folder, words(3)), 0));
  EXPECT_GT(std::stod(json_at(folder.read("out.json"), "/execution/resumed")), 0);
  const Result whole =
      run_study(cluster_study, {{"time.steps", "20000"}, {"paths", std::to_string(paths)}});
  EXPECT_TRUE(same_results(results_in(whole), results_in(folder.read("out.json"))));
}

TEST_F(Stopping, ASignalSavesThePathsWhereTheyAre) {
  folder.write("out.json", "earlier");
  for (const auto& [signal, status] : {std::pair(SIGTERM, 75), {SIGUSR1, 75}, {SIGINT, 130}}) {
    std::filesystem::remove(file);
    Program program(folder, endless);
    program.await_change(file);
    ::kill(program.id(), signal);
    EXPECT_TRUE(ended(program.wait(), status, {"stopped with 0% done", "resumes from work"}));
    EXPECT_GT(paused_leaves(file), 0U);
    EXPECT_EQ(folder.read("out.json"), "earlier");
    EXPECT_EQ(folder.names(), (Words{"out.json", "study.json", "work"}));
  }
}

TEST_F(Stopping, MaxTimeGivesSeventyFiveAndEachRunGetsFurther) {
  // Saving these paths would never end, and so must wait until the run has.
  const Words words = with(run_words, {"--set", "time.steps=1e10", "--checkpoint", "work",
                                       "--save-paths", "1", "paths.csv"});
  std::string before;
  for (const char* time : {"50ms", "0:0:0.05", "0m0.05s"}) {
    EXPECT_TRUE(
        ended(run_cli(folder, with(words, {"--max-time", time})), 75, {"resumes from work"}));
    EXPECT_NE(std::exchange(before, folder.read("work")), folder.read("work"));
  }
  EXPECT_TRUE(ended(run_cli(folder, with(saving, {"--max-time", "23h"})), 2, {"another study"}));
}

// A limit on the size of files stands in for a full disk: the write fails half-way.
TEST_F(Stopping, AFullDiskIsReportedAndLeavesTheLastCheckpointAndResult) {
  folder.write("out.json", "earlier");
  Program program(folder, endless);
  program.await_change(file);
  const rlimit limit{2000, 2000};
  ASSERT_EQ(::prlimit(program.id(), RLIMIT_FSIZE, &limit, nullptr), 0);
  EXPECT_TRUE(ended(program.wait(), 1, {"work: cannot write", "unchanged"}));
  EXPECT_EQ(folder.read("out.json"), "earlier");
  EXPECT_EQ(folder.names(), (Words{"out.json", "study.json", "work"}));
  EXPECT_GT(paused_leaves(file), 0U);
  EXPECT_TRUE(ended(run_cli(folder, with(endless, {"--max-time", "1ms"})), 75));
}

TEST_F(Stopping, BadOptionsAreRefusedBeforeAnyWork) {
  const auto rejects = [&](const Words& more, const Words& words) {
    return ended(run_cli(folder, with(run_words, more)), 2, words);
  };
  EXPECT_TRUE(rejects({"--max-time", "1h"}, {"--max-time", "--checkpoint FILE"}));
  for (const char* time : {"soon", "0", "1:30", "1h30", "2 weeks", "nan", "1e12"}) {
    EXPECT_TRUE(rejects({"--checkpoint", "work", "--max-time", time}, {time, "23h"}));
  }
  EXPECT_TRUE(rejects({"--checkpoint", ""}, {"--checkpoint", "empty"}));
  EXPECT_TRUE(rejects({"--checkpoint", "no/work"}, {"no/work", "cannot write"}));
  EXPECT_TRUE(rejects({"--checkpoint", "study.json"}, {"not a checkpoint"}));
  EXPECT_TRUE(rejects({"--checkpoint", "a.json", "-o", "./a.json"}, {"same file"}));
  EXPECT_EQ(folder.names(), Words{"study.json"});
  EXPECT_EQ(folder.read("study.json"), cluster_study);
}

}  // namespace
}  // namespace stiction::test
