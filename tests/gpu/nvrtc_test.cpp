// What the toolkit can show about the GPU's kernels without a GPU.
#include "host/jit/nvrtc.hpp"

#include <algorithm>

#include "backend/identity.hpp"
#include "host/support/embedded.hpp"
#include "stiction/stiction.hpp"
#include "support/checks.hpp"
#include "support/extent.hpp"
#include "support/program.hpp"

namespace stiction::test {
namespace {

constexpr std::string_view cubin_magic = "\177ELF";
constexpr int future_architecture = 9990;

std::string with_entry(const std::string& source) {
  return source + "\n#include \"kernels/entry/cuda.hpp\"\n";
}

// The build embeds every file of examples/.
std::vector<std::string> example_names() {
  std::vector<std::string> names;
  for (const EmbeddedFile& file : example_studies()) {
    names.push_back(std::filesystem::path(file.name).stem());
  }
  return names;
}

class ExampleForGpu : public ::testing::TestWithParam<std::string> {};

TEST_P(ExampleForGpu, CompilesForTuringAmpereAndHopper) {
  if (!tests_everything()) GTEST_SKIP() << "slow: set STICTION_TEST_ALL=1";
  jit::Cache cache{Diagnostics()};
  const std::string text = example(GetParam());
  for (const std::string& source : kernel_sources(text, command_of(text))) {
    for (const int architecture : {75, 80, 90}) {
      const std::string image = jit::compile_for_gpu(with_entry(source), architecture, cache);
      EXPECT_TRUE(image.starts_with(cubin_magic)) << "sm_" << architecture;
      EXPECT_NE(image.find("stiction_advance"), std::string::npos) << "sm_" << architecture;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(All, ExampleForGpu, ::testing::ValuesIn(example_names()), case_name);

class StudyForGpu : public ::testing::TestWithParam<std::string> {};

// Each of these would round, or treat -0 and NaN, unlike a CPU. An operation with no rounding mode
// is one that ptxas may fuse.
TEST_P(StudyForGpu, BecomesPtxWithExactArithmeticForANewerGpu) {
  // The emulator runs the same PTX, which then need not be compiled twice.
  const Diagnostics ignore;
  jit::Cache cache(jit::Cache(ignore).folder() / "emulated", 1U << 29U, ignore);
  const std::string text = identity_study_text(GetParam());
  for (const std::string& source : kernel_sources(text, command_of(text))) {
    const std::string ptx = jit::compile_for_gpu(with_entry(source), future_architecture, cache);
    ASSERT_TRUE(mentions(ptx, {".entry stiction_advance"}));
    for (const char* banned : {"\tmin.f", "\tmax.f", "\tmin.NaN", "\tmax.NaN", "\tadd.f", "\tsub.f",
                               "\tmul.f", ".approx", ".ftz", "div.full", ".sat.f"}) {
      EXPECT_EQ(ptx.find(banned), std::string::npos) << banned;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Studies, StudyForGpu, ::testing::ValuesIn(identity_studies()), case_name);

class CoulombOnGpu : public ::testing::TestWithParam<int> {};

TEST_P(CoulombOnGpu, KeepsEverythingInRegisters) {
  for (const Command command : {Command::Run, Command::Converge}) {
    const std::string source = kernel_sources(example("coulomb-oscillator"), command).at(0);
    EXPECT_TRUE(mentions(jit::compile_with_nvrtc(with_entry(source), GetParam()).log,
                         {" 0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads"}))
        << (command == Command::Converge ? "converge" : "run");
  }
}

INSTANTIATE_TEST_SUITE_P(Architectures, CoulombOnGpu, ::testing::Values(75, 80, 90),
                         ::testing::PrintToStringParamName());

std::string complaint_about(const std::string& source, int architecture) {
  try {
    jit::compile_with_nvrtc(source, architecture);
  } catch (const MachineError& error) {
    return error.what();
  }
  return "";
}

TEST(Nvrtc, RefusesAGpuThatIsTooOld) {
  EXPECT_TRUE(mentions(complaint_about("", 30), {"sm_30", "NVRTC", "`backend=cpu`"}));
}

TEST(Nvrtc, PassesOnTheCompilersComplaint) {
  EXPECT_TRUE(mentions(complaint_about("int x = nowhere;", 80), {"sm_80", "nowhere"}));
}

TEST(Nvrtc, KeepsOneCacheEntryForEachArchitecture) {
  const Folder folder;
  jit::Cache cache(folder.path(), 1U << 30U, {});
  const std::string source = "extern \"C\" __global__ void nothing() {}";
  const std::string turing = jit::compile_for_gpu(source, 75, cache);
  EXPECT_NE(jit::compile_for_gpu(source, 90, cache), turing);
  EXPECT_EQ(jit::compile_for_gpu(source, 75, cache), turing);
  EXPECT_EQ(folder.names().size(), 2U);
}

}  // namespace
}  // namespace stiction::test
