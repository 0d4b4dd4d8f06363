// The cache by itself, with strings in place of compiled kernels.
#include "host/jit/cache.hpp"

#include <gtest/gtest.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <thread>

#include "stiction/error.hpp"
#include "support/checks.hpp"
#include "support/program.hpp"

namespace stiction::test {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t roomy = 1U << 30U;

std::string binary_for(const std::string& recipe) { return std::string(1000, '\0') + recipe; }

class KernelCache : public ::testing::Test {
 protected:
  jit::Cache cache_in(const fs::path& place, std::uintmax_t size_limit = roomy) {
    return {place, size_limit,
            Diagnostics([this](const Diagnostic& own) { warnings.push_back(own.message); })};
  }

  // Either way the binary must be the right one.
  static bool compiles(jit::Cache& cache, const std::string& recipe,
                       const std::optional<std::string>& compiler = "one") {
    bool compiled = false;
    const auto compile = [&] {
      compiled = true;
      return binary_for(recipe);
    };
    EXPECT_EQ(cache.get(recipe, compiler, compile), binary_for(recipe));
    return compiled;
  }

  // As a new run of the program would.
  bool compiles(const std::string& recipe, const std::optional<std::string>& compiler = "one") {
    jit::Cache cache = cache_in(folder.path());
    return compiles(cache, recipe, compiler);
  }

  std::string first_entry() {
    EXPECT_TRUE(compiles("a"));
    return folder.names().at(0);
  }

  Folder folder;
  std::vector<std::string> warnings;
};

TEST_F(KernelCache, KeepsOneEntryForEachRecipeAndCompiler) {
  for (const bool is_new : {true, false}) {
    EXPECT_EQ(compiles("a"), is_new);
    EXPECT_EQ(compiles("b"), is_new);
    EXPECT_EQ(compiles("a", "two"), is_new);
  }
  EXPECT_EQ(folder.names().size(), 3U);
  EXPECT_TRUE(warnings.empty());
}

TEST_F(KernelCache, WithoutACompilerTakesAnyCompilersEntry) {
  first_entry();
  EXPECT_FALSE(compiles("a", std::nullopt));
  EXPECT_TRUE(compiles("b", std::nullopt));
}

TEST_F(KernelCache, ReplacesACorruptOrTruncatedEntry) {
  const std::string name = first_entry();
  const std::string whole = folder.read(name);
  std::vector<std::string> damaged{"", whole.substr(0, 10), whole.substr(0, whole.size() / 2),
                                   whole.substr(0, whole.size() - 1), whole + "x"};
  for (const std::size_t place : {std::size_t{0}, whole.size() / 2, whole.size() - 1}) {
    damaged.emplace_back(whole)[place] ^= 1;
  }
  for (const std::string& bytes : damaged) {
    folder.write(name, bytes);
    EXPECT_TRUE(compiles("a"));
    EXPECT_EQ(folder.read(name), whole);
  }
  EXPECT_TRUE(warnings.empty());
}

TEST_F(KernelCache, RefusesASoundEntryUnderAnothersName) {
  const std::string name = first_entry();
  compiles("b");
  const std::vector<std::string> names = folder.names();
  folder.write(names.at(names[0] == name ? 1 : 0), folder.read(name));
  EXPECT_TRUE(compiles("b"));
}

TEST_F(KernelCache, MakesItsFolderAndEntriesPrivate) {
  const fs::path place = folder.path() / "not" / "yet";
  jit::Cache cache = cache_in(place);
  const mode_t usual = ::umask(0);
  compiles(cache, "a");
  ::umask(usual);
  constexpr fs::perms of_others = fs::perms::group_all | fs::perms::others_all;
  EXPECT_EQ(fs::status(place).permissions(), fs::perms::owner_all);
  EXPECT_EQ(fs::directory_iterator(place)->status().permissions() & of_others, fs::perms::none);
}

TEST_F(KernelCache, DistrustsAnEntryThatOthersMayWrite) {
  const fs::path entry = folder / first_entry();
  for (const fs::perms opening : {fs::perms::group_write, fs::perms::others_write}) {
    fs::permissions(entry, opening, fs::perm_options::add);
    EXPECT_TRUE(compiles("a"));
    EXPECT_FALSE(compiles("a"));
  }
}

TEST_F(KernelCache, DistrustsAnotherUsersEntry) {
  const std::string entry = folder / first_entry();
  if (::chown(entry.c_str(), ::geteuid() + 1, ::getegid()) != 0) {
    GTEST_SKIP() << "only root can give a file away";
  }
  EXPECT_TRUE(compiles("a"));
}

TEST_F(KernelCache, DoesNotWaitOnAPipeInAnEntrysPlace) {
  const std::string entry = folder / first_entry();
  fs::remove(entry);
  ASSERT_EQ(::mkfifo(entry.c_str(), 0600), 0);
  EXPECT_TRUE(compiles("a"));
  EXPECT_FALSE(compiles("a"));
}

// Below a regular file not even root can write.
TEST_F(KernelCache, WarnsOnceAndGoesOnWhereItCannotWrite) {
  folder.write("file", "");
  for (const fs::path& place : {folder.path() / "file" / "cache", fs::path()}) {
    warnings.clear();
    jit::Cache cache = cache_in(place);
    EXPECT_TRUE(compiles(cache, "a"));
    EXPECT_TRUE(compiles(cache, "a"));
    ASSERT_EQ(warnings.size(), 1U);
    EXPECT_TRUE(mentions(warnings[0], {place.empty() ? "home" : place.string(), "STICTION_CACHE"}));
  }
}

TEST_F(KernelCache, KeepsNothingOfAFailedCompilation) {
  const auto fail = []() -> std::string { throw MachineError("no"); };
  EXPECT_THROW(cache_in(folder.path()).get("a", "one", fail), MachineError);
  EXPECT_TRUE(folder.names().empty());
}

TEST_F(KernelCache, PastItsLimitDropsWhatWasUsedLongestAgoAndNothingElse) {
  jit::Cache cache = cache_in(folder.path(), 3500);
  for (const char* recipe : {"a", "b", "c"}) compiles(cache, recipe);
  folder.write("notes.kernel", std::string(5000, 'x'));
  for (const std::string& name : folder.names()) {
    fs::last_write_time(folder / name, fs::file_time_type::clock::now() - std::chrono::hours(1));
  }
  for (const char* recipe : {"a", "c", "d"}) compiles(cache, recipe);
  EXPECT_EQ(folder.names().size(), 4U);
  EXPECT_TRUE(fs::exists(folder / "notes.kernel"));
  for (const char* recipe : {"a", "c", "d"}) EXPECT_FALSE(compiles(cache, recipe)) << recipe;
  EXPECT_TRUE(compiles(cache, "b"));
}

// The limit is small, so that entries are removed too while others read and replace them.
TEST_F(KernelCache, RacingRunsAllGetWholeBinaries) {
  const fs::path place = folder.path() / "new";
  std::atomic<int> complaints = 0;
  std::vector<std::thread> runs;
  for (int run = 0; run < 6; ++run) {
    runs.emplace_back([&] {
      jit::Cache cache(place, 3500,
                       Diagnostics([&](const Diagnostic& /*warning*/) { ++complaints; }));
      for (int i = 0; i < 40; ++i) compiles(cache, std::to_string(i % 5));
    });
  }
  for (std::thread& run : runs) run.join();
  EXPECT_EQ(complaints, 0);
  for (const auto& entry : fs::directory_iterator(place)) {
    EXPECT_EQ(entry.path().extension(), ".kernel");
  }
}

}  // namespace
}  // namespace stiction::test
