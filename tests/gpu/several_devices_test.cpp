// Several GPUs in one process, and checkpoints on GPUs, through the host loop.
#include <chrono>
#include <filesystem>
#include <mutex>
#include <set>
#include <thread>

#include "cluster/common.hpp"
#include "cluster/thread_ranks.hpp"
#include "gpu/host_loop.hpp"

namespace stiction::test {
namespace {

constexpr std::size_t memory = std::size_t{1} << 26U;

class SeveralDevices : public ClusterTest {
 protected:
  [[nodiscard]] std::string resumed_on_cpu() const {
    return results_in(run(make_study(cluster_study),
                          {.backend = Backend::Cpu, .threads = 3, .checkpoint = file}));
  }

  const std::string file = folder / "work";
  const std::string expected = results_in(run_study(cluster_study));
};

TEST_F(SeveralDevices, TwoShareTheWorkAndGiveTheBitsOfTheCpu) {
  std::mutex mutex;
  std::set<std::thread::id> workers;
  const auto meet = [&] {
    // The first to arrive waits, so that it cannot do all the work alone.
    for (int tries = 0; tries < 5000; ++tries) {
      {
        const std::scoped_lock lock(mutex);
        workers.insert(std::this_thread::get_id());
        if (workers.size() == 2) return;
      }
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    throw MachineError("the second GPU got no work");
  };
  const HostLoopGpu gpus(memory, meet, 2);
  EXPECT_TRUE(same_results(expected, results_on(gpus, {})));
  EXPECT_EQ(gpus.bytes_in_use(), 0U);
}

TEST_F(SeveralDevices, PausedPathsMoveBetweenCpuAndGpus) {
  const HostLoopGpu gpus(
      memory, [] {}, 2);
  const auto now = std::chrono::steady_clock::now();
  for (int life = 0; life < 2; ++life) {
    ensemble::Checkpoint checkpoint = checkpoint_at(file);
    EXPECT_THROW(results_on(gpus, {.longest_span = 20, .checkpoint = &checkpoint, .deadline = now}),
                 Stopped);
    EXPECT_GT(paused_leaves(file), 0U);
    EXPECT_THROW(run(make_study(cluster_study),
                     {.backend = Backend::Cpu, .threads = 1, .checkpoint = file, .deadline = now}),
                 Stopped);
  }
  ensemble::Checkpoint checkpoint = checkpoint_at(file);
  EXPECT_TRUE(same_results(expected, results_on(gpus, {.checkpoint = &checkpoint})));
  EXPECT_TRUE(same_results(expected, resumed_on_cpu()));
}

// It fails at its first call after a checkpoint is written, alone and as another rank's GPU.
TEST_F(SeveralDevices, AnErrorInMidRunIsReportedAndLeavesTheLastCheckpoint) {
  const auto dawdle = [] { std::this_thread::sleep_for(std::chrono::milliseconds(2)); };
  const auto fail = [&] {
    dawdle();
    if (std::filesystem::exists(file)) throw MachineError("the GPU fell off the bus");
  };
  for (const std::size_t count : {1U, 2U}) {
    std::filesystem::remove(file);
    const HostLoopGpu sound(memory, dawdle);
    const HostLoopGpu failing(memory, fail, 2);
    std::string message;
    try {
      ThreadRanks(count).run([&](Ranks& ranks) {
        ensemble::Checkpoint checkpoint = checkpoint_at(file);
        results_on(ranks.rank() + 1 == count ? failing : sound, {.longest_span = 4,
                                                                 .ranks = &ranks,
                                                                 .checkpoint = &checkpoint,
                                                                 .checkpoint_seconds = 0.03});
      });
    } catch (const MachineError& error) {
      message = error.what();
    }
    EXPECT_TRUE(mentions(message, {"fell off the bus", count == 1 ? "" : "rank 1"}));
    EXPECT_EQ(failing.bytes_in_use(), 0U);
    EXPECT_GT(paused_leaves(file), 0U);
    EXPECT_TRUE(same_results(expected, resumed_on_cpu()));
  }
}

}  // namespace
}  // namespace stiction::test
