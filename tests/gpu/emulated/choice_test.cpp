// Which backend and which GPUs a run takes, and what it says about those that it cannot use.
#include <filesystem>

#include "gpu/emulated/common.hpp"
#include "host/runtime/backend_selector.hpp"
#include "host/runtime/link.hpp"
#include "runtime/common.hpp"
#include "runtime/mpirun.hpp"
#include "runtime/thread_ranks.hpp"
#include "support/engines.hpp"

namespace stiction::test {
namespace {

const std::string model_launches = "kernel.stiction_advance.launches";

class Choice : public ClusterTest {
 protected:
  EmulatedOutcome small(const std::string& backend, const Words& variables) const {
    return run_emulated(folder, with(small_words, {"--backend", backend}), variables);
  }

  // Hours of work for one core, stopped after its first span.
  EmulatedOutcome large(const Words& variables, const Words& more = {}) const {
    std::filesystem::remove(folder / "work");
    return run_emulated(folder,
                        with({"run", "study.json", "--threads", "1", "--set", "paths=1e4", "--set",
                              "time.steps=1e8", "--checkpoint", "work", "--max-time", "1ms"},
                             more),
                        variables);
  }

  Verdict gave_the_result(const Outcome& outcome, const std::string& backend) const {
    if (outcome.status != 0) return ::testing::AssertionFailure() << outcome.err;
    if (json_at(outcome.out, "/execution/backend") != '"' + backend + '"') {
      return ::testing::AssertionFailure() << json_at(outcome.out, "/execution");
    }
    return same_results(results_in(run_study(cluster_study, small_settings)),
                        results_in(outcome.out));
  }

