// Batches on a GPU: beside a large stack, in short launches, and several at once.
#include <cuda_runtime_api.h>

#include <condition_variable>
#include <set>
#include <thread>

#include "gpu/emulated/common.hpp"
#include "runtime/common.hpp"

namespace stiction::test {
namespace {

// On so many levels its paths fit no registers.
constexpr std::string_view deep_study = R"({
  "model": {"equations": ["dx[i] = -i*x[i]*dt + dW for i in 1..40"]},
  "time": {"end": 0.01, "steps": 1}, "paths": 1024, "observe": {"first": "x1"},
  "converge": {"levels": 3}
})";

class LargeStack : public ClusterTest {
 protected:
  LargeStack() { folder.write("study.json", deep_study); }

  EmulatedOutcome on(const std::string& gpus, const Words& more) const {
    return run_emulated(folder, with({"converge", "study.json", "--json"}, more),
                        {"STICTION_EMULATOR_GPUS=" + gpus});
  }

  const Words on_cuda{"--backend", "cuda"};
};

TEST_F(LargeStack, LeavesBatchesTheRestOfTheMemory) {
  const std::uint64_t mebibyte = 1U << 20U;
  const std::uint64_t peak = on("name=Large", on_cuda).counts["peak_bytes"];
  ASSERT_GT(peak, 100 * mebibyte);
  // Now the one batch of that run, of over 2 MiB, no longer fits.
  const Outcome outcome = on("memory_mb=" + std::to_string(peak / mebibyte), on_cuda);
  ASSERT_TRUE(ended(outcome, 0));
  EXPECT_TRUE(same_results(results_in(converge_study(deep_study)), results_in(outcome.out)));
}

TEST_F(LargeStack, ThatDoesNotFitIsRefusedOrRunsElsewhere) {
  EXPECT_TRUE(ended(on("memory_mb=64", on_cuda), 1, {"local memory", "270336", "--backend cpu"}));
  EXPECT_TRUE(ended(on("memory_mb=64;name=Large", on_cuda), 0, {"GPU 0", "local memory"}));
  EXPECT_TRUE(ended(on("memory_mb=64", {"--threads", "1", "--paths", "1e9", "--checkpoint", "work",
                                        "--max-time", "1ms"}),
                    75, {"the CPU is used", "local memory"}));
}

// On a card this slow a few levels are what sixteen are on a real one.
TEST(ShortLaunches, TakeFewerPathsWhereACoarsestStepIsLong) {
  const Folder folder;
  folder.write("study.json", example("coulomb-oscillator"));
  const Settings settings{{"paths", "1024"}, {"time.steps", "1"}, {"converge.levels", "6"}};
  Words words{"converge", "study.json", "--json", "--backend", "cuda"};
  for (const auto& [key, value] : settings) words.insert(words.end(), {"--set", key + "=" + value});
  const std::string expected = results_in(converge_study(example("coulomb-oscillator"), settings));
  // One launch of no paths comes first, to reserve the stacks.
  for (const auto& [gpu, launches] :
       {std::pair("name=Fast", 2U), {"multiprocessors=1,double_ratio=1000000", 5U}}) {
    EmulatedOutcome outcome =
        run_emulated(folder, words, {std::string("STICTION_EMULATOR_GPUS=") + gpu});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_TRUE(same_results(expected, results_in(outcome.out)));
    EXPECT_EQ(outcome.counts["kernel.stiction_advance.launches"], launches) << gpu;
  }
}

class RecordSuite : public EmulatedTest {};

TEST_F(RecordSuite, HasAllItsBatchesOnOneGpuAtOnce) {
  constexpr std::size_t records = 6;
  const Folder folder;
  std::string names;
  for (std::size_t i = 0; i < records; ++i) {
    const std::string name = std::to_string(i) + ".csv";
    folder.write(name, "t,a\n0,0\n0.5," + std::to_string(i + 1) + "\n1,-1\n");
    names += (i == 0 ? "\"" : ", \"") + name + '"';
  }
  folder.write("study.json", R"json({
    "model": {"parameters": {"k": 1},
              "equations": ["dx = v*dt", "dv = -(k*x + ground)*dt + 0.1*dW"]},
    "time": {"end": 1, "steps": 20}, "paths": 30, "sweep": {"k": [1, 2, 3]},
    "observe": {"peak": {"max": "abs(x)", "quantiles": [0.5]}}})json");
  Study study = Study::from_file(folder / "study.json");
  study.set("model.inputs.ground.file", "[" + names + "]");

  // The launch that reserves the stacks comes first. Each later one waits for all the others.
  std::mutex mutex;
  std::condition_variable arrival;
  bool has_reserved = false;
  std::set<std::thread::id> launching;
  emulator::Settings machine = two_gpus();
  machine.gpus[1].is_busy = true;
  machine.before_launch = [&](int /*gpu*/, const std::string& kernel) {
    std::unique_lock lock(mutex);
    if (kernel != "stiction_advance" || !std::exchange(has_reserved, true)) return false;
    launching.insert(std::this_thread::get_id());
    arrival.notify_all();
    return !arrival.wait_for(lock, std::chrono::seconds(30),
                             [&] { return launching.size() == records; });
  };
  emulator::reset(machine);
  const Result result = run(study, {.backend = Backend::Cuda, .audit = false});
  EXPECT_EQ(launching.size(), records);
  EXPECT_EQ(result.number("/execution/threads"), 1);
  EXPECT_TRUE(same_results(results_in(run(study, {.backend = Backend::Cpu, .audit = false})),
                           results_in(result)));
  // Work in the legacy default stream would make every other stream wait. This is the only call.
  cudaStreamSynchronize(cudaStreamLegacy);
  EXPECT_EQ(emulator::counts()["legacy_stream_calls"], 1U);
}

}  // namespace
}  // namespace stiction::test
