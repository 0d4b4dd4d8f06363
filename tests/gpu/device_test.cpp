// The real CUDA backend. Without a GPU these tests skip, unless STICTION_TEST_BACKEND is cuda.
#include "backend/identity.hpp"
#include "host/backend/gpu.hpp"
#include "support/studies.hpp"

namespace stiction::test {
namespace {

class OnGpu : public ::testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    const backend::GpuSurvey survey = backend::find_gpus();
    if (survey.gpus.empty() && test_options().backend != Backend::Cuda) {
      GTEST_SKIP() << "no GPU: " << survey.why_none;
    }
  }
};

TEST_P(OnGpu, MatchesTheRecordedHash) {
  const std::string results = results_of(GetParam(), *backend::make_cuda_backend());
  EXPECT_TRUE(has_recorded_hash(GetParam(), results))
      << "\n"
      << same_results(plain_results_of(GetParam()), results).message();
}

TEST_P(OnGpu, HoldsForAnyBatchesAndSpans) {
  const auto gpu = backend::make_cuda_backend();
  const std::string expected = results_of(GetParam(), *gpu);
  for (const Division& division : divisions) {
    EXPECT_TRUE(same_results(expected, results_of(GetParam(), *gpu, division)))
        << "batches of " << division.batch << ", spans of " << division.span;
  }
}

INSTANTIATE_TEST_SUITE_P(Studies, OnGpu, ::testing::ValuesIn(identity_studies()), case_name);

TEST(WithoutGpu, TheBackendAndItsReducerFailAsTheMachine) {
  if (!backend::find_gpus().gpus.empty()) GTEST_SKIP() << "there is a GPU";
  EXPECT_THROW(backend::make_cuda_backend(), MachineError);
  EXPECT_THROW(backend::make_thrust_reducer(), MachineError);
}

}  // namespace
}  // namespace stiction::test
