// The cache and the compiler, as a user of the program meets them.
#include <gtest/gtest.h>

#include <list>

#include "support/program.hpp"
#include "support/studies.hpp"

namespace stiction::test {
namespace {

namespace fs = std::filesystem;

class CachedRuns : public ::testing::Test {
 protected:
  CachedRuns() {
    work.write("study.json", R"({
      "model": {"parameters": {"a": 1}, "equations": ["dx = a*dW"]},
      "time": {"end": 1, "steps": 4}, "paths": 100})");
  }

  Outcome run(const Words& variables, const Words& more_arguments = {}) {
    Words all = arguments;
    all.insert(all.end(), more_arguments.begin(), more_arguments.end());
    return run_cli(work, all, variables);
  }

  static std::string results(const Outcome& outcome) {
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return json_at(outcome.out, "/results");
  }

  Folder work;
  Folder cache;
  const Words arguments{"run", "study.json", "--backend", "cpu", "--json"};
  const std::string own_cache = "STICTION_CACHE=" + cache.path().string();
  const std::string no_compiler = "STICTION_CXX=" + work / "no-such-compiler";
};

TEST_F(CachedRuns, ConcurrentFirstRunsAgreeAndLeaveOneEntry) {
  std::list<Program> programs;
  for (int i = 0; i < 3; ++i) programs.emplace_back(work, arguments, Words{own_cache});
  std::vector<Outcome> outcomes;
  for (Program& program : programs) outcomes.push_back(program.wait());
  for (const Outcome& outcome : outcomes) {
    EXPECT_EQ(results(outcome), results(outcomes[0]));
    EXPECT_EQ(outcome.err, "");
  }
  EXPECT_EQ(cache.names().size(), 1U);
}

TEST_F(CachedRuns, ACachedModelNeedsNoCompilerWhateverItsNumbers) {
  const std::string first = results(run({own_cache}));
  EXPECT_EQ(results(run({own_cache, no_compiler})), first);
  const Words changes{"--set", "a=2", "--set", "time.steps=9", "--seed", "5", "--paths", "300"};
  EXPECT_NE(results(run({own_cache, no_compiler}, changes)), first);
}

TEST_F(CachedRuns, AMissingCompilerIsNamedWithTheRemedy) {
  const Outcome outcome = run({own_cache, no_compiler});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_TRUE(mentions(outcome.err, {"C++ compiler", "no-such-compiler", "apt install g++"}));
}

TEST_F(CachedRuns, ATruncatedEntryIsNeverRunAndIsCompiledAgain) {
  const std::string first = results(run({own_cache}));
  const fs::path entry = cache / cache.names().at(0);
  fs::resize_file(entry, fs::file_size(entry) / 2);
  EXPECT_EQ(run({own_cache, no_compiler}).status, 1);
  EXPECT_EQ(results(run({own_cache})), first);
  EXPECT_EQ(results(run({own_cache, no_compiler})), first);
}

// Below a regular file not even root can write.
TEST_F(CachedRuns, AnUnwritableOrMissingHomeOnlyWarns) {
  for (const std::string& home : {work / "study.json/home", std::string()}) {
    const Outcome outcome = run({"STICTION_CACHE=", "XDG_CACHE_HOME=", "HOME=" + home});
    EXPECT_EQ(outcome.status, 0);
    EXPECT_TRUE(mentions(outcome.err, {"cannot be kept", "STICTION_CACHE"}));
  }
}

TEST_F(CachedRuns, TheCacheLiesUnderTheHomeOrWhereXdgSays) {
  const std::string first =
      results(run({"STICTION_CACHE=", "XDG_CACHE_HOME=", "HOME=" + cache.path().string()}));
  EXPECT_EQ(
      results(run({"STICTION_CACHE=", "XDG_CACHE_HOME=" + cache / ".cache", "HOME=", no_compiler})),
      first);
  EXPECT_FALSE(fs::is_empty(cache / ".cache/stiction"));
}

TEST_F(CachedRuns, TheSizeLimitComesFromTheEnvironment) {
  EXPECT_EQ(run({own_cache, "STICTION_CACHE_MB=0"}).status, 0);
  EXPECT_TRUE(cache.names().empty());
  const Outcome outcome = run({own_cache, "STICTION_CACHE_MB=lots"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_TRUE(mentions(outcome.err, {"STICTION_CACHE_MB", "lots", "megabytes"}));
}

TEST_F(CachedRuns, TheGeneratedSourceCanBeKept) {
  const Folder kept;
  run({own_cache, no_compiler, "STICTION_KEEP_SOURCE=" + kept.path().string()});
  ASSERT_EQ(kept.names().size(), 1U);
  EXPECT_TRUE(mentions(kept.read(kept.names()[0]), {"struct Model", "kernels/entry/cpu.hpp"}));
}

TEST_F(CachedRuns, AnUnknownInstructionSetIsRefused) {
  const Outcome outcome = run({own_cache, "STICTION_SIMD=mmx"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_TRUE(mentions(outcome.err, {"STICTION_SIMD", "mmx", "portable"}));
}

}  // namespace
}  // namespace stiction::test
