// Decision 3 of the design on the CPU: the same bits for any threads, lanes, batches and spans.
#include "backend/identity.hpp"

#include <algorithm>

#include "host/backend/cpu.hpp"
#include "host/jit/host_compiler.hpp"
#include "host/support/files.hpp"
#include "support/extent.hpp"

namespace stiction::test {
namespace {

class Identity : public ::testing::TestWithParam<std::string> {};
class IdentityOfTargets : public ::testing::TestWithParam<std::string> {};

void expect_same_with(const std::string& study, const jit::CpuTarget& target) {
  const std::string expected = plain_results_of(study);
  const auto backend = backend::make_cpu_backend(1, target);
  for (const Division& division : {divisions.front(), divisions.at(2)}) {
    EXPECT_TRUE(same_results(expected, results_of(study, *backend, division)))
        << target.name << " at " << target.vector_bytes << " bytes, spans of " << division.span;
  }
}

// It has the lanes of any target, on a processor that lacks the instructions.
jit::CpuTarget portable_form(int vector_bytes) {
  jit::CpuTarget target = jit::cpu_targets().back();
  target.vector_bytes = vector_bytes;
  // Optimising vectors wider than the registers takes many times as long.
  target.flags.emplace_back("-O0");
  return target;
}

int other_width() { return jit::chosen_cpu_target().vector_bytes == 64 ? 16 : 64; }

// Between them these have both precisions, both kinds of command, and the elementary functions.
std::vector<std::string> studies_for_every_target() {
  if (tests_everything()) return identity_studies();
  return {"exact", "halving", "stop-and-fail", "walls"};
}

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

TEST_P(Identity, HoldsInThePortableFormAtAnotherWidth) {
  if (std::ranges::count(studies_for_every_target(), GetParam()) == 0)
    GTEST_SKIP() << "slow: set STICTION_TEST_ALL=1";
  expect_same_with(GetParam(), portable_form(other_width()));
}

INSTANTIATE_TEST_SUITE_P(Studies, Identity, ::testing::ValuesIn(identity_studies()), case_name);

// As the targets are compiled for users. One that cannot run here lends only its width.
TEST_P(IdentityOfTargets, HoldsForEach) {
  for (const jit::CpuTarget& target : jit::cpu_targets()) {
    if (target.runs_here) {
      expect_same_with(GetParam(), target);
    } else if (target.vector_bytes != other_width()) {
      expect_same_with(GetParam(), portable_form(target.vector_bytes));
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Studies, IdentityOfTargets,
                         ::testing::ValuesIn(studies_for_every_target()), case_name);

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
  jit::Cache cache{Diagnostics()};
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
