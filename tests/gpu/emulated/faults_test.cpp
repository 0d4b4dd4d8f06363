// Whichever call to a GPU fails, the run ends with a message, and with its memory freed.
#include <cuda_runtime_api.h>

#include "gpu/emulated/common.hpp"
#include "support/studies.hpp"

namespace stiction::test {
namespace {

// It sorts twice, for its full leaves and its short one. One step is one span, whatever the clock.
constexpr std::string_view faulting_study = R"json({
  "model": {"equations": ["dx = dW"]},
  "time": {"end": 1, "steps": 1, "outputs": 1},
  "paths": 520,
  "observe": {"x": {"value": "x", "quantiles": [0.5]}}
})json";

class DeviceFault : public ::testing::TestWithParam<cudaError_t> {};

TEST_P(DeviceFault, InEachCallInTurnEndsTheRunCleanly) {
  const Folder folder;
  folder.write("study.json", faulting_study);
  const Words words{"run", "study.json", "--backend", "cuda", "--json"};
  EmulatedOutcome sound = run_emulated(folder, words);
  ASSERT_EQ(sound.status, 0) << sound.err;
  ASSERT_GT(kernel_count(sound.counts, "Sort", "launches"), 0U);
  std::uint64_t survived = 0;
  for (std::uint64_t call = 1; call <= sound.counts["calls"]; ++call) {
    SCOPED_TRACE("call " + std::to_string(call));
    EmulatedOutcome outcome = run_emulated(folder, words,
                                           {"STICTION_EMULATOR_FAULT=nth=" + std::to_string(call) +
                                            ",error=" + std::to_string(GetParam())});
    ASSERT_EQ(outcome.counts["faults"], 1U) << outcome.status << ": " << outcome.err;
    EXPECT_EQ(outcome.counts["bytes_in_use"], 0U);
    EXPECT_EQ(outcome.counts["violations"], 0U);
    if (outcome.status == 0) {
      EXPECT_EQ(json_at(outcome.out, "/results"), json_at(sound.out, "/results"));
      ++survived;
    } else {
      EXPECT_EQ(outcome.status, 1);
      EXPECT_TRUE(mentions(outcome.err, {"GPU", "--backend cpu"}));
      EXPECT_EQ(outcome.out, "");
    }
  }
  // A failure to free memory cannot spoil the result.
  EXPECT_LE(survived, sound.counts["cudaFree"]);
}

// After the first every call fails, and after the second the GPU goes on.
INSTANTIATE_TEST_SUITE_P(Errors, DeviceFault,
                         ::testing::Values(cudaErrorIllegalAddress, cudaErrorMemoryAllocation),
                         [](const auto& error) { return cudaGetErrorName(error.param); });

}  // namespace
}  // namespace stiction::test
