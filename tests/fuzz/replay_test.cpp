// The fuzzers' targets accept sound input, and survive all that ever broke them.
#include <filesystem>
#include <map>

#include "fuzz/targets.hpp"
#include "support/program.hpp"
#include "support/refusals.hpp"

namespace stiction::test {
namespace {

namespace fs = std::filesystem;

std::string bytes_of(const fs::path& file) { return read_file(file, std::size_t{1} << 20U); }

TEST(Fuzzers, TellSoundInputFromBroken) {
  EXPECT_TRUE(fuzz::expression("z[i] = sum(j, 1, i, sin(x*j)/y) for i in 1..3"));
  EXPECT_FALSE(fuzz::expression("sin(x"));
  EXPECT_TRUE(fuzz::study(sound_study));
  EXPECT_FALSE(fuzz::study("{}"));
  EXPECT_TRUE(fuzz::record("t,a\n0,1\n0.5,2\n"));
  EXPECT_FALSE(fuzz::record("t,a\n0,1\n0,2\n"));
}

TEST(Fuzzers, GetPastACheckpointsChecksum) {
  std::string stored = bytes_of(source_folder() / "tests/runtime/format-1/checkpoint");
  stored.back() = '?';
  EXPECT_TRUE(fuzz::checkpoint(stored));
  EXPECT_FALSE(fuzz::checkpoint(stored.substr(0, stored.size() / 2)));
}

TEST(Fuzzers, GiveEachKeptInputTheVerdictInItsName) {
  const std::map<std::string, bool (*)(std::string_view)> targets{
      {"expression", fuzz::expression},
      {"study", fuzz::study},
      {"record", fuzz::record},
      {"strong_motion", fuzz::strong_motion},
      {"checkpoint", fuzz::checkpoint}};
  int replayed = 0;
  for (const auto& folder : fs::directory_iterator(source_folder() / "tests/fuzz/inputs")) {
    for (const auto& file : fs::directory_iterator(folder)) {
      SCOPED_TRACE(file.path());
      EXPECT_EQ(targets.at(folder.path().filename())(bytes_of(file)),
                file.path().filename().string().starts_with("sound-"));
      ++replayed;
    }
  }
  EXPECT_GT(replayed, 0);
}

}  // namespace
}  // namespace stiction::test
