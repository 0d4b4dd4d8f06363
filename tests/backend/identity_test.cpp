// Decision 3 of the design on the CPU: the same bits for any threads, lanes, batches and spans.
#include "backend/identity.hpp"

#include "host/backend/cpu.hpp"
#include "host/jit/host_compiler.hpp"
#include "host/support/files.hpp"

namespace stiction::test {
namespace {

class Identity : public ::testing::TestWithParam<std::string> {
 protected:
  static void expect_same_with(const jit::CpuTarget& target) {
    const std::string expected = plain_results_of(GetParam());
    const auto backend = backend::make_cpu_backend(1, target);
    for (const Division& division : {divisions.front(), divisions.at(2)}) {
      EXPECT_TRUE(same_results(expected, results_of(GetParam(), *backend, division)))
          << target.name << " at " << target.vector_bytes << " bytes, spans of " << division.span;
    }
  }

  static jit::CpuTarget portable_form(int vector_bytes) {
    jit::CpuTarget target = jit::cpu_targets().back();
    target.vector_bytes = vector_bytes;
    // Optimising vectors wider than the registers takes ten times as long.
    target.flags.emplace_back("-Og");
    return target;
  }
};

TEST_P(Identity, HasItsRecordedHash) {
  const std::string results = plain_results_of(GetParam());
  if (environment("STICTION_WRITE_HASHES") == "1") record_hash(GetParam(), results);
  EXPECT_TRUE(has_recorded_hash(GetParam(), results));
}

TEST_P(Identity, HoldsForAnyThreadsBatchesAndSpans) {
  const std::string expected = plain_results_of(GetParam());
  for (const std::size_t threads : {1U, 2U, 5U}) {
    const auto backend = backend::make_cpu_backend(threads, jit::chosen_cpu_target());
    for (const Division& division : divisions) {
      EXPECT_TRUE(same_results(expected, results_of(GetParam(), *backend, division)))
          << threads << " threads, batches of " << division.batch << ", spans of " << division.span;
    }
  }
}

TEST_P(Identity, HoldsForEachTargetThatRunsHere) {
  for (const jit::CpuTarget& target : jit::cpu_targets()) {
    if (target.runs_here) expect_same_with(target);
  }
}

// These have the lanes of AVX2 and AVX-512 on a processor that lacks the instructions.
TEST_P(Identity, HoldsInThePortableFormAt32Bytes) { expect_same_with(portable_form(32)); }
TEST_P(Identity, HoldsInThePortableFormAt64Bytes) { expect_same_with(portable_form(64)); }

INSTANTIATE_TEST_SUITE_P(Studies, Identity, ::testing::ValuesIn(identity_studies()), case_name);

// Otherwise a change to a study could leave its identity tests with nothing to prove.
TEST(IdentityStudies, HaveStoppedFailedAndSoundPaths) {
  const std::string results = plain_results_of("stop-and-fail");
  const auto count = [&](const std::string& key) {
    return std::stoi(results.substr(results.find('"' + key + "\":") + key.size() + 3));
  };
  EXPECT_GT(count("failed"), 100);
  EXPECT_GT(count("stopped"), 100);
  EXPECT_LT(count("failed") + count("stopped"), 1400);
}

TEST(CpuTargets, CompileAndAssembleWhereTheyCannotRun) {
  jit::Cache cache([](const std::string& /*warning*/) {});
  int compiled = 0;
  for (const jit::CpuTarget& target : jit::cpu_targets()) {
    if (target.runs_here) continue;
    for (const char* name : {"stop-and-fail", "implicit-single"}) {
      const std::string source = kernel_sources(identity_study_text(name), Command::Run).at(0) +
                                 "#include \"kernels/entry/cpu.hpp\"\n";
      EXPECT_NE(jit::HostCompiler(target).compile(source, cache).find("stiction_advance"),
                std::string::npos)
          << name << " for " << target.name;
      ++compiled;
    }
  }
  if (compiled == 0) GTEST_SKIP() << "this processor runs every target";
}

}  // namespace
}  // namespace stiction::test