  const Settings small_settings{{"paths", "600"}, {"time.steps", "20"}, {"time.end", "0.2"}};
  const Words small_words{"run",   "study.json",    "--json", "--paths",     "600",
                          "--set", "time.steps=20", "--set",  "time.end=0.2"};
};

TEST_F(Choice, OfAutoIsTheCpuForLittleWorkOrFewPathsAndOtherwiseTheGpu) {
  EmulatedOutcome outcome = small("auto", {});
  EXPECT_TRUE(gave_the_result(outcome, "cpu"));
  EXPECT_EQ(outcome.err, "");
  EXPECT_EQ(outcome.counts["calls"], 0U);

  for (const auto& [more, takes_gpu] :
       {std::pair(Words{}, true),
        {{"--set", "sweep.sigma=[1]", "--set", "paths=4"}, false},
        {{"--set", "time.steps=1e4", "--shard", "0/100", "-o", "part.json"}, false}}) {
    outcome = large({}, more);
    EXPECT_TRUE(outcome.status == 75 || outcome.status == 0) << outcome.err;
    EXPECT_EQ(outcome.counts[model_launches] > 0, takes_gpu) << more.size();
  }
}

TEST_F(Choice, OfAutoIsTheGpuWhereThereIsNoCompiler) {
  const Outcome outcome =
      small("auto", {"STICTION_CXX=absent", "STICTION_CACHE=" + folder / "cache"});
  EXPECT_TRUE(gave_the_result(outcome, "cuda"));
}

TEST_F(Choice, WarnsOfAnOldDriverAndNotOfAnAbsentOne) {
  const Words old{"STICTION_EMULATOR_DRIVER=11080"};
  const Outcome outcome = small("auto", old);
  EXPECT_TRUE(gave_the_result(outcome, "cpu"));
  EXPECT_TRUE(mentions(json_at(outcome.out, "/warnings"), {"too old", "11.8", "Update"}));
  EXPECT_TRUE(ended(small("cuda", old), 1, {"too old", "11.8", "Update"}));
  EXPECT_EQ(small("cpu", old).err, "");
  for (const char* absent : {"STICTION_EMULATOR_DRIVER=0", "STICTION_EMULATOR_GPUS="}) {
    const Outcome silent = small("auto", {absent});
    EXPECT_TRUE(gave_the_result(silent, "cpu"));
    EXPECT_EQ(silent.err, "") << absent;
  }
}

TEST_F(Choice, LeavesOutAGpuThatIsBusyOrFullAndWarns) {
  for (const auto& [first, cause] : {std::pair("busy", "busy"),

                                     {"memory_mb=20", "MiB free"},
                                     {"architecture=61", "no kernel image"}}) {
    EmulatedOutcome outcome =
        small("cuda", {std::string("STICTION_EMULATOR_GPUS=") + first + ";name=Sound"});
    ASSERT_TRUE(gave_the_result(outcome, "cuda")) << first;
    EXPECT_TRUE(mentions(outcome.err, {"warning: GPU 0", cause, "other GPUs"}));
    EXPECT_EQ(json_at(outcome.out, "/execution/device"), "\"Sound\"");
  }
}

TEST_F(Choice, FallsToTheCpuWhereEveryGpuIsBusy) {
  const Words busy{"STICTION_EMULATOR_GPUS=busy;busy"};
  EXPECT_TRUE(ended(large(busy), 75, {"warning: the CPU is used", "busy"}));
  EXPECT_TRUE(ended(small("cuda", busy), 1, {"busy", "--backend cpu"}));
  EXPECT_TRUE(ended(run_emulated(folder, {"compile", "study.json", "--for", "run"}, busy), 0,
                    {"the CPU is the target", "busy"}));
}

// The first two see the same GPUs in different orders, and the third's only GPU is its number 0.
TEST_F(Choice, OfRanksDividesTheGpusWhateverTheirNumbers) {
  if (!has_open_mpi() || !runtime::has_mpi()) GTEST_SKIP() << "there is no Open MPI";
  const std::string script =
      "rank=$OMPI_COMM_WORLD_RANK; export STICTION_EMULATOR_REPORT=counts$rank "
      "LSAN_OPTIONS=detect_leaks=0 CUDA_VISIBLE_DEVICES=$(echo 0,1,2 2,1,0 1 | cut -d' ' "
      "-f$((rank + 1))); exec ./stiction \"$@\"";
  const Words launcher =
      with(with(as_ordinary_user(folder.path(), emulated_program_file()), mpirun(3)),
           {"sh", "-c", script, "sh"});
  EXPECT_TRUE(gave_the_result(Program(folder, with(small_words, {"--backend", "cuda"}),
                                      {"STICTION_EMULATOR_GPUS=name=A;name=B;name=C"}, launcher)
                                  .wait(),
                              "cuda"));
  for (const auto& [rank, gpu] : {std::pair("0", "gpu0"), {"1", "gpu2"}, {"2", "gpu1"}}) {
    emulator::Counts counts = read_report(folder / (std::string("counts") + rank));
    EXPECT_GT(counts["calls"], 0U);
    EXPECT_EQ(counts[std::string(gpu) + ".calls"], counts["calls"]) << "rank " << rank;
  }
}

class ChoiceInProcess : public EmulatedTest {};

TEST_F(ChoiceInProcess, OfARankWhoseGpuIsBusyIsItsCoresUnlessAllAreBusy) {
  const Settings settings{{"paths", "600"}, {"time.steps", "20"}};
  std::string results;
  std::string warned;
  const auto work = [&](Ranks& ranks) {
    const Result result = run(make_study(cluster_study, settings),
                              {.backend = Backend::Cuda,
                               .on_warning = [&](const std::string& warning) { warned = warning; },
                               .ranks = &ranks,
                               .audit = false});
    if (ranks.leads()) results = results_in(result);
  };
  emulator::Settings machine = two_gpus();
  machine.gpus[1].is_busy = true;
  emulator::reset(machine);
  ThreadRanks(2).run(work);
  EXPECT_TRUE(same_results(results_in(run_study(cluster_study, settings)), results));
  EXPECT_TRUE(mentions(warned, {"rank 1: the CPU is used", "busy"}));

  machine.gpus[0].is_busy = true;
  emulator::reset(machine);
  EXPECT_THROW(ThreadRanks(2).run(work), MachineError);
}

// With GPUs that start in no time, a late round is the first that is worth moving for. By then a
// path has failed, and is explained on the backend that did not run it.
TEST_F(ChoiceInProcess, OfAnEstimateMovesToTheGpusWhenARoundIsLarge) {
  const Study study = Study::from_json(R"({
    "model": {"equations": ["dx = 0.01*sqrt(2.5 - x)*dt + dW"]},
    "time": {"end": 1, "steps": 4}, "estimate": {"tolerance": 0.0015}})");
  const Diagnostics diagnostics;
  jit::Cache cache(diagnostics);
  runtime::BackendSelector selector({.threads = 1, .gpu_start_seconds = 0}, diagnostics);
  Words backends;
  const runtime::Engine engine(selector, cache, {.on_progress = [&](double /*fraction*/) {
                                 backends.push_back(selector.current().name());
                               }});
  const Result moved = perform_on(engine, Command::Estimate, study, diagnostics);
  EXPECT_EQ(backends.front(), "cpu");
  EXPECT_EQ(backends.back(), "cuda");

  const Result expected = estimate(study, {.backend = Backend::Cpu});
  EXPECT_TRUE(same_results(results_in(expected), results_in(moved)));
  EXPECT_GT(expected.failed_paths(), 0U);
  EXPECT_EQ(moved.warnings(), expected.warnings());
}

}  // namespace
}  // namespace stiction::test
