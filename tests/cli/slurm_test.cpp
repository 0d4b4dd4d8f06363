// Tasks as srun starts them without MPI, and two runs that are given one checkpoint.
#include <csignal>
#include <filesystem>

#include "runtime/common.hpp"

namespace stiction::test {
namespace {

namespace fs = std::filesystem;

class SlurmTasks : public ClusterTest {
 protected:
  // As one of four tasks, whose process runs `script`.
  [[nodiscard]] Outcome task(const std::string& script, const Words& more = {},
                             const std::string& shell = "sh") const {
    return Program(folder, with(with(run_words, {"-o", "out.json"}), more),
                   {"SLURM_STEP_NUM_TASKS=4", "SLURM_NTASKS=4", "SLURM_PROCID=1"},
                   {shell, "-c", "export SLURM_TASK_PID=$$; " + script, "sh", program_file()})
        .wait();
  }
};

TEST_F(SlurmTasks, AreRefusedWithoutMpiBeforeAnythingIsWritten) {
  EXPECT_TRUE(ended(task("exec \"$@\"", {"--checkpoint", "work"}), 2,
                    {"4 tasks", "--mpi=pmix", "--shard", "STICTION_MPI=0"}));
  EXPECT_EQ(folder.names(), Words{"study.json"});
}

TEST_F(SlurmTasks, ThatAreIndependentOrAloneRunInSilence) {
  for (const char* script :
       {"exec \"$@\" --shard $SLURM_PROCID/4", "STICTION_MPI=0 exec \"$@\"",
        "SLURM_STEP_NUM_TASKS=1 exec \"$@\"", "unset SLURM_STEP_NUM_TASKS; exec \"$@\""}) {
    const Outcome outcome = task(script);
    EXPECT_EQ(outcome.status, 0) << script;
    EXPECT_EQ(outcome.err, "") << script;
    EXPECT_TRUE(fs::remove(folder / "out.json")) << script;
  }
}

TEST_F(SlurmTasks, ThatAreScriptsAreOnlyWarned) {
  EXPECT_TRUE(ended(task("\"$@\" --seed $SLURM_PROCID; exit $?"), 0, {"warning", "--mpi=pmix"}));
  EXPECT_EQ(json_at(folder.read("out.json"), "/study/seed"), "1");
  EXPECT_TRUE(ended(task("\"$@\" --seed $SLURM_PROCID", {}, "bash"), 0, {"warning"}));
}

class OneCheckpoint : public ClusterTest {
 protected:
  [[nodiscard]] Words endless(const std::string& name, const std::string& time) const {
    return with(run_words, {"--set", "time.steps=1e10", "--threads", "1", "--checkpoint", name,
                            "--checkpoint-every", "5ms", "--max-time", time});
  }
};

TEST_F(OneCheckpoint, IsRefusedToASecondRunUntilTheFirstIsDead) {
  Program first(folder, endless("work", "5m"));
  first.await_change(folder / "work");
  fs::create_symlink("work", folder / "link");
  EXPECT_TRUE(ended(run_cli(folder, endless("link", "1ms")), 2,
                    {"link: another run", "process " + std::to_string(first.id())}));
  ASSERT_FALSE(first.has_ended());

  ::kill(first.id(), SIGKILL);
  first.wait();
  ASSERT_TRUE(fs::exists(folder / ".work.lock"));
  EXPECT_TRUE(ended(run_cli(folder, endless("work", "1ms")), 75));
  EXPECT_FALSE(fs::exists(folder / ".work.lock"));
}

// Another machine signs the lock file, as it can where locks do not reach between machines.
TEST_F(OneCheckpoint, IsGivenUpToARunThatTheLockDidNotStop) {
  Program first(folder, endless("work", "5m"));
  first.await_change(folder / "work");
  const std::string signature = "process 7 on elsewhere\n0\n";
  folder.write(".work.lock", signature);
  EXPECT_TRUE(ended(first.wait(), 2, {"work: another run", "process 7 on elsewhere"}));
  EXPECT_EQ(folder.read(".work.lock"), signature);
  EXPECT_EQ(folder.names(), (Words{".work.lock", "study.json", "work"}));
  EXPECT_GT(paused_leaves(folder / "work"), 0U);
}

}  // namespace
}  // namespace stiction::test
