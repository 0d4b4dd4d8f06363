// The PTX of the models and of the reducer gives the bits of a CPU.
#include <algorithm>
#include <nlohmann/json.hpp>

#include "gpu/emulated/common.hpp"
#include "host/api/internals.hpp"
#include "support/extent.hpp"

namespace stiction::test {
namespace {

// Between them these have both precisions, both kinds of loop, failures, and binned quantiles.
bool is_usual(const std::string& study) {
  return study == "exact" || study == "stop-and-fail" || study == "sweep" || study == "walls";
}

class EmulatedStudy : public EmulatedTest, public ::testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    if (!is_usual(GetParam()) && !tests_everything()) {
      GTEST_SKIP() << "slow: set STICTION_TEST_ALL=1";
    }
  }

  static void expect_bits_of_cpu(int architecture) {
    const Folder folder;
    const std::string text = identity_study_text(GetParam());
    folder.write("study.json", text);
    const auto on = [&](const char* backend) {
      return Words{std::string(command_name(command_of(text))),
                   "study.json",
                   "--backend",
                   backend,
                   "--json",
                   "--allow-failed"};
    };
    EmulatedOutcome outcome =
        run_emulated(folder, on("cuda"),
                     {"STICTION_EMULATOR_GPUS=architecture=" + std::to_string(architecture)});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const auto results = [](const Outcome& ended) {
      return nlohmann::ordered_json::parse(ended.out).at("results").dump();
    };
    EXPECT_TRUE(same_results(results(run_cli(folder, on("cpu"))), results(outcome)));
    EXPECT_GT(outcome.counts["kernel.stiction_advance.instructions"], 0U);
    for (const char* name : {"violations", "inexact_instructions", "bytes_in_use"}) {
      EXPECT_EQ(outcome.counts[name], 0U) << name;
    }
  }
};

// NVRTC has one compiler for these, and another from Blackwell on.
TEST_P(EmulatedStudy, HasTheBitsOfTheCpuOnHopper) { expect_bits_of_cpu(90); }

TEST_P(EmulatedStudy, HasTheBitsOfTheCpuOnTheNewestArchitecture) {
  expect_bits_of_cpu(future_architecture);
}

// The hash includes a small pilot of the audit.
TEST_P(EmulatedStudy, HasItsRecordedHashForAnyBatchesAndSpans) {
  const auto gpu = first_gpu();
  for (const Division& division : {divisions.at(1), divisions.at(2)}) {
    EXPECT_TRUE(has_recorded_hash(GetParam(), results_of(GetParam(), *gpu, division)))
        << "batches of " << division.batch << ", spans of " << division.span;
  }
}

INSTANTIATE_TEST_SUITE_P(Studies, EmulatedStudy, ::testing::ValuesIn(identity_studies()),
                         case_name);

using EmulatedMemory = EmulatedTest;

// In one batch this study would need 5 MB.
TEST_F(EmulatedMemory, BatchesFitWhatIsFree) {
  emulator::reset(two_gpus(400'000));
  EXPECT_TRUE(has_recorded_hash("walls", results_of("walls", *first_gpu())));
}

}  // namespace
}  // namespace stiction::test
