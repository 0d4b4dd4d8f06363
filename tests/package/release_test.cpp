// What a release wrote still opens, runs and draws, and gives the same fields from the same noise.
// The files in tests/package/released are never written again.
#include <gtest/gtest.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "support/program.hpp"
#include "support/studies.hpp"

namespace stiction::test {
namespace {

using nlohmann::json;

// To rounding, since a later version may order a scheme's arithmetic differently.
Verdict keeps(const json& now, const json& then) {
  const json fields = then.flatten();
  for (const auto& [place, value] : fields.items()) {
    const json::json_pointer pointer(place);
    if (!now.contains(pointer)) return ::testing::AssertionFailure() << place << " is gone";
    const json& found = now[pointer];
    const bool is_kept = value.is_number() && found.is_number()
                             ? std::abs(found.get<double>() - value.get<double>()) <=
                                   1e-8 * std::abs(value.get<double>()) + 1e-13
                             : found == then[pointer];
    if (!is_kept) {
      return ::testing::AssertionFailure() << place << " was " << value << " and is " << found;
    }
  }
  return ::testing::AssertionSuccess();
}

class Released : public ::testing::TestWithParam<std::string> {};

TEST_P(Released, ResultRunsAgainAndMakesAReport) {
  const Folder folder;
  const std::string file = source_folder() / "tests/package/released/0.1" / (GetParam() + ".json");
  const Outcome again = run_cli(folder, {GetParam(), file, "--json"});
  ASSERT_EQ(again.status, 0) << again.err;
  EXPECT_TRUE(
      keeps(json::parse(again.out)["results"], json::parse(read_file(file, 1U << 20U))["results"]));
  EXPECT_EQ(run_cli(folder, {"plot", file, "-o", "report.html"}).status, 0);
  EXPECT_TRUE(mentions(folder.read("report.html"), {"<svg"}));
}

TEST_P(Released, ResultIsReadWhole) {
  const std::string file = source_folder() / "tests/package/released/0.1" / (GetParam() + ".json");
  json read = json::parse(Result::from_file(file).json());
  EXPECT_EQ(read["diagnostics"].size(), read["warnings"].size());
  read.erase("diagnostics");
  EXPECT_EQ(read, json::parse(read_file(file, 1U << 20U)));
}

INSTANTIATE_TEST_SUITE_P(All, Released,
                         ::testing::Values("run", "converge", "temperature", "estimate",
                                           "spectrum"),
                         [](const auto& command) { return command.param; });

}  // namespace
}  // namespace stiction::test
