// What a release wrote still opens, runs and draws, and gives the same fields from the same noise.
// The files in tests/package/released are never written again.
#include <gtest/gtest.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "backend/identity.hpp"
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

std::filesystem::path released(const std::string& name) {
  return source_folder() / "tests/package/released" / name;
}

json stored_result(const std::string& name) {
  return json::parse(read_file(released(name), 1U << 20U));
}

// Its parameter is a version's folder and a command.
class Released : public ::testing::TestWithParam<std::string> {};

TEST_P(Released, ResultRunsAgainAndMakesAReport) {
  const Folder folder;
  const std::string file = released(GetParam() + ".json");
  const json stored = stored_result(GetParam() + ".json");
  Words words{stored["command"], file, "--json"};
  if (words[0] == "identify")
    words = {"identify", released("0.2/loop.csv"), "--x", "x", "--force", "force", "--json"};
  const Outcome again = run_cli(folder, words);
  ASSERT_EQ(again.status, 0) << again.err;
  EXPECT_TRUE(keeps(json::parse(again.out)["results"], stored["results"]));
  EXPECT_EQ(run_cli(folder, {"plot", file, "-o", "report.html"}).status, 0);
  EXPECT_TRUE(mentions(folder.read("report.html"), {"<svg"}));
}

TEST_P(Released, ResultIsReadWhole) {
  json read = json::parse(Result::from_file(released(GetParam() + ".json")).json());
  EXPECT_EQ(read["diagnostics"].size(), read["warnings"].size());
  if (GetParam().starts_with("0.1")) read.erase("diagnostics");
  EXPECT_EQ(read, stored_result(GetParam() + ".json"));
}

INSTANTIATE_TEST_SUITE_P(All, Released,
                         ::testing::Values("0.1/run", "0.1/converge", "0.1/temperature",
                                           "0.1/estimate", "0.1/spectrum", "0.2/run",
                                           "0.2/converge", "0.2/temperature", "0.2/estimate",
                                           "0.2/spectrum", "0.2/rare", "0.2/identify"),
                         case_name);

TEST(ReleasedCheckpoints, ResumeToTheirResults) {
  for (const std::string command : {"run", "rare"}) {
    const Folder folder;
    const std::string name = "0.2/" + command;
    std::filesystem::copy_file(released(name + ".checkpoint"), folder / "work");
    const Outcome resumed =
        run_cli(folder, {command, released(name + ".json"), "--checkpoint", "work", "--json"});
    ASSERT_EQ(resumed.status, 0) << resumed.err;
    EXPECT_TRUE(
        keeps(json::parse(resumed.out)["results"], stored_result(name + ".json")["results"]));
    EXPECT_GT(json::parse(resumed.out)["execution"]["resumed"], 0);
  }
}

}  // namespace
}  // namespace stiction::test
