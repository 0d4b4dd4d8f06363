// Several GPUs in one process, and checkpoints on GPUs.
#include <atomic>
#include <chrono>
#include <filesystem>
#include <mutex>
#include <set>
#include <thread>

#include "gpu/emulated/common.hpp"
#include "host/backend/gpu.hpp"
#include "host/runtime/backend_selector.hpp"
#include "runtime/common.hpp"
#include "runtime/thread_ranks.hpp"

namespace stiction::test {
namespace {

// `before_launch` hears of the model's kernel alone.
void reset_gpus(const std::function<bool(int gpu)>& before_launch) {
  emulator::Settings settings = two_gpus();
  settings.before_launch = [=](int gpu, const std::string& kernel) {
    return kernel == "stiction_advance" && before_launch(gpu);
  };
  emulator::reset(settings);
}

class SeveralDevices : public ClusterTest {
 protected:
  [[nodiscard]] std::string resumed_on_cpu() const {
    return results_in(
        run(make_study(cluster_study),
            {.backend = Backend::Cpu, .threads = 3, .checkpoint = file, .audit = false}));
  }

  const std::string file = folder / "work";
  const std::string expected = results_in(run_study(cluster_study));
};

TEST_F(SeveralDevices, TwoShareTheWorkAndGiveTheBitsOfTheCpu) {
  std::mutex mutex;
  std::set<int> working;
  std::atomic<int> launches = 0;
  reset_gpus([&](int gpu) {
    if (++launches <= 2) return false;  // these reserve the stacks
    // The first to arrive waits, so that it cannot do all the work alone.
    for (int tries = 0; tries < 5000; ++tries) {
      {
        const std::scoped_lock lock(mutex);
        working.insert(gpu);
        if (working.size() == 2) return false;
      }
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    return true;
  });
  EXPECT_TRUE(same_results(expected, results_on(*backend::make_cuda_backend(), {})));
  emulator::Counts counts = emulator::counts();
  EXPECT_GT(counts["gpu0.bytes_to_host"], 0U);
  EXPECT_GT(counts["gpu1.bytes_to_host"], 0U);
  EXPECT_EQ(counts["bytes_in_use"], 0U);
}

TEST_F(SeveralDevices, PausedPathsMoveBetweenCpuAndGpus) {
  emulator::reset(two_gpus());
  const auto backend = backend::make_cuda_backend();
  const backend::Backend& gpus = *backend;
  const auto now = std::chrono::steady_clock::now();
  for (int life = 0; life < 2; ++life) {
    runtime::Checkpoint checkpoint = checkpoint_at(file);
    EXPECT_THROW(results_on(gpus, {.longest_span = 20, .checkpoint = &checkpoint, .deadline = now}),
                 Stopped);
    EXPECT_GT(paused_leaves(file), 0U);
    EXPECT_THROW(run(make_study(cluster_study),
                     {.backend = Backend::Cpu, .threads = 1, .checkpoint = file, .deadline = now}),
                 Stopped);
  }
  runtime::Checkpoint checkpoint = checkpoint_at(file);
  EXPECT_TRUE(same_results(expected, results_on(gpus, {.checkpoint = &checkpoint})));
  EXPECT_TRUE(same_results(expected, resumed_on_cpu()));
}

// It fails at its first launch after a checkpoint is written, alone and as another rank's GPU.
TEST_F(SeveralDevices, AnErrorInMidRunIsReportedAndLeavesTheLastCheckpoint) {
  for (const std::size_t count : {1U, 2U}) {
    std::filesystem::remove(file);
    reset_gpus([&](int gpu) {
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
      return gpu == 1 && std::filesystem::exists(file);
    });
    std::string message;
    try {
      ThreadRanks(count).run([&](Ranks& ranks) {
        runtime::Checkpoint checkpoint = checkpoint_at(file);
        const runtime::BackendSelector own({.wanted = Backend::Cuda, .ranks = &ranks}, {});
        results_on(own.current(), {.longest_span = 4,
                                   .ranks = &ranks,
                                   .checkpoint = &checkpoint,
                                   .checkpoint_seconds = 0.03});
      });
    } catch (const MachineError& error) {
      message = error.what();
    }
    EXPECT_TRUE(mentions(message, {"illegal memory access", count == 1 ? "" : "rank 1"}));
    EXPECT_EQ(emulator::counts()["bytes_in_use"], 0U);
    EXPECT_GT(paused_leaves(file), 0U);
    EXPECT_TRUE(same_results(expected, resumed_on_cpu()));
  }
}

}  // namespace
}  // namespace stiction::test
