// stiction compile.
#include <cmath>

#include "host/backend/gpu.hpp"
#include "runtime/common.hpp"

namespace stiction::test {
namespace {

class Compile : public ClusterTest {
 protected:
  [[nodiscard]] Outcome compile(const Words& more) const {
    return run_cli(folder, with({"compile", "study.json"}, more), {own_cache});
  }

  Folder cache;
  const std::string own_cache = "STICTION_CACHE=" + cache.path().string();
  const Words bare_node{own_cache, "STICTION_CXX=" + folder / "none"};
};

// The portable target is narrower than what this processor would choose.
TEST_F(Compile, ANodeWithNoCompilerRunsWhatWasCompiledAhead) {
  const std::string study = R"json({
    "model": {"equations": ["dx = 0.7*dW"]}, "time": {"end": 2, "steps": 4}, "paths": 300,
    "converge": {"levels": 2}})json";
  folder.write("study.json", study);
  EXPECT_TRUE(ended(run_cli(folder, run_words, bare_node), 1, {"C++ compiler"}));
  const Outcome compiled = compile({"--target", "portable", "--json"});
  ASSERT_TRUE(ended(compiled, 0));
  EXPECT_TRUE(mentions(json_at(compiled.out, "/commands"), {"run", "converge"}));
  EXPECT_EQ(json_at(compiled.out, "/kernels"), std::to_string(cache.names().size()));

  const Outcome outcome =
      run_cli(folder, with(run_words, {"--json", "--save-paths", "2", "paths.csv"}), bare_node);
  ASSERT_TRUE(ended(outcome, 0));
  EXPECT_TRUE(within_errors(std::stod(json_at(outcome.out, "/results/0/observables/x/variance")),
                            0.98, 0.98 * std::sqrt(2.0 / 299)));
  const Words on_cpu{"study.json", "--backend", "cpu"};
  EXPECT_TRUE(ended(run_cli(folder, with({"converge"}, on_cpu), bare_node), 0));
  EXPECT_TRUE(
      ended(run_cli(folder, with({"estimate", "--tolerance", "0.1"}, on_cpu), bare_node), 0));
}

TEST_F(Compile, AGpuTargetNeedsNoGpu) {
  const Outcome outcome = compile({"--target", "sm_90", "--for", "converge"});
  if (mentions(backend::find_gpus().why_none, {"without the CUDA Toolkit"})) {
    EXPECT_TRUE(ended(outcome, 1, {"CUDA Toolkit"}));
    return;
  }
  ASSERT_TRUE(ended(outcome, 0));
  EXPECT_TRUE(mentions(outcome.out, {"1 kernel for sm_90", cache.path()}));
  ASSERT_EQ(cache.names().size(), 1U);
  EXPECT_TRUE(cache.read(cache.names()[0]).starts_with("\177ELF"));
}

TEST_F(Compile, BadInputIsRefused) {
  for (const char* target : {"native", "sm_", "sm_9x"}) {
    EXPECT_TRUE(ended(compile({"--target", target}), 2, {"--target", target, "sm_90"}));
  }
  EXPECT_TRUE(ended(compile({"--for", "temperature"}), 2, {"study.json"}));
  EXPECT_TRUE(ended(compile({"--set", "time.steps=0"}), 2, {"time.steps"}));
  EXPECT_EQ(cache.names(), Words{});
}

}  // namespace
}  // namespace stiction::test
