#include "gpu/host_loop.hpp"

#include "backend/identity.hpp"
#include "stiction/error.hpp"

namespace stiction::test {
namespace {

class HostLoop : public ::testing::TestWithParam<std::string> {};

TEST_P(HostLoop, GivesTheBitsOfTheCpu) {
  const std::string expected = plain_results_of(GetParam());
  const HostLoopGpu gpu;
  for (const Division& division : divisions) {
    EXPECT_TRUE(same_results(expected, results_of(GetParam(), gpu, division)))
        << "batches of " << division.batch << ", spans of " << division.span;
  }
  EXPECT_EQ(gpu.bytes_in_use(), 0U);
}

INSTANTIATE_TEST_SUITE_P(Studies, HostLoop, ::testing::ValuesIn(identity_studies()), case_name);

// In one batch this study would need 5 MB.
TEST(HostLoopDevice, BatchesFitTheFreeMemory) {
  EXPECT_TRUE(same_results(plain_results_of("walls"), results_of("walls", HostLoopGpu(400'000))));
}

TEST(HostLoopDevice, AnErrorInAnyCallEndsTheRunAndFreesTheMemory) {
  const Division division{1024, 16};
  int calls = 0;
  int failing_call = 0;
  const HostLoopGpu gpu(std::size_t{1} << 30U, [&] {
    if (++calls == failing_call) throw MachineError("the GPU fell off the bus");
  });
  results_of("stop-and-fail", gpu, division);
  // Spans are sized by the clock, so only the first calls are sure to come again.
  const int sure_calls = 25;
  ASSERT_GT(calls, sure_calls);
  for (failing_call = 1; failing_call <= sure_calls; ++failing_call) {
    calls = 0;
    EXPECT_THROW(results_of("stop-and-fail", gpu, division), MachineError) << failing_call;
    EXPECT_EQ(calls, failing_call) << "the device was used after its error";
    EXPECT_EQ(gpu.bytes_in_use(), 0U);
  }
}

TEST(HostLoopDeathTest, AHostReadOfDeviceMemoryFaults) {
  const auto device = HostLoopGpu().open(0);
  const double value = 1;
  void* memory = device->allocate(sizeof value);
  device->upload(memory, &value, sizeof value);
  EXPECT_DEATH(static_cast<void>(*static_cast<volatile double*>(memory) + 1), "");
  device->release(memory);
}

}  // namespace
}  // namespace stiction::test
