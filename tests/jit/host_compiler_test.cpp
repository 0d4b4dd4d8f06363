#include "host/jit/host_compiler.hpp"

#include <gtest/gtest.h>

#include "stiction/error.hpp"
#include "support/checks.hpp"
#include "support/program.hpp"

namespace stiction::test {
namespace {

std::string returning(const std::string& value) {
  return R"(extern "C" __attribute__((visibility("default"))) int answer() { return )" + value +
         "; }";
}

int answer_of(const jit::LoadedLibrary& library) {
  return reinterpret_cast<int (*)()>(library.symbol("answer"))();
}

class HostCompilation : public ::testing::Test {
 protected:
  std::string compile(const std::string& source,
                      const jit::CpuTarget& target = jit::cpu_targets().back()) {
    return jit::HostCompiler(target).compile(source, cache);
  }

  Folder folder;
  jit::Cache cache{folder.path(), 1U << 30U, Diagnostics([](const Diagnostic& warning) {
                     ADD_FAILURE() << warning.message;
                   })};
};

TEST_F(HostCompilation, DifferentProcessorsNeverShareAnEntry) {
  const std::string source = returning("STICTION_VECTOR_BYTES");
  for (const jit::CpuTarget& target : jit::cpu_targets()) {
    const std::string binary = compile(source, target);
    if (target.runs_here) {
      EXPECT_EQ(answer_of(jit::LoadedLibrary(binary)), target.vector_bytes);
    }
    for (const std::string& flag : target.flags) EXPECT_FALSE(mentions(flag, {"native"}));
  }
  EXPECT_EQ(folder.names().size(), jit::cpu_targets().size());
}

TEST_F(HostCompilation, EveryFlagIsPartOfTheKey) {
  for (const int value : {1, 2}) {
    jit::CpuTarget target = jit::cpu_targets().back();
    target.flags.push_back("-DFEATURE=" + std::to_string(value));
    EXPECT_EQ(answer_of(jit::LoadedLibrary(compile(returning("FEATURE"), target))), value);
  }
}

// Both are loaded through the same file descriptor.
TEST_F(HostCompilation, LibrariesLoadedTogetherStayApart) {
  const jit::LoadedLibrary first(compile(returning("1")));
  const jit::LoadedLibrary second(compile(returning("2")));
  EXPECT_EQ(answer_of(first), 1);
  EXPECT_EQ(answer_of(second), 2);
  EXPECT_THROW(static_cast<void>(first.symbol("question")), MachineError);
}

TEST_F(HostCompilation, PassesOnTheCompilersComplaint) {
  try {
    compile(returning("nowhere"));
    ADD_FAILURE() << "it compiled";
  } catch (const MachineError& error) {
    EXPECT_TRUE(mentions(error.what(), {"nowhere", "STICTION_CXX"}));
  }
  EXPECT_TRUE(folder.names().empty());
}

TEST_F(HostCompilation, RefusesToLoadWhatIsNoLibrary) {
  EXPECT_THROW(jit::LoadedLibrary("not a library"), MachineError);
}

}  // namespace
}  // namespace stiction::test
